/* Reads the tables that scripts return into system specs. */
#include "script/systems.h"

#include "os/path.h"
#include "script/api/aspects.h"
#include "script/api/field_arguments.h"
#include "script/api/names.h"
#include "script/api/orders.h"
#include "script/arguments.h"
#include "script/chunks.h"
#include "script/compiler/escape.h"
#include "script/error_reports.h"
#include "script/errors.h"
#include "script/vm.h"

#include <math.h>
#include <string.h>

/* The first ones are in the order of Callback. */
static const char *const SYSTEM_KEYS[] = {"when",    "start",    "loaded", "removed",      "added",
                                          "update",  "each",     "name",   "aspect",       "phase",
                                          "before",  "after",    "every",  "while_paused", "on",
                                          "changed", "order_by", "was"};

typedef struct Script {
    const ScriptEntry *entry;
    const Source *source;
} Script;

static const char *anchored_string(lua_State *lua, const char *string)
{
    const char *anchored = vm_push_anchored(lua, string);
    lua_pop(lua, 1);
    return anchored;
}

/* Pushes the key's value. False for nil; an error for any type but that one. */
static bool get_typed(lua_State *lua, int table, const char *key, int type, const char *expected)
{
    int found = lua_getfield(lua, table, key);
    if (found != LUA_TNIL && found != type) {
        argument_error(lua, -2, lua_pushfstring(lua, "'%s'", key), expected);
    }
    return found != LUA_TNIL;
}

static const char *name_of_file(lua_State *lua, const char *path)
{
    const char *base = path + path_folder_length(path);
    const char *dot = strrchr(base, '.');
    return lua_pushlstring(lua, base, dot && dot > base ? (size_t)(dot - base) : strlen(base));
}

static void read_name(lua_State *lua, int table, const Script *script, uint32_t position,
                      SystemSpec *spec)
{
    bool in_list = position > 0;
    const char *own = NULL;
    if (get_typed(lua, table, "name", LUA_TSTRING, "a string")) {
        own = argument_check_string(lua, -1, "'name'", "a name");
    }
    if (in_list && !own) {
        error_raise(lua,
                    "system %u of this list has no name; each needs one, as in name = \"move\"",
                    position);
    }
    if (own && own[0] == '\0') {
        error_raise(lua, "'name' can't be empty");
    }
    const char *name = script->entry->name ? script->entry->name : own;
    if (!name) {
        name = name_of_file(lua, script->source->path);
    }
    spec->name = anchored_string(lua, name);
    if (in_list) {
        SourceLoc named =
            error_report_find_word(script->source, 1, lua_pushfstring(lua, "\"%s\"", own));
        if (named.column > 0) {
            spec->place = named;
        }
    }
}

static void read_phase(lua_State *lua, int table, SystemSpec *spec)
{
    const char *name = "update";
    if (get_typed(lua, table, "phase", LUA_TSTRING, "a phase's name")) {
        name = lua_tostring(lua, -1);
    }
    for (spec->phase = 0; spec->phase < PHASE_COUNT; spec->phase++) {
        if (spec->phase != PHASE_BUILT_IN && strcmp(name, PHASE_NAMES[spec->phase]) == 0) {
            return;
        }
    }
    error_raise(lua, "unknown phase '%s'; choose from input, update, late, draw", name);
}

static NameList read_neighbours(lua_State *lua, int table, const char *key)
{
    const char *what = lua_pushfstring(lua, "'%s'", key);
    int type = lua_getfield(lua, table, key);
    if (type == LUA_TTABLE && !argument_is_plain_list(lua, -1)) {
        error_raise(lua, "%s takes a system's name or a plain list of them", what);
    }
    uint32_t count = type == LUA_TTABLE ? (uint32_t)lua_rawlen(lua, -1) : type != LUA_TNIL;
    NameList names = {vm_allocate(lua, count * sizeof(char *)), count, count};
    for (uint32_t i = 0; i < count; i++) {
        if (type == LUA_TTABLE) {
            lua_rawgeti(lua, -1, i + 1);
        }
        names.items[i] = anchored_string(
            lua, argument_check_string(lua, -1, what, "a system's name or a list of them"));
        lua_pop(lua, type == LUA_TTABLE);
    }
    return names;
}

static void read_former_names(lua_State *lua, int table, const Script *script, SystemSpec *spec)
{
    NameList own = read_neighbours(lua, table, "was");
    FormerNames listed = script->entry->was;
    uint32_t count = own.count + listed.count;
    spec->was = (NameList){vm_allocate(lua, count * sizeof(char *)), count, count};
    for (uint32_t i = 0; i < count; i++) {
        spec->was.items[i] = i < listed.count ? listed.names[i] : own.items[i - listed.count];
    }
}

