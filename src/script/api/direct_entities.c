#include "script/api/direct_entities.h"

#include "instance/entity_paths.h"
#include "instance/link_scope.h"
#include "script/api/aspects.h"
#include "script/api/entity.h"
#include "script/api/world.h"
#include "script/internals/objects.h"

#include <string.h>

/* Whether it is a call on an entity with that many arguments after it. */
static bool is_entity_call(const Vm *vm, const LuaValue *call, int count, int arguments)
{
    return count == arguments + 1 && direct_entity(&call[1]) != 0 && vm->instance;
}

/* Zero if it has been destroyed. */
static uint32_t living_slot(const Vm *vm, Entity entity)
{
    return store_alive(vm->store, entity) ? entity_slot(entity) : 0;
}

static bool return_bool(LuaValue *call, bool result)
{
    call->tag = result ? TAG_TRUE : TAG_FALSE;
    return true;
}

static bool return_slot(const Vm *vm, LuaValue *out, uint32_t slot)
{
    direct_set_entity(out, store_entity(vm->store, slot));
    return true;
}

/* NULL unless it is a short string with no NUL in it. */
static const char *path_in(const LuaValue *value)
{
    if (value->tag != TAG_SHORT_STRING ||
        strlen(value->string->bytes) != value->string->short_length) {
        return NULL;
    }
    return value->string->bytes;
}

bool direct_entity_remove(Vm *vm, LuaValue *call, int count)
{
    Pool *pool = is_entity_call(vm, call, count, 1) ? direct_pool(vm, &call[2]) : NULL;
    if (!pool || !vm_may_change_at_once(vm)) {
        return false;
    }
    uint32_t slot = living_slot(vm, call[1].bits);
    return !pool_has(pool, slot) || store_remove(vm->store, pool, slot);
}

bool direct_entity_has(Vm *vm, LuaValue *call, int count)
{
    const Pool *pool = is_entity_call(vm, call, count, 1) ? direct_pool(vm, &call[2]) : NULL;
    return pool && return_bool(call, pool_has(pool, living_slot(vm, call[1].bits)));
}

bool direct_entity_destroy(Vm *vm, LuaValue *call, int count)
{
    if (!is_entity_call(vm, call, count, 0) || !vm_may_change_at_once(vm)) {
        return false;
    }
    uint32_t slot = living_slot(vm, call[1].bits);
    return slot == 0 ? !vm->store->cascade_broke_off : entity_api_destroy(vm->store, slot);
}

bool direct_entity_alive(Vm *vm, LuaValue *call, int count)
{
    return is_entity_call(vm, call, count, 0) &&
           return_bool(call, store_alive(vm->store, call[1].bits));
}

bool direct_entity_child(Vm *vm, LuaValue *call, int count)
{
    const char *path = is_entity_call(vm, call, count, 1) ? path_in(&call[2]) : NULL;
    if (!path) {
        return false;
    }
    uint32_t slot = living_slot(vm, call[1].bits);
    uint32_t child = entity_path_find_child(vm->instance, slot, path);
    if (slot != 0 && child == 0 && entity_path_is_outdated(vm->instance, slot, path, NULL)) {
        return false;
    }
    return return_slot(vm, call, child);
}

bool direct_entity_is(Vm *vm, LuaValue *call, int count)
{
    const Prefab *prefab = is_entity_call(vm, call, count, 1) ? direct_prefab(vm, &call[2]) : NULL;
    if (!prefab) {
        return false;
    }
    const Origin *origin = instance_origin(vm->instance, living_slot(vm, call[1].bits));
    /* By name too, since an entity may outlive its place in the files. */
    return return_bool(call, blueprint_descends_from(origin->blueprint, prefab) ||
                                 (origin->prefab && strcmp(origin->prefab, prefab->name) == 0));
}

/* In ticks. */
static bool read_delay(const Vm *vm, const LuaValue *value, int64_t *out)
{
    Value seconds;
    if (!direct_number_from_lua(KIND_FLOAT, value, &seconds) || seconds.real < 0) {
        return false;
    }
    *out = clock_ticks_in(&vm->instance->ecs.clock, seconds.real);
    return true;
}

static bool emit(Vm *vm, Entity target, const LuaValue *call, int count)
{
    if (count < 2 || count > 4 || !vm_may_change_at_once(vm)) {
        return false;
    }
    uint32_t number = direct_key(&vm->event_keys, &call[2])->number;
    int64_t delay = 0;
    if (number == 0 || (count == 4 && !read_delay(vm, &call[4], &delay))) {
        return false;
    }
    const Schema *schema = vm->definition->catalog.schemas[SCHEMA_EVENT].items[number - 1];
    LinkScope scope;
    ConvertOptions options = {.resolver = link_scope_init(&scope, vm->instance, RESOURCE_SLOT)};
    Value payload;
    bool made;
    if (count == 2 || layout_is_nil(&call[3])) {
        made = value_default(vm->config->memory, &schema->record, options.resolver, &payload);
    } else {
        made = direct_from_lua(vm, &call[3], &schema->record, NULL, &options, &payload);
    }
    return made && world_emit(&vm->instance->ecs, schema, target, payload, delay);
}

bool direct_entity_emit(Vm *vm, LuaValue *call, int count)
{
    return count > 0 && direct_entity(&call[1]) != 0 && emit(vm, call[1].bits, call, count);
}

