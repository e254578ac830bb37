/* The metamethods of handles: the general ones, and shortcuts that fall back on them. */
#ifndef SCRIPT_API_HANDLES_H
#define SCRIPT_API_HANDLES_H

#include "script/vm.h"

static inline uint64_t handle_of_resource(uint32_t number)
{
    return (uint64_t)RESOURCE_NUMBER << HANDLE_NUMBER_SHIFT | (uint64_t)number << SLOT_BITS;
}

static inline SchemaBinding *binding_of(const Vm *vm, uint64_t handle)
{
    uint32_t number = (uint32_t)(handle >> HANDLE_NUMBER_SHIFT);
    return number == RESOURCE_NUMBER
               ? &vm->bindings[SCHEMA_RESOURCE].items[(handle & HANDLE_ENTITY_MASK) >> SLOT_BITS]
               : &vm->bindings[SCHEMA_COMPONENT].items[number];
}

static inline uint32_t field_keyed(const SchemaBinding *binding, const void *interned)
{
    for (uint32_t i = 0; i < binding->key_count; i++) {
        if (binding->keys[i] == interned) {
            return i;
        }
    }
    return NOT_FOUND;
}

static inline bool handle_is_present(const Vm *vm, const SchemaBinding *binding, uint64_t handle)
{
    uint32_t slot = entity_slot(handle);
    return binding->pool && pool_has(binding->pool, slot) &&
           (slot == RESOURCE_SLOT || vm->store->entities.slots.items[slot].generation ==
                                         (handle & HANDLE_ENTITY_MASK) >> SLOT_BITS);
}

/* handles.c */

int index_handle(lua_State *lua);
int assign_to_handle(lua_State *lua);

/* Indexes an entity with a key that names no component that it has. */
int index_entity_otherwise(lua_State *lua, const Key *key, Entity entity);

/* handle_shortcuts.c. Only Lua may call these, as metamethods, and only if stack_layout_is_known.
 */

int index_handle_in_place(lua_State *lua);
int assign_to_handle_in_place(lua_State *lua);

#endif
