/* What `world` hands out by name: prefabs and systems. Each holds only its name and looks it up at
 * every use, so one that the console keeps follows reloads. */
#include "instance/link_scope.h"
#include "script/api/aspects.h"
#include "script/api/names.h"
#include "script/api/proxies.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

static int push_named(lua_State *lua, const char *metatable, const luaL_Reg *functions)
{
    lua_newuserdatauv(lua, 0, 1);
    lua_pushvalue(lua, 2);
    lua_setiuservalue(lua, -2, 1);
    if (luaL_getmetatable(lua, metatable) == LUA_TNIL) {
        lua_pop(lua, 1);
        vm_new_metatable(lua, metatable, functions);
    }
    lua_setmetatable(lua, -2);
    return 1;
}

/* Lua's own form holds an address, which differs between runs. */
static int named_to_string(lua_State *lua)
{
    luaL_getmetafield(lua, 1, "__name");
    lua_getiuservalue(lua, 1, 1);
    lua_pushfstring(lua, "%s %s", lua_tostring(lua, -2), lua_tostring(lua, -1));
    return 1;
}

static int index_prefab(lua_State *lua)
{
    const Instance *instance = vm_world(lua);
    lua_getiuservalue(lua, 1, 1);
    const Prefab *prefab = api_names_check_prefab(lua, -1, "prefab");
    const ComponentInit *component = blueprint_find_component(
        prefab->blueprint, api_names_check_schema(lua, 2, SCHEMA_COMPONENT, "a prefab"));
    if (!component) {
        lua_pushnil(lua);
        return 1;
    }
    const Type *record = &component->schema->record;
    Hold *hold = proxy_push_empty(
        lua, record, &(ProxyOrigin){.name = component->schema->name, .read_only = true});
    Container written = {.count = record->count, .items = (Value *)component->values};
    LinkScope scope;
    Value copy;
    error_check_memory(
        lua, literal_instantiate(instance->memory, record, (Value){.container = &written},
                                 link_scope_init(&scope, instance, RESOURCE_SLOT), &copy));
    proxy_fill(lua, hold, copy.container);
    return 1;
}

static bool has_component(const void *context, uint32_t component)
{
    const Blueprint *blueprint = context;
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        if (blueprint->components[i].schema->index == component) {
            return true;
        }
    }
    return false;
}

static int assign_to_prefab(lua_State *lua)
{
    error_raise(lua, "a prefab is read-only here; edit its file, or give the value to spawn");
}

int world_api_prefab(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"__index", index_prefab},
                                         {"__newindex", assign_to_prefab},
                                         {"__tostring", named_to_string},
                                         {NULL, NULL}};
    world_api_check_self(lua, "prefab");
    argument_check_no_surplus(lua, 2, "world:prefab(name)");
    api_names_check_prefab(lua, 2, "prefab");
    return push_named(lua, "prefab", functions);
}

int world_api_prefabs(lua_State *lua)
{
    const Definition *definition = world_api_check_self(lua, "prefabs")->definition;
    argument_check_single(lua, "prefabs", "aspect, such as {\"Recipe\"}");
    Aspect aspect = aspect_api_check(lua, 2, "prefabs");
    lua_Integer count = 0;
    lua_newtable(lua);
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        const Prefab *prefab = definition->prefabs.items[i];
        if (!prefab->abstract && aspect_takes(aspect, has_component, prefab->blueprint)) {
            lua_pushstring(lua, prefab->name);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

static System *check_system(lua_State *lua, int index, const char *what)
{
    const Schedule *schedule = &vm_world(lua)->ecs.schedule;
    const char *name = argument_check_string(lua, index, what, "a system's name");
    System *system = schedule_find(schedule, name);
    if (!system) {
        schedule_explain_unknown(schedule, name, error_message(vm_of(lua)));
        error_raise_message(lua);
    }
    return system;
}

static System *check_enabled_key(lua_State *lua)
{
    const char *key = argument_check_string(lua, 2, "a system", "a name for a key");
    if (strcmp(key, "enabled") != 0) {
        error_raise(lua, "a system has no '%s' here; did you mean 'enabled'?", key);
    }
    lua_getiuservalue(lua, 1, 1);
    return check_system(lua, -1, "system");
}

static int index_system(lua_State *lua)
{
    lua_pushboolean(lua, check_enabled_key(lua)->state.enabled);
    return 1;
}

static int assign_to_system(lua_State *lua)
{
    System *system = check_enabled_key(lua);
    vm_world_to_change(lua);
    if (!lua_isboolean(lua, 3)) {
        argument_error(lua, 3, "'enabled'", "true or false");
    }
    system->state.enabled = lua_toboolean(lua, 3);
    return 0;
}

int world_api_system(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"__index", index_system},
                                         {"__newindex", assign_to_system},
                                         {"__tostring", named_to_string},
                                         {NULL, NULL}};
    world_api_check_self(lua, "system");
    argument_check_no_surplus(lua, 2, "world:system(name)");
    check_system(lua, 2, "system");
    return push_named(lua, "system", functions);
}

int world_api_reorder(lua_State *lua)
{
    static const char *const keys[] = {"before", "after"};
    world_api_check_self(lua, "reorder");
    argument_check_no_surplus(lua, 3, "world:reorder(name, {before = other})");
    Schedule *schedule = &vm_world_to_change(lua)->ecs.schedule;
    System *system = check_system(lua, 2, "reorder");
    if (!lua_istable(lua, 3)) {
        argument_error(lua, 3, "reorder", "{before = name} or {after = name}");
    }
    argument_check_keys(lua, 3, "reorder's table", keys, COUNT_OF(keys));
    bool before = lua_getfield(lua, 3, "before") != LUA_TNIL;
    bool after = lua_getfield(lua, 3, "after") != LUA_TNIL;
    if (before == after) {
        error_raise(lua, "reorder takes one of 'before' and 'after'");
    }
    const System *anchor = check_system(lua, after ? -1 : -2, "reorder");
    if (anchor == system) {
        error_raise(lua, "'%s' can't be put next to itself", system->spec->name);
    }
    if (anchor->spec->phase != system->spec->phase) {
        error_raise(lua,
                    "'%s' is in phase '%s' and '%s' in phase '%s'; reorder works within a phase",
                    system->spec->name, PHASE_NAMES[system->spec->phase], anchor->spec->name,
                    PHASE_NAMES[anchor->spec->phase]);
    }
    schedule_move(schedule, system, anchor, after);
    return 0;
}
