/* An entity's methods and properties. A destroyed entity has nothing and is nothing: only adding to
 * it, or reading a component of it, is an error. */
#include "script/api/entity.h"

#include "base/bytes.h"
#include "ecs/links.h"
#include "instance/clone.h"
#include "instance/entity_paths.h"
#include "instance/link_scope.h"
#include "instance/spawn.h"
#include "module/module.h"
#include "script/api/direct_entities.h"
#include "script/api/handles.h"
#include "script/api/marshal.h"
#include "script/api/names.h"
#include "script/api/params.h"
#include "script/api/tweens.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/vm.h"
#include "types/explain.h"

#include <math.h>

static Entity check_self(lua_State *lua, const char *method)
{
    Entity entity = handle_entity_at(lua, 1);
    if (entity == 0) {
        error_raise(lua, "call '%s' with a colon, as in e:%s(...)", method, method);
    }
    vm_world(lua);
    return entity;
}

/* Zero if it has been destroyed. */
static uint32_t living_slot(lua_State *lua, Entity entity)
{
    return store_alive(vm_of(lua)->store, entity) ? entity_slot(entity) : 0;
}

static Pool *check_pool(lua_State *lua, int index, const char *what)
{
    return store_pool(vm_of(lua)->store,
                      api_names_check_schema(lua, index, SCHEMA_COMPONENT, what));
}

bool entity_api_add_component(Vm *vm, uint32_t slot, Pool *pool, int fields)
{
    bool had = pool_has(pool, slot);
    if (!had && spawn_component(vm->instance, slot, pool) == NOT_FOUND) {
        if (!derive_explain_failure(vm->instance, error_message(vm))) {
            error_fail_out_of_memory(vm);
        }
        return false;
    }
    if (lua_isnoneornil(vm->lua, fields) || marshal_fields_from_lua(vm, fields, pool, slot)) {
        return true;
    }
    if (!had) {
        pool_erase(pool, slot);
    }
    return false;
}

static int entity_add(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_add, 0)) {
        return 0;
    }
    uint32_t slot = living_slot(lua, check_self(lua, "add"));
    argument_check_no_surplus(lua, 3, "e:add(component, fields)");
    Pool *pool = check_pool(lua, 2, "add");
    vm_world_to_change(lua);
    if (slot == 0) {
        error_raise(lua, "can't add '%s' to an entity that has been destroyed", pool->schema->name);
    }
    if (!entity_api_add_component(vm_of(lua), slot, pool, 3)) {
        error_raise_message(lua);
    }
    return 0;
}

static int entity_remove(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_remove, 0)) {
        return 0;
    }
    uint32_t slot = living_slot(lua, check_self(lua, "remove"));
    argument_check_single(lua, "remove", "component's name");
    Pool *pool = check_pool(lua, 2, "remove");
    Store *store = &vm_world_to_change(lua)->ecs.store;
    if (pool_has(pool, slot)) {
        error_check_memory(lua, store_remove(store, pool, slot));
    }
    return 0;
}

static int entity_has(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_has, 1)) {
        return 1;
    }
    uint32_t slot = living_slot(lua, check_self(lua, "has"));
    argument_check_single(lua, "has", "component's name");
    lua_pushboolean(lua, pool_has(check_pool(lua, 2, "has"), slot));
    return 1;
}

bool entity_api_destroy(Store *store, uint32_t slot)
{
    /* A script must be able to shed what has filled the cap, even if `removed` needs a copy. */
    size_t limit = store->memory->limit;
    store->memory->limit *= 2;
    bool destroyed = links_destroy(store, slot);
    store->memory->limit = limit;
    return destroyed;
}

static int entity_destroy(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_destroy, 0)) {
        return 0;
    }
    uint32_t slot = living_slot(lua, check_self(lua, "destroy"));
    argument_check_no_surplus(lua, 1, "e:destroy()");
    Store *store = &vm_world_to_change(lua)->ecs.store;
    /* The direct path may have got as far as destroying it. */
    bool destroyed = slot == 0 ? !store->cascade_broke_off : entity_api_destroy(store, slot);
    store->cascade_broke_off = false;
    error_check_memory(lua, destroyed);
    return 0;
}

static int entity_alive(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_alive, 1)) {
        return 1;
    }
    Entity entity = check_self(lua, "alive");
    argument_check_no_surplus(lua, 1, "e:alive()");
    lua_pushboolean(lua, living_slot(lua, entity) != 0);
    return 1;
}

