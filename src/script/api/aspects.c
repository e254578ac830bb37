/* Aspects as scripts write them: tables, and the values that `aspect` makes of them. */
#include "script/api/aspects.h"

#include "base/bytes.h"
#include "base/suggest.h"
#include "script/api/constants.h"
#include "script/api/direct_entities.h"
#include "script/api/handles.h"
#include "script/api/names.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

/* Its steps hold components' numbers, not their indexes, so the console's survive reloads. */
typedef struct AspectValue {
    uint32_t count;
    AspectStep steps[];
} AspectValue;

static const char METATABLE[] = "aspect";
static const char *const KEYS[] = {"all", "none", "any", "include_disabled"};

enum {
    LIST_KEYS = 3 /* The first ones. */
};

/* As argument_is_plain_list, but the list that is a whole aspect may have `include_disabled` too.
 */
static bool is_list_of_names(lua_State *lua, int index, bool is_whole_aspect)
{
    lua_Unsigned length = lua_rawlen(lua, index);
    lua_Unsigned within = 0;
    bool is_list = true;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        if (lua_isinteger(lua, -2) && (lua_Unsigned)lua_tointeger(lua, -2) - 1 < length) {
            within++;
        } else {
            is_list &= is_whole_aspect && lua_type(lua, -2) == LUA_TSTRING &&
                       strcmp(lua_tostring(lua, -2), KEYS[LIST_KEYS]) == 0;
        }
    }
    return is_list && within == length;
}

static bool check_include_disabled(lua_State *lua, int index)
{
    lua_pushstring(lua, KEYS[LIST_KEYS]);
    if (lua_rawget(lua, index) != LUA_TNIL && !lua_isboolean(lua, -1)) {
        argument_error(lua, -1, "'include_disabled'", "true or false");
    }
    bool includes = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return includes;
}

/* Raises if it can tell what a list's key was meant for. Lua's order of keys differs between runs,
 * so the least is told. */
static void check_stray_keys(lua_State *lua, int index)
{
    const char *stray = NULL;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : NULL;
        for (size_t i = 0; key && i < COUNT_OF(KEYS); i++) {
            key = strcmp(key, KEYS[i]) == 0 ? NULL : key;
        }
        if (key && (!stray || strcmp(key, stray) < 0)) {
            stray = key;
        }
    }
    if (!stray) {
        return;
    }
    if (strcmp(stray, "order_by") == 0 || strcmp(stray, "changed") == 0) {
        error_raise(lua, "'%s' goes beside the aspect, not in it", stray);
    }
    Suggestion suggestion = suggestion_for(stray);
    suggestion_offer_all(&suggestion, KEYS, COUNT_OF(KEYS));
    if (suggestion.nearest) {
        error_raise(lua, "an aspect has no key '%s'%s", stray, suggestion_hint(&suggestion));
    }
}

/* Appends the components of the list at `index`, and returns how many. */
static uint32_t gather_list(lua_State *lua, int index, const char *what, bool is_whole_aspect)
{
    Vm *vm = vm_of(lua);
    if (lua_isnil(lua, index)) {
        return 0;
    }
    constants_api_unwrap(lua, index);
    if (!lua_istable(lua, index)) {
        argument_error(lua, index, what, "a list of components' names, such as {\"Position\"}");
    }
    lua_Unsigned count = lua_rawlen(lua, index);
    if (!is_list_of_names(lua, index, is_whole_aspect)) {
        check_stray_keys(lua, index);
        error_raise(lua,
                    "%s takes a plain list of components' names; to mix kinds, write {all = {...}, "
                    "none = {...}}",
                    what);
    }
    for (lua_Unsigned i = 1; i <= count; i++) {
        lua_rawgeti(lua, index, (lua_Integer)i);
        uint32_t component = api_names_check_schema(lua, -1, SCHEMA_COMPONENT, what)->index;
        error_check_memory(lua, ARRAY_PUSH(vm->config->memory, vm->aspect_components, component));
        lua_pop(lua, 1);
    }
    return (uint32_t)count;
}

static void check_size(lua_State *lua, size_t steps)
{
    if (steps > MAX_ASPECT_STEPS) {
        error_raise(lua, "this aspect is past the limit of %d terms", MAX_ASPECT_STEPS);
    }
    error_check_memory(lua,
                       ARRAY_RESERVE(vm_of(lua)->config->memory, vm_of(lua)->aspect_steps, steps));
}

