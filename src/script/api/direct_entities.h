/* The direct paths of an entity's and the world's methods and properties. See direct_calls.h. */
#ifndef SCRIPT_API_DIRECT_ENTITIES_H
#define SCRIPT_API_DIRECT_ENTITIES_H

#include "script/api/direct_calls.h"
#include "script/api/direct_marshal.h"

/* Whether the value is `world`, and there is one. */
static inline bool direct_is_world(const Vm *vm, const LuaValue *value)
{
    return value->tag == TAG_USERDATA && value->userdata->bytes == vm->world_object && vm->instance;
}

/* The pool of the component that the value names, or NULL. */
static inline Pool *direct_pool(const Vm *vm, const LuaValue *name)
{
    return vm->bindings[SCHEMA_COMPONENT].items[direct_key(&vm->entity_keys, name)->number].pool;
}

/* The prefab that the value names, or NULL. */
static inline const Prefab *direct_prefab(const Vm *vm, const LuaValue *name)
{
    uint32_t number = direct_key(&vm->prefab_keys, name)->number;
    return number != 0 ? vm->definition->prefabs.items[number - 1] : NULL;
}

bool direct_entity_remove(Vm *vm, LuaValue *call, int count);
bool direct_entity_has(Vm *vm, LuaValue *call, int count);
bool direct_entity_destroy(Vm *vm, LuaValue *call, int count);
bool direct_entity_alive(Vm *vm, LuaValue *call, int count);
bool direct_entity_child(Vm *vm, LuaValue *call, int count);
bool direct_entity_is(Vm *vm, LuaValue *call, int count);
bool direct_entity_emit(Vm *vm, LuaValue *call, int count);
bool direct_entity_id(Vm *vm, Entity entity, LuaValue *out);
bool direct_entity_name(Vm *vm, Entity entity, LuaValue *out);
bool direct_entity_prefab(Vm *vm, Entity entity, LuaValue *out);
bool direct_entity_parent(Vm *vm, Entity entity, LuaValue *out);
bool direct_entity_children(Vm *vm, Entity entity, LuaValue *out);
bool direct_entity_enabled(Vm *vm, Entity entity, LuaValue *out);

bool direct_world_find(Vm *vm, LuaValue *call, int count);
bool direct_world_first(Vm *vm, LuaValue *call, int count);
bool direct_world_count(Vm *vm, LuaValue *call, int count);
bool direct_world_each(Vm *vm, LuaValue *call, int count);
bool direct_world_next_match(Vm *vm, LuaValue *call, int count);
bool direct_world_emit(Vm *vm, LuaValue *call, int count);
bool direct_world_tick(Vm *vm, Entity none, LuaValue *out);
bool direct_world_time(Vm *vm, Entity none, LuaValue *out);

/* In where.c. */
bool direct_world_where(Vm *vm, LuaValue *call, int count);

/* In direct_spawn.c. */
bool direct_entity_add(Vm *vm, LuaValue *call, int count);
bool direct_world_spawn(Vm *vm, LuaValue *call, int count);

#endif
