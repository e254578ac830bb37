/* The global `world`: spawning, look-ups, resources and the clock. */
#include "ecs/cursor.h"
#include "instance/entity_paths.h"
#include "instance/spawn.h"
#include "script/api/handles.h"

#include <string.h>

static const char METATABLE[] = "world";

Instance *check_world_self(lua_State *lua, const char *method)
{
    if (lua_type(lua, 1) != LUA_TUSERDATA || lua_touserdata(lua, 1) != vm_of(lua)->world_object) {
        vm_error(lua, "call '%s' with a colon, as in world:%s(...)", method, method);
    }
    return vm_world(lua);
}

/* Lua's order of keys differs between runs, so after a mistake it goes on with the components that
 * are declared earlier, and the first of all is the one told. */
static bool add_components(Vm *vm, uint32_t slot, int index)
{
    lua_State *lua = vm->lua;
    const Pool *wrong = NULL;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        Pool *pool = vm->bindings[SCHEMA_COMPONENT].items[vm_component_number(vm, lua, -2)].pool;
        if ((!wrong || pool < wrong) && !add_component(vm, slot, pool, lua_gettop(lua))) {
            wrong = pool;
        }
    }
    return !wrong;
}

static int world_spawn(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    check_world_self(lua, "spawn");
    vm_check_no_surplus(lua, 3, "world:spawn(prefab, components)");
    Instance *instance = vm_world_to_change(lua);
    bool bare = lua_isnone(lua, 2) || (lua_istable(lua, 2) && lua_isnone(lua, 3));
    const Prefab *prefab = NULL;
    if (!bare) {
        prefab = vm_check_prefab(lua, 2, "spawn");
    }
    int components = bare ? 2 : 3;
    if (lua_istable(lua, components)) {
        /* The names first, so that nothing is raised while the entity is half made. */
        vm_check_schema_keys(lua, components, SCHEMA_COMPONENT, "spawn");
    } else if (!lua_isnoneornil(lua, components)) {
        vm_argument_error(lua, components, "spawn", "a table of components");
    }
    if (!spawn_is_possible(instance, prefab, vm_message(vm))) {
        vm_raise(lua);
    }
    Entity entity = spawn_prefab(instance, prefab);
    require_memory(lua, entity != 0);
    if (lua_istable(lua, components) && !add_components(vm, entity_slot(entity), components)) {
        store_destroy(vm->store, entity_slot(entity));
        vm_raise(lua);
    }
    push_entity(lua, entity);
    return 1;
}

static int world_find(lua_State *lua)
{
    const Instance *instance = check_world_self(lua, "find");
    vm_check_no_surplus(lua, 2, "world:find(path)");
    push_entity(lua, store_entity(&instance->ecs.store,
                                  entity_path_find(instance, vm_check_string(lua, 2, "find",
                                                                             "a name or a path"))));
    return 1;
}

static Aspect check_sole_aspect(lua_State *lua, const char *method)
{
    vm_check_one_argument(lua, method, "aspect, such as {\"Position\", \"Velocity\"}");
    return vm_check_aspect(lua, 2, method);
}

static int world_first(lua_State *lua)
{
    const Store *store = &check_world_self(lua, "first")->ecs.store;
    push_entity(lua, store_entity(store, query_first(store, check_sole_aspect(lua, "first"))));
    return 1;
}

static int world_count(lua_State *lua)
{
    const Store *store = &check_world_self(lua, "count")->ecs.store;
    lua_pushinteger(lua, query_count(store, check_sole_aspect(lua, "count")));
    return 1;
}

/* Lua owns all of a loop, so leaving one early needs no clean-up. The aspect's steps follow the
 * words. */
typedef struct Loop {
    Cursor cursor;
    int64_t tick;
    uint32_t epoch;
    MatchWord words[];
} Loop;

static int next_match(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    Loop *loop = lua_touserdata(lua, lua_upvalueindex(1));
    /* Slots are taken again between ticks, so the snapshot would come to name strangers. */
    if (loop->epoch != vm->epoch || loop->tick != vm->instance->ecs.clock.tick) {
        vm_error(lua, "a world:each loop can't go on after a tick or a reload; gather its entities "
                      "in a list first");
    }
    push_entity(lua, store_entity(vm->store, cursor_next(&loop->cursor)));
    return 1;
}