static Aspect compile_table(lua_State *lua, int index)
{
    static const char *const labels[] = {"'all'", "'none'", "'any'"};
    Vm *vm = vm_of(lua);
    uint32_t counts[LIST_KEYS] = {0};
    bool includes_disabled = check_include_disabled(lua, index);
    vm->aspect_components.count = 0;
    error_check_memory(lua, ARRAY_RESERVE(vm->config->memory, vm->aspect_components, 1));
    if (lua_rawlen(lua, index) > 0) {
        counts[0] = gather_list(lua, index, "an aspect", true);
    } else {
        argument_check_keys(lua, index, "an aspect", KEYS, COUNT_OF(KEYS));
        for (size_t i = 0; i < LIST_KEYS; i++) {
            lua_pushstring(lua, KEYS[i]);
            lua_rawget(lua, index);
            counts[i] = gather_list(lua, lua_gettop(lua), labels[i], false);
            lua_pop(lua, 1);
        }
    }
    check_size(lua, (size_t)vm->aspect_components.count + 1);
    const uint32_t *items = vm->aspect_components.items;
    Aspect aspect = aspect_of_lists(vm->aspect_steps.items, (ComponentList){items, counts[0]},
                                    (ComponentList){items + counts[0], counts[1]},
                                    (ComponentList){items + counts[0] + counts[1], counts[2]});
    vm->aspect_steps.items[0].component = includes_disabled ? ASPECT_INCLUDES_DISABLED : 0;
    return aspect;
}

static Aspect compile_value(lua_State *lua, const AspectValue *value)
{
    Vm *vm = vm_of(lua);
    check_size(lua, value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        AspectStep step = value->steps[i];
        if (aspect_step_has_component(step)) {
            const SchemaBinding *binding = &vm->bindings[SCHEMA_COMPONENT].items[step.component];
            if (!binding->schema) {
                error_raise(lua, "this aspect names %s, which is no longer declared",
                            binding->name);
            }
            step.component = binding->schema->index;
        }
        vm->aspect_steps.items[i] = step;
    }
    return (Aspect){vm->aspect_steps.items, value->count};
}

Aspect aspect_api_check(lua_State *lua, int index, const char *what)
{
    constants_api_unwrap(lua, index);
    if (lua_istable(lua, index)) {
        return compile_table(lua, lua_absindex(lua, index));
    }
    const AspectValue *value = luaL_testudata(lua, index, METATABLE);
    if (!value) {
        argument_error(lua, index, what,
                       "an aspect, such as {\"Position\"} or {all = {...}, none = {...}}");
    }
    return compile_value(lua, value);
}

/* The components go at the end of the first `*room` of `items`. */
static bool read_list(const Vm *vm, const LuaValue *list, uint32_t *items, uint32_t *room,
                      ComponentList *out)
{
    uint32_t count = list->tag == TAG_TABLE ? direct_list_length(list->table) : NOT_FOUND;
    if (count > *room) {
        return false;
    }
    *room -= count;
    *out = (ComponentList){items + *room, count};
    for (uint32_t i = 0; i < count; i++) {
        const Pool *pool = direct_pool(vm, &list->table->array[i]);
        if (!pool) {
            return false;
        }
        items[*room + i] = pool->schema->index;
    }
    return true;
}

/* Its place in KEYS, or NOT_FOUND. */
static uint32_t find_key(const LuaNode *node)
{
    const LuaString *name = direct_node_key(node).string;
    for (uint32_t i = 0; node->key_tag == TAG_SHORT_STRING && i < COUNT_OF(KEYS); i++) {
        if (bytes_spell(name->bytes, name->short_length, KEYS[i])) {
            return i;
        }
    }
    return NOT_FOUND;
}

static bool read_table(const Vm *vm, const LuaValue *table, SmallAspect *out)
{
    uint32_t items[SMALL_ASPECT_STEPS - 1];
    uint32_t room = COUNT_OF(items);
    ComponentList lists[LIST_KEYS] = {0};
    bool includes_disabled = false;
    bool is_keyed = direct_is_keyed_table(table);
    if (!is_keyed && !read_list(vm, table, items, &room, &lists[0])) {
        return false;
    }
    for (uint32_t i = 0; is_keyed && i < layout_node_count(table->table); i++) {
        const LuaNode *node = &table->table->nodes[i];
        if (direct_node_is_empty(node)) {
            continue;
        }
        uint32_t key = find_key(node);
        const LuaValue *value = (const LuaValue *)node;
        if (key == LIST_KEYS && value->tag == TAG_TRUE) {
            includes_disabled = true;
        } else if (key >= LIST_KEYS || !read_list(vm, value, items, &room, &lists[key])) {
            return false;
        }
    }
    out->aspect = aspect_of_lists(out->steps, lists[0], lists[1], lists[2]);
    out->steps[0].component = includes_disabled ? ASPECT_INCLUDES_DISABLED : 0;
    return true;
}