static int entity_child(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_child, 1)) {
        return 1;
    }
    const Vm *vm = vm_of(lua);
    uint32_t slot = living_slot(lua, check_self(lua, "child"));
    const char *path = argument_check_string(lua, 2, "child", "a name or a path");
    argument_check_single(lua, "child", "name or path");
    uint32_t child = slot != 0 ? entity_path_find_child(vm->instance, slot, path) : 0;
    if (slot != 0 && child == 0 &&
        entity_path_is_outdated(vm->instance, slot, path, error_message(vm_of(lua)))) {
        error_raise_message(lua);
    }
    handle_push_entity(lua, store_entity(vm->store, child));
    return 1;
}

static int entity_is(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_is, 1)) {
        return 1;
    }
    uint32_t slot = living_slot(lua, check_self(lua, "is"));
    argument_check_single(lua, "is", "prefab's name");
    const Origin *origin = instance_origin(vm_of(lua)->instance, slot);
    const char *name = argument_check_string(lua, 2, "is", "a prefab's name");
    /* By name first, since an entity may outlive its prefab. */
    if (origin->prefab && bytes_spell(name, lua_rawlen(lua, 2), origin->prefab)) {
        lua_pushboolean(lua, true);
        return 1;
    }
    lua_pushboolean(
        lua, blueprint_descends_from(origin->blueprint, api_names_check_prefab(lua, 2, "is")));
    return 1;
}

int entity_api_emit(lua_State *lua, Entity target, int first)
{
    Vm *vm = vm_of(lua);
    Instance *instance = vm_world_to_change(lua);
    const Schema *schema = api_names_check_schema(lua, first, SCHEMA_EVENT, "emit");
    argument_check_no_surplus(lua, first + 2, "emit(event, fields, delay)");
    if (lua_type(lua, first + 1) == LUA_TNUMBER) {
        error_raise(lua,
                    "emit takes the event's fields and then the delay, as in emit(\"%s\", {}, 0.5)",
                    schema->name);
    }
    double delay = lua_tonumber(lua, first + 2);
    if (!lua_isnoneornil(lua, first + 2) &&
        (lua_type(lua, first + 2) != LUA_TNUMBER || !isfinite(delay) || delay < 0)) {
        argument_error(lua, first + 2, "emit", "a delay of zero or more seconds");
    }
    LinkScope scope;
    ConvertOptions options = {.resolver = link_scope_init(&scope, instance, RESOURCE_SLOT)};
    Value payload;
    if (lua_isnoneornil(lua, first + 1)) {
        error_check_memory(
            lua, value_default(instance->memory, &schema->record, options.resolver, &payload));
    } else if (!marshal_from_lua(vm, first + 1, &schema->record, NULL, &options,
                                 &(FieldPath){.name = schema->name}, &payload)) {
        error_raise_message(lua);
    }
    error_check_memory(lua, world_emit(&instance->ecs, schema, target, payload,
                                       clock_ticks_in(&instance->ecs.clock, delay)));
    return 0;
}

static int entity_emit(lua_State *lua)
{
    if (direct_call_try(lua, direct_entity_emit, 0)) {
        return 0;
    }
    return entity_api_emit(lua, check_self(lua, "emit"), 2);
}

static int entity_tween(lua_State *lua)
{
    return tween_api_call(lua, check_self(lua, "tween"));
}

static int entity_clone(lua_State *lua)
{
    uint32_t slot = living_slot(lua, check_self(lua, "clone"));
    argument_check_no_surplus(lua, 1, "e:clone()");
    Instance *instance = vm_world_to_change(lua);
    const Store *store = &instance->ecs.store;
    if (slot == 0) {
        error_raise(lua, "can't clone an entity that has been destroyed");
    }
    uint64_t total = store->entities.count;
    for (uint32_t at = slot; at != 0; at = hierarchy_next_within(&store->hierarchy, slot, at)) {
        total++;
    }
    if (total > MAX_ENTITIES) {
        error_raise(lua, "this clone is past the limit of 16 million entities");
    }
    Entity copy = clone_tree(instance, slot);
    error_check_memory(lua, copy != 0);
    module_finish_spawn(instance->modules, instance->module_count, store, entity_slot(copy));
    handle_push_entity(lua, copy);
    return 1;
}

