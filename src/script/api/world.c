/* The global `world`: look-ups, resources and the clock. */
#include "script/api/world.h"

#include "base/suggest.h"
#include "ecs/cursor.h"
#include "instance/entity_paths.h"
#include "script/api/aspects.h"
#include "script/api/direct_entities.h"
#include "script/api/direct_values.h"
#include "script/api/entity.h"
#include "script/api/handles.h"
#include "script/api/module_calls.h"
#include "script/api/names.h"
#include "script/api/orders.h"
#include "script/api/tweens.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/sandbox.h"
#include "script/vm.h"
#include "types/explain.h"

#include <string.h>

static const char METATABLE[] = "world";

Instance *world_api_check_self(lua_State *lua, const char *method)
{
    if (lua_type(lua, 1) != LUA_TUSERDATA || lua_touserdata(lua, 1) != vm_of(lua)->world_object) {
        error_raise(lua, "call '%s' with a colon, as in world:%s(...)", method, method);
    }
    return vm_world(lua);
}

static int world_find(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_find, 1)) {
        return 1;
    }
    const Instance *instance = world_api_check_self(lua, "find");
    argument_check_no_surplus(lua, 2, "world:find(path)");
    const char *path = argument_check_string(lua, 2, "find", "a name or a path");
    uint32_t slot = entity_path_find(instance, path);
    if (slot == 0 && entity_path_is_outdated(instance, 0, path, error_message(vm_of(lua)))) {
        error_raise_message(lua);
    }
    handle_push_entity(lua, store_entity(&instance->ecs.store, slot));
    return 1;
}

static Aspect check_sole_aspect(lua_State *lua, const char *method)
{
    argument_check_single(lua, method, "aspect, such as {\"Position\", \"Velocity\"}");
    return aspect_api_check(lua, 2, method);
}

static int world_first(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_first, 1)) {
        return 1;
    }
    const Store *store = &world_api_check_self(lua, "first")->ecs.store;
    handle_push_entity(lua,
                       store_entity(store, query_first(store, check_sole_aspect(lua, "first"))));
    return 1;
}

static int world_count(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_count, 1)) {
        return 1;
    }
    const Store *store = &world_api_check_self(lua, "count")->ecs.store;
    lua_pushinteger(lua, query_count(store, check_sole_aspect(lua, "count")));
    return 1;
}

int world_api_next_match(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_next_match, 1)) {
        return 1;
    }
    const Vm *vm = vm_of(lua);
    MatchLoop *loop = lua_touserdata(lua, lua_upvalueindex(1));
    if (!world_api_loop_is_current(vm, loop)) {
        error_raise(lua,
                    "a world:each loop can't go on after a tick or a reload; gather its entities "
                    "in a list first");
    }
    handle_push_entity(lua, store_entity(vm->store, cursor_next(&loop->cursor)));
    return 1;
}

void world_api_start_loop(const Vm *vm, MatchLoop *loop, Aspect aspect, const Matches *matches)
{
    uint32_t count = matches->count;
    if (count > 0) {
        memcpy(loop->words, matches->items, count * sizeof(MatchWord));
    }
    aspect.steps = memcpy(loop->words + count, aspect.steps, aspect.count * sizeof(AspectStep));
    loop->cursor = cursor_over(vm->store, aspect, loop->words, count);
    loop->tick = vm->instance->ecs.clock.tick;
    loop->epoch = vm->epoch;
}

static int world_each(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_each, 1)) {
        return 1;
    }
    Vm *vm = vm_of(lua);
    const World *world = &world_api_check_self(lua, "each")->ecs;
    if (lua_istable(lua, 3) && lua_rawlen(lua, 3) == 0) {
        return order_api_each(lua);
    }
    if (lua_istable(lua, 2) && lua_type(lua, 3) == LUA_TSTRING) {
        argument_error(lua, 3, "each",
                       "options after its aspect, such as {order_by = \"Position.y\"}");
    }
    Aspect aspect = check_sole_aspect(lua, "each");
    error_check_memory(lua, query_snapshot(&world->store, aspect, NULL, &vm->matches));
    MatchLoop *loop = lua_newuserdatauv(lua, world_api_loop_size(aspect, &vm->matches), 0);
    world_api_start_loop(vm, loop, aspect, &vm->matches);
    lua_pushcclosure(lua, world_api_next_match, 1);
    return 1;
}

static int world_emit_event(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_emit, 0)) {
        return 0;
    }
    world_api_check_self(lua, "emit");
    return entity_api_emit(lua, 0, 2);
}

static int world_tween(lua_State *lua)
{
    world_api_check_self(lua, "tween");
    return tween_api_call(lua, 0);
}

static int get_tick(lua_State *lua)
{
    lua_pushinteger(lua, vm_world(lua)->ecs.clock.tick);
    return 1;
}