static bool read_value(const Vm *vm, const AspectValue *value, SmallAspect *out)
{
    if (value->count > SMALL_ASPECT_STEPS) {
        return false;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        AspectStep step = value->steps[i];
        if (aspect_step_has_component(step)) {
            const Schema *schema = vm->bindings[SCHEMA_COMPONENT].items[step.component].schema;
            if (!schema) {
                return false;
            }
            step.component = schema->index;
        }
        out->steps[i] = step;
    }
    out->aspect = (Aspect){out->steps, value->count};
    return true;
}

bool aspect_api_read(const Vm *vm, const LuaValue *value, SmallAspect *out)
{
    ASSERT(vm->instance);
    if (value->tag == TAG_TABLE) {
        return read_table(vm, value, out);
    }
    return value->tag == TAG_USERDATA && value->userdata->metatable == vm->aspect_metatable &&
           read_value(vm, (const AspectValue *)value->userdata->bytes, out);
}

static AspectValue *push_aspect_value(lua_State *lua, uint32_t count)
{
    AspectValue *value = lua_newuserdatauv(lua, sizeof *value + count * sizeof(AspectStep), 0);
    value->count = count;
    luaL_setmetatable(lua, METATABLE);
    return value;
}

static Aspect to_aspect_value(lua_State *lua, int index, const char *what)
{
    const Vm *vm = vm_of(lua);
    if (!vm->bound) {
        vm_world(lua);
    }
    Aspect aspect = aspect_api_check(lua, index, what);
    AspectValue *value = push_aspect_value(lua, aspect.count);
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        value->steps[i] = (AspectStep){step.op, aspect_step_has_component(step)
                                                    ? vm->component_numbers[step.component]
                                                    : step.component};
    }
    return (Aspect){value->steps, value->count};
}

static int make_aspect(lua_State *lua)
{
    if (!lua_isnoneornil(lua, 2)) {
        error_raise(lua, "aspect takes one table, as in aspect{\"Position\", \"Velocity\"}");
    }
    to_aspect_value(lua, 1, "aspect");
    return 1;
}

static int combine(lua_State *lua, AspectOp op, const char *what)
{
    Aspect a = to_aspect_value(lua, 1, what);
    Aspect b = to_aspect_value(lua, 2, what);
    check_size(lua, (size_t)a.count + b.count + 1);
    aspect_combine(push_aspect_value(lua, a.count + b.count + 1)->steps, op, a, b);
    return 1;
}

static int both(lua_State *lua)
{
    return combine(lua, ASPECT_AND, "&");
}

static int either(lua_State *lua)
{
    return combine(lua, ASPECT_OR, "|");
}

static int matches(lua_State *lua)
{
    const Store *store = &vm_world(lua)->ecs.store;
    Aspect aspect = aspect_api_check(lua, 1, "matches, called with a colon,");
    argument_check_no_surplus(lua, 2, "a:matches(e)");
    Entity entity = handle_entity_at(lua, 2);
    if (entity == 0) {
        argument_error(lua, 2, "matches", "an entity");
    }
    lua_pushboolean(lua, store_alive(store, entity) &&
                             query_matches(store, aspect, entity_slot(entity)));
    return 1;
}

static int index_aspect(lua_State *lua)
{
    const char *name = argument_check_string(lua, 2, "an aspect", "a name for a key");
    if (strcmp(name, "matches") != 0) {
        error_raise(lua, "an aspect has no '%s'; its one method is 'matches'", name);
    }
    lua_pushcfunction(lua, matches);
    return 1;
}

void aspect_api_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"__band", both}, {"__bor", either}, {"__index", index_aspect}, {NULL, NULL}};
    vm_new_metatable(lua, METATABLE, functions);
    vm_of(lua)->aspect_metatable = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    lua_pushcfunction(lua, make_aspect);
    sandbox_set_global(lua, "aspect");
}