bool direct_entity_id(Vm *vm, Entity entity, LuaValue *out)
{
    (void)vm;
    direct_set(out, TAG_INTEGER, entity);
    return true;
}

/* A name that lasts as long as the world, or NULL for nil. */
static bool return_name(const Vm *vm, const char *name, LuaValue *out)
{
    const void *interned = name ? api_names_find_lasting(vm, name) : NULL;
    if (name && !interned) {
        return false;
    }
    direct_set(out, name ? TAG_SHORT_STRING : TAG_NIL, (uintptr_t)interned);
    return true;
}

bool direct_entity_name(Vm *vm, Entity entity, LuaValue *out)
{
    uint32_t slot = living_slot(vm, entity);
    if (entity == vm->departed || instance_origin(vm->instance, slot)->numbered) {
        return false;
    }
    return return_name(vm, entity_path_shown_name(vm->instance, slot), out);
}

bool direct_entity_prefab(Vm *vm, Entity entity, LuaValue *out)
{
    return entity != vm->departed &&
           return_name(vm, instance_origin(vm->instance, living_slot(vm, entity))->prefab, out);
}

bool direct_entity_parent(Vm *vm, Entity entity, LuaValue *out)
{
    return return_slot(vm, out,
                       hierarchy_node(&vm->store->hierarchy, living_slot(vm, entity)).parent);
}

bool direct_entity_children(Vm *vm, Entity entity, LuaValue *out)
{
    const Hierarchy *hierarchy = &vm->store->hierarchy;
    uint32_t slot = living_slot(vm, entity);
    uint32_t count = 0;
    CHILDREN_EACH (child, hierarchy, slot) {
        count++;
    }
    /* The size that appending would give it, on which `#` depends once it has holes. */
    LuaTable *list = direct_new_list(vm, count < 2 ? count : 2U << (63 - clz64(count - 1)));
    if (!list) {
        return false;
    }
    count = 0;
    CHILDREN_EACH (child, hierarchy, slot) {
        direct_set_entity(&list->array[count++], store_entity(vm->store, child));
    }
    direct_set(out, TAG_TABLE, (uintptr_t)list);
    return true;
}

bool direct_entity_enabled(Vm *vm, Entity entity, LuaValue *out)
{
    uint32_t slot = living_slot(vm, entity);
    return return_bool(out, slot != 0 && !bitset_has(&vm->store->entities.disabled, slot));
}

bool direct_world_find(Vm *vm, LuaValue *call, int count)
{
    const char *path = count == 2 && direct_is_world(vm, &call[1]) ? path_in(&call[2]) : NULL;
    if (!path) {
        return false;
    }
    uint32_t slot = entity_path_find(vm->instance, path);
    if (slot == 0 && entity_path_is_outdated(vm->instance, 0, path, NULL)) {
        return false;
    }
    return return_slot(vm, call, slot);
}

static bool read_sole_aspect(const Vm *vm, const LuaValue *call, int count, SmallAspect *out)
{
    return count == 2 && direct_is_world(vm, &call[1]) && aspect_api_read(vm, &call[2], out);
}

bool direct_world_first(Vm *vm, LuaValue *call, int count)
{
    SmallAspect small;
    return read_sole_aspect(vm, call, count, &small) &&
           return_slot(vm, call, query_first(vm->store, small.aspect));
}

bool direct_world_count(Vm *vm, LuaValue *call, int count)
{
    SmallAspect small;
    if (!read_sole_aspect(vm, call, count, &small)) {
        return false;
    }
    direct_set(call, TAG_INTEGER, query_count(vm->store, small.aspect));
    return true;
}

bool direct_world_each(Vm *vm, LuaValue *call, int count)
{
    LuaThread *thread = layout_thread(vm->lua);
    SmallAspect small;
    if (object_collector_is_due(thread) || !read_sole_aspect(vm, call, count, &small)) {
        return false;
    }
    const Matches *matches = query_cache_snapshot(&vm->snapshots, vm->store, small.aspect);
    if (!matches) {
        return false;
    }
    LuaValue loop = {.tag = TAG_USERDATA};
    loop.userdata = object_new_userdata(thread, world_api_loop_size(small.aspect, matches));
    if (!loop.userdata) {
        return false;
    }
    world_api_start_loop(vm, (MatchLoop *)loop.userdata->bytes, small.aspect, matches);
    LuaCClosure *iterator = object_new_c_closure(thread, world_api_next_match, &loop, 1);
    if (!iterator) {
        return false;
    }
    direct_set(call, TAG_C_CLOSURE, (uintptr_t)iterator);
    return true;
}

bool direct_world_next_match(Vm *vm, LuaValue *call, int count)
{
    (void)count;
    MatchLoop *loop = (MatchLoop *)call->c_closure->upvalues[0].userdata->bytes;
    return world_api_loop_is_current(vm, loop) && return_slot(vm, call, cursor_next(&loop->cursor));
}

bool direct_world_emit(Vm *vm, LuaValue *call, int count)
{
    return count > 0 && direct_is_world(vm, &call[1]) && emit(vm, 0, call, count);
}

bool direct_world_tick(Vm *vm, Entity none, LuaValue *out)
{
    (void)none;
    direct_set(out, TAG_INTEGER, (uint64_t)vm->instance->ecs.clock.tick);
    return true;
}

bool direct_world_time(Vm *vm, Entity none, LuaValue *out)
{
    (void)none;
    out->real = clock_seconds(&vm->instance->ecs.clock);
    out->tag = TAG_FLOAT;
    return true;
}