static void read_timing(lua_State *lua, int table, SystemSpec *spec)
{
    read_phase(lua, table, spec);
    spec->before = read_neighbours(lua, table, "before");
    spec->after = read_neighbours(lua, table, "after");
    if (get_typed(lua, table, "while_paused", LUA_TBOOLEAN, "true or false")) {
        spec->while_paused = lua_toboolean(lua, -1);
    }
    if (get_typed(lua, table, "every", LUA_TNUMBER, "a number of seconds")) {
        spec->every = lua_tonumber(lua, -1);
        if (!isfinite(spec->every) || spec->every <= 0) {
            argument_error(lua, -1, "'every'", "a number of seconds above zero");
        }
    }
}

static void read_aspect(lua_State *lua, int table, SystemSpec *spec)
{
    if (lua_getfield(lua, table, "aspect") != LUA_TNIL) {
        Aspect aspect = aspect_api_check(lua, -1, "'aspect'");
        size_t size = aspect.count * sizeof(AspectStep);
        spec->aspect = (Aspect){memcpy(vm_allocate(lua, size), aspect.steps, size), aspect.count};
    }
}

static void read_changed(lua_State *lua, int table, SystemSpec *spec)
{
    if (!get_typed(lua, table, "changed", LUA_TTABLE,
                   "a list of components and fields, such as {\"Buffs\", \"Position.x\"}")) {
        return;
    }
    uint32_t count = (uint32_t)lua_rawlen(lua, -1);
    if (count == 0 || !argument_is_plain_list(lua, -1)) {
        error_raise(lua, "'changed' takes a plain list of one or more components and fields");
    }
    spec->changed = (FieldRefList){vm_allocate(lua, count * sizeof(FieldRef)), count, count};
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, i + 1);
        spec->changed.items[i] = field_argument_check_name(
            lua, &FIELD_FOR_CHANGED,
            argument_check_string(lua, -1, "'changed'", "names of components and fields"));
        lua_pop(lua, 1);
    }
}

/* Written with a colon, the function on top of the stack would get each argument one place early.
 */
static void check_not_method(lua_State *lua, const char *name)
{
    lua_pushvalue(lua, -1);
    const char *first = lua_getlocal(lua, NULL, 1);
    lua_pop(lua, 1);
    if (first && strcmp(first, "self") == 0) {
        error_raise(lua, "'%s' is given no 'self'; define it with a dot, not a colon", name);
    }
}

/* Of the handler on top of the stack. */
static bool may_keep_event(lua_State *lua)
{
    if (!vm_of(lua)->lent_proxy || lua_iscfunction(lua, -1)) {
        return true;
    }
    return escape_may_keep_argument(layout_thread(lua)->top[-1].closure->proto, 1);
}

static void read_handlers(lua_State *lua, int table, ScriptSystem *system)
{
    if (!get_typed(lua, table, "on", LUA_TTABLE,
                   "a table such as {Damage = function(e, event) end}")) {
        return;
    }
    int handlers = lua_gettop(lua);
    api_names_check_event_keys(lua, handlers, "'on'");
    size_t most = system->vm->definition->catalog.schemas[SCHEMA_EVENT].count;
    system->handlers = vm_allocate(lua, most * sizeof(Handler));
    system->spec.handled.items = vm_allocate(lua, most * sizeof(Schema *));
    for (lua_pushnil(lua); lua_next(lua, handlers);) {
        const Schema *event = api_names_check_schema(lua, -2, SCHEMA_EVENT, "'on'");
        if (!lua_isfunction(lua, -1)) {
            argument_error(lua, -2, lua_pushfstring(lua, "'%s' in 'on'", event->name),
                           "a function");
        }
        check_not_method(lua, event->name);
        bool may_keep = may_keep_event(lua);
        system->handlers[event->index] = (Handler){luaL_ref(lua, LUA_REGISTRYINDEX), may_keep};
        system->spec.handled.items[system->spec.handled.count++] = event;
    }
}

/* A key that the system has and that only makes sense within a tick, or NULL. */
static const char *key_needing_ticks(const SystemSpec *spec)
{
    if (spec->handled.count > 0) {
        return "on";
    }
    if (spec->has_added) {
        return "added";
    }
    if (spec->has_removed) {
        return "removed";
    }
    if (spec->changed.count > 0) {
        return "changed";
    }
    return spec->every > 0 ? "every" : NULL;
}