static int world_each(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const World *world = &check_world_self(lua, "each")->ecs;
    Aspect aspect = check_sole_aspect(lua, "each");
    require_memory(lua, query_snapshot(&world->store, aspect, NULL, &vm->matches));
    uint32_t count = vm->matches.count;
    Loop *loop = lua_newuserdatauv(
        lua, sizeof *loop + count * sizeof(MatchWord) + aspect.count * sizeof(AspectStep), 0);
    if (count > 0) {
        memcpy(loop->words, vm->matches.items, count * sizeof(MatchWord));
    }
    aspect.steps = memcpy(loop->words + count, aspect.steps, aspect.count * sizeof(AspectStep));
    loop->cursor = cursor_over(&world->store, aspect, loop->words, count);
    loop->tick = world->clock.tick;
    loop->epoch = vm->epoch;
    lua_pushcclosure(lua, next_match, 1);
    return 1;
}

static int world_emit_event(lua_State *lua)
{
    check_world_self(lua, "emit");
    return emit_event(lua, 0, 2);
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
    {"spawn", world_spawn, NULL},     {"find", world_find, NULL},
    {"first", world_first, NULL},     {"count", world_count, NULL},
    {"each", world_each, NULL},       {"emit", world_emit_event, NULL},
    {"prefab", world_prefab, NULL},   {"system", world_system, NULL},
    {"reorder", world_reorder, NULL}, {"quit", world_quit, NULL},
    {"restart", world_restart, NULL}, {"switch", world_switch, NULL},
    {"save", world_save, NULL},       {"restore", world_restore, NULL},
    {"saves", world_saves, NULL},     {"tick", NULL, get_tick},
    {"time", NULL, get_time},         {"seed", NULL, get_seed},
    {"paused", NULL, get_paused},     {NULL, NULL, NULL},
};

static const Key *check_key(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Catalog *catalog = &vm_world(lua)->definition->catalog;
    const Key *key = key_find(&vm->world_keys, lua_topointer(lua, 2));
    if (key->interned) {
        return key;
    }
    const char *name = vm_check_string(lua, 2, "world", "a name for a key");
    if (name[0] >= 'A' && name[0] <= 'Z') {
        explain_unknown_schema(catalog, SCHEMA_RESOURCE, name, vm_message(vm));
        vm_raise(lua);
    }
    Suggestion suggestion = suggestion_for(name);
    for (const Api *api = WORLD_API; api->name; api++) {
        suggestion_offer(&suggestion, api->name);
    }
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_RESOURCE].count; i++) {
        suggestion_offer(&suggestion, catalog->schemas[SCHEMA_RESOURCE].items[i]->name);
    }
    vm_error(lua, "world has no '%s'%s", name, suggestion_hint(&suggestion));
}

static int index_world(lua_State *lua)
{
    if (vm_of(lua)->instance &&
        !key_find(&vm_of(lua)->world_keys, lua_topointer(lua, 2))->interned &&
        push_module_method(lua, 2)) {
        return 1;
    }
    const Key *key = check_key(lua);
    if (key->getter) {
        return key->getter(lua);
    }
    if (key->method) {
        lua_pushcfunction(lua, key->method);
    } else {
        push_handle(lua, handle_of_resource(key->number));
    }
    return 1;
}

static int assign_to_world(lua_State *lua)
{
    const Key *key = check_key(lua);
    if (key->getter != get_paused) {
        vm_error(lua, "world's '%s' can't be assigned%s", lua_tostring(lua, 2),
                 key->number != 0 ? "; set its fields" : "");
    }
    if (!lua_isboolean(lua, 3)) {
        vm_argument_error(lua, 3, "world.paused", "true or false");
    }
    vm_world_to_change(lua)->ecs.clock.paused = lua_toboolean(lua, 3);
    return 0;
}

void open_world(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"__index", index_world}, {"__newindex", assign_to_world}, {NULL, NULL}};
    vm_of(lua)->world_object = lua_newuserdatauv(lua, 1, 0);
    new_hidden_metatable(lua, METATABLE, functions);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    set_global(lua, "world");
}