static int entity_components(lua_State *lua)
{
    uint32_t slot = living_slot(lua, check_self(lua, "components"));
    argument_check_no_surplus(lua, 1, "e:components()");
    const Store *store = vm_of(lua)->store;
    lua_Integer count = 0;
    lua_newtable(lua);
    for (uint32_t i = 0; i < store->component_count; i++) {
        if (pool_has(&store->components[i], slot)) {
            lua_pushstring(lua, store->components[i].schema->name);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

static int get_enabled(lua_State *lua)
{
    uint32_t slot = living_slot(lua, handle_entity_at(lua, 1));
    lua_pushboolean(lua, slot != 0 && !bitset_has(&vm_of(lua)->store->entities.disabled, slot));
    return 1;
}

static int get_id(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)handle_entity_at(lua, 1));
    return 1;
}

/* Within `removed`, a destroyed entity still says what it was called. */
static bool push_if_departed(lua_State *lua, const String *text)
{
    bool departed = handle_entity_at(lua, 1) == vm_of(lua)->departed;
    if (departed) {
        lua_pushstring(lua, text ? text->bytes : NULL);
    }
    return departed;
}

static int get_name(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (push_if_departed(lua, vm->departed_identity.name)) {
        return 1;
    }
    uint32_t slot = living_slot(lua, handle_entity_at(lua, 1));
    const char *name = entity_path_shown_name(vm->instance, slot);
    if (!name || !instance_origin(vm->instance, slot)->numbered) {
        api_names_push_lasting(lua, name);
        return 1;
    }
    buffer_clear(&vm->text);
    entity_path_write_name(vm->instance, slot, &vm->text);
    return vm_push_text(lua, &vm->text);
}

static int get_prefab(lua_State *lua)
{
    if (push_if_departed(lua, vm_of(lua)->departed_identity.prefab)) {
        return 1;
    }
    api_names_push_lasting(
        lua,
        instance_origin(vm_of(lua)->instance, living_slot(lua, handle_entity_at(lua, 1)))->prefab);
    return 1;
}

static int get_parent(lua_State *lua)
{
    const Store *store = vm_of(lua)->store;
    handle_push_entity(
        lua,
        store_entity(
            store,
            hierarchy_node(&store->hierarchy, living_slot(lua, handle_entity_at(lua, 1))).parent));
    return 1;
}

static int get_children(lua_State *lua)
{
    const Store *store = vm_of(lua)->store;
    lua_Integer count = 0;
    lua_newtable(lua);
    CHILDREN_EACH (child, &store->hierarchy, living_slot(lua, handle_entity_at(lua, 1))) {
        handle_push_entity(lua, store_entity(store, child));
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

const Api ENTITY_API[] = {
    {"add", entity_add, NULL, NULL},
    {"remove", entity_remove, NULL, NULL},
    {"has", entity_has, NULL, NULL},
    {"destroy", entity_destroy, NULL, NULL},
    {"alive", entity_alive, NULL, NULL},
    {"child", entity_child, NULL, NULL},
    {"is", entity_is, NULL, NULL},
    {"emit", entity_emit, NULL, NULL},
    {"tween", entity_tween, NULL, NULL},
    {"clone", entity_clone, NULL, NULL},
    {"components", entity_components, NULL, NULL},
    {"id", NULL, get_id, direct_entity_id},
    {"name", NULL, get_name, direct_entity_name},
    {"prefab", NULL, get_prefab, direct_entity_prefab},
    {"parent", NULL, get_parent, direct_entity_parent},
    {"params", NULL, params_api_get, NULL},
    {"children", NULL, get_children, direct_entity_children},
    {"enabled", NULL, get_enabled, direct_entity_enabled},
    {0},
};

const DirectCall ENTITY_DIRECT_CALLS[] = {
    {entity_add, direct_entity_add, 0, DIRECT_KEEPS_NO_TABLE},
    {entity_remove, direct_entity_remove, 0, DIRECT_CHANGES_STRUCTURE},
    {entity_has, direct_entity_has, 1, 0},
    {entity_destroy, direct_entity_destroy, 0, DIRECT_CHANGES_STRUCTURE},
    {entity_alive, direct_entity_alive, 1, 0},
    {entity_child, direct_entity_child, 1, 0},
    {entity_is, direct_entity_is, 1, 0},
    {entity_emit, direct_entity_emit, 0, DIRECT_KEEPS_NO_TABLE},
    {0},
};