static void read_callbacks(lua_State *lua, int table, ScriptSystem *system)
{
    SystemSpec *spec = &system->spec;
    for (Callback callback = 0; callback < CALLBACK_COUNT; callback++) {
        bool given = get_typed(lua, table, SYSTEM_KEYS[callback], LUA_TFUNCTION, "a function");
        bool takes_entity =
            callback == CALLBACK_EACH || callback == CALLBACK_ADDED || callback == CALLBACK_REMOVED;
        if (given && takes_entity && spec->aspect.count == 0) {
            error_raise(lua, "'%s' needs an 'aspect', to say which entities it is for",
                        SYSTEM_KEYS[callback]);
        }
        if (given) {
            check_not_method(lua, SYSTEM_KEYS[callback]);
        }
        system->callbacks[callback] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    spec->has_added = system->callbacks[CALLBACK_ADDED] != LUA_REFNIL;
    spec->has_removed = system->callbacks[CALLBACK_REMOVED] != LUA_REFNIL;
    spec->has_condition = system->callbacks[CALLBACK_WHEN] != LUA_REFNIL;
    if (system->callbacks[CALLBACK_EACH] == LUA_REFNIL &&
        (spec->changed.count > 0 || spec->order.kind != ORDER_BY_SLOT)) {
        error_raise(lua, "'%s' applies to 'each', and this system has none",
                    spec->changed.count > 0 ? "changed" : "order_by");
    }
    read_handlers(lua, table, system);
    const char *unsuited = key_needing_ticks(spec);
    if (spec->phase == PHASE_DRAW && unsuited) {
        error_raise(lua, "'%s' doesn't go in a draw system, which runs only when a frame is drawn",
                    unsuited);
    }
}

static ScriptSystem *begin_system(lua_State *lua, const Script *script)
{
    Vm *vm = vm_of(lua);
    ScriptSystem *system = vm_allocate(lua, sizeof *system);
    system->vm = vm;
    system->spec = (SystemSpec){.place = {script->source, 1, 0},
                                .enabled = script->entry->enabled,
                                .run = systems_run_turn,
                                .context = system};
    vm->system = system;
    return system;
}

/* `position` is the system's place in its script's list, or zero if it stands alone. */
static void read_system(lua_State *lua, int table, const Script *script, uint32_t position)
{
    Vm *vm = vm_of(lua);
    int top = lua_gettop(lua);
    error_check_stack(lua, 2 * LUA_MINSTACK);
    ScriptSystem *system = begin_system(lua, script);
    if (!lua_istable(lua, table)) {
        argument_error(lua, table, "a list of systems", "tables");
    }
    read_name(lua, table, script, position, &system->spec);
    argument_check_keys(lua, table, "a system", SYSTEM_KEYS, COUNT_OF(SYSTEM_KEYS));
    read_former_names(lua, table, script, &system->spec);
    read_timing(lua, table, &system->spec);
    read_aspect(lua, table, &system->spec);
    read_changed(lua, table, &system->spec);
    system->spec.order = order_api_check(lua, table);
    read_callbacks(lua, table, system);
    if (position == 0) {
        const SystemSpec *spec = &system->spec;
        const char *word = "return";
        if (spec->before.count > 0) {
            word = "before";
        } else if (spec->after.count > 0) {
            word = "after";
        }
        system->spec.place = error_report_find_word(script->source, 1, word);
    }
    error_check_memory(lua, ARRAY_PUSH(vm->config->memory, vm->specs, &system->spec));
    lua_settop(lua, top);
}

static void read_list(lua_State *lua, int list, const Script *script)
{
    lua_Integer count = (lua_Integer)lua_rawlen(lua, list);
    for (lua_pushnil(lua); lua_next(lua, list); lua_pop(lua, 1)) {
        if (!lua_isinteger(lua, -2)) {
            error_raise(lua, "'%s' stands in a list of systems; put it in one of them",
                        luaL_tolstring(lua, -2, NULL));
        }
    }
    if (!argument_is_plain_list(lua, list)) {
        error_raise(lua, "this list of systems has a nil in it");
    }
    if (script->entry->name) {
        diag_error(vm_of(lua)->config->diagnostics, script->entry->place,
                   "this script returns a list of named systems, so it takes no 'name' here");
        return;
    }
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, list, i);
        read_system(lua, lua_gettop(lua), script, (uint32_t)i);
        lua_pop(lua, 1);
    }
}

static int load_script(lua_State *lua)
{
    const Script *script = lua_touserdata(lua, 1);
    begin_system(lua, script);
    chunk_load(lua, script->source);
    lua_call(lua, 0, 2);
    if (lua_istable(lua, 2) && lua_istable(lua, 3)) {
        error_raise(lua, "this script returns several systems; put them in one list, as in "
                         "'return {a, b}'");
    }
    lua_settop(lua, 2);
    if (!lua_istable(lua, 2)) {
        Buffer *message = error_message(vm_of(lua));
        buffer_add(message, "a script must end with 'return' and a system, such as {update = "
                            "function(dt) end}; this one returns ");
        argument_describe(lua, 2, message);
        error_raise_message(lua);
    }
    if (lua_rawlen(lua, 2) > 0) {
        read_list(lua, 2, script);
    } else {
        read_system(lua, 2, script, 0);
    }
    return 0;
}

const SpecList *vm_load_systems(Vm *vm)
{
    Definition *definition = vm->definition;
    for (uint32_t i = 0; i < definition->scripts.count; i++) {
        const ScriptEntry *entry = &definition->scripts.items[i];
        const SceneFile *file =
            files_read(&definition->files, entry->path, entry->place, vm->config->diagnostics);
        if (file) {
            vm_protect(vm, load_script, &(Script){entry, &file->source});
        }
        vm->system = NULL;
    }
    systems_check_fields(vm);
    return &vm->specs;
}