static int get_time(lua_State *lua)
{
    lua_pushnumber(lua, clock_seconds(&vm_world(lua)->ecs.clock));
    return 1;
}

static int get_seed(lua_State *lua)
{
    lua_pushinteger(lua, vm_world(lua)->ecs.seed);
    return 1;
}

static int get_paused(lua_State *lua)
{
    lua_pushboolean(lua, vm_world(lua)->ecs.clock.paused);
    return 1;
}

const Api WORLD_API[] = {
    {"spawn", world_api_spawn, NULL, NULL},
    {"find", world_find, NULL, NULL},
    {"first", world_first, NULL, NULL},
    {"count", world_count, NULL, NULL},
    {"each", world_each, NULL, NULL},
    {"where", world_api_where, NULL, NULL},
    {"emit", world_emit_event, NULL, NULL},
    {"tween", world_tween, NULL, NULL},
    {"prefab", world_api_prefab, NULL, NULL},
    {"prefabs", world_api_prefabs, NULL, NULL},
    {"system", world_api_system, NULL, NULL},
    {"reorder", world_api_reorder, NULL, NULL},
    {"quit", world_api_quit, NULL, NULL},
    {"restart", world_api_restart, NULL, NULL},
    {"switch", world_api_switch, NULL, NULL},
    {"save", world_api_save, NULL, NULL},
    {"restore", world_api_restore, NULL, NULL},
    {"saves", world_api_saves, NULL, NULL},
    {"save_info", world_api_save_info, NULL, NULL},
    {"delete_save", world_api_delete_save, NULL, NULL},
    {"tick", NULL, get_tick, direct_world_tick},
    {"time", NULL, get_time, direct_world_time},
    {"seed", NULL, get_seed, NULL},
    {"paused", NULL, get_paused, NULL},
    {0},
};

const DirectCall WORLD_DIRECT_CALLS[] = {
    {world_api_spawn, direct_world_spawn, 1, DIRECT_KEEPS_NO_TABLE},
    {world_find, direct_world_find, 1, 0},
    {world_first, direct_world_first, 1, DIRECT_KEEPS_NO_TABLE},
    {world_count, direct_world_count, 1, DIRECT_KEEPS_NO_TABLE},
    {world_each, direct_world_each, 1, DIRECT_KEEPS_NO_TABLE},
    {world_api_next_match, direct_world_next_match, 1, 0},
    {world_api_where, direct_world_where, 1, 0},
    {world_emit_event, direct_world_emit, 0, DIRECT_KEEPS_NO_TABLE},
    {0},
};

static const Key *check_key(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Catalog *catalog = &vm_world(lua)->definition->catalog;
    const Key *key = api_names_find_key(&vm->world_keys, lua_topointer(lua, 2));
    if (key->interned) {
        return key;
    }
    const char *name = argument_check_string(lua, 2, "world", "a name for a key");
    if (name[0] >= 'A' && name[0] <= 'Z') {
        explain_unknown_schema(catalog, SCHEMA_RESOURCE, name, error_message(vm));
        error_raise_message(lua);
    }
    Suggestion suggestion = suggestion_for(name);
    for (const Api *api = WORLD_API; api->name; api++) {
        suggestion_offer(&suggestion, api->name);
    }
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_RESOURCE].count; i++) {
        suggestion_offer(&suggestion, catalog->schemas[SCHEMA_RESOURCE].items[i]->name);
    }
    error_raise(lua, "world has no '%s'%s", name, suggestion_hint(&suggestion));
}

static int index_world(lua_State *lua)
{
    if (direct_try_index(lua)) {
        return 1;
    }
    if (vm_of(lua)->instance &&
        !api_names_find_key(&vm_of(lua)->world_keys, lua_topointer(lua, 2))->interned &&
        module_calls_push_method(lua, 2)) {
        return 1;
    }
    const Key *key = check_key(lua);
    if (key->getter) {
        return key->getter(lua);
    }
    if (key->method) {
        lua_pushcfunction(lua, key->method);
    } else {
        handle_push(lua, handle_of_resource(key->number));
    }
    return 1;
}

static int assign_to_world(lua_State *lua)
{
    const Key *key = check_key(lua);
    if (key->getter != get_paused) {
        error_raise(lua, "world's '%s' can't be assigned%s", lua_tostring(lua, 2),
                    key->number != 0 ? "; set its fields" : "");
    }
    if (!lua_isboolean(lua, 3)) {
        argument_error(lua, 3, "world.paused", "true or false");
    }
    vm_world_to_change(lua)->ecs.clock.paused = lua_toboolean(lua, 3);
    return 0;
}

void world_api_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"__index", index_world}, {"__newindex", assign_to_world}, {NULL, NULL}};
    vm_of(lua)->world_object = lua_newuserdatauv(lua, 1, 0);
    vm_new_metatable(lua, METATABLE, functions);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    sandbox_set_global(lua, "world");
}
