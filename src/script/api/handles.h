/* How scripts refer to entities, components and resources, and the metamethods of those handles. */
#ifndef SCRIPT_API_HANDLES_H
#define SCRIPT_API_HANDLES_H

#include "script/vm.h"

/* A handle is a light userdata: an Entity, with a number above it. Zero means the entity itself,
 * and any other but RESOURCE_NUMBER one of its components. A resource's own number is in the
 * generation. */
enum {
    HANDLE_NUMBER_SHIFT = SLOT_BITS + GENERATION_BITS,
    RESOURCE_NUMBER = 0xfff,
};

#define HANDLE_ENTITY_MASK (((uint64_t)1 << HANDLE_NUMBER_SHIFT) - 1)

static inline uint64_t handle_of_component(Entity entity, uint32_t number)
{
    return entity | (uint64_t)number << HANDLE_NUMBER_SHIFT;
}

static inline uint64_t handle_of_resource(uint32_t number)
{
    return (uint64_t)RESOURCE_NUMBER << HANDLE_NUMBER_SHIFT | (uint64_t)number << SLOT_BITS;
}

static inline void handle_push(lua_State *lua, uint64_t handle)
{
    lua_pushlightuserdata(lua, (void *)(uintptr_t)handle); /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t handle_at(lua_State *lua, int index)
{
    return lua_islightuserdata(lua, index) ? (uintptr_t)lua_touserdata(lua, index) : 0;
}

/* Zero if the value isn't an entity. */
static inline Entity handle_entity_at(lua_State *lua, int index)
{
    uint64_t handle = handle_at(lua, index);
    return handle <= HANDLE_ENTITY_MASK ? handle : 0;
}

/* Pushes nil for none. */
static inline void handle_push_entity(lua_State *lua, Entity entity)
{
    if (entity != 0) {
        handle_push(lua, entity);
    } else {
        lua_pushnil(lua);
    }
}

static inline SchemaBinding *handle_binding(const Vm *vm, uint64_t handle)
{
    uint32_t number = (uint32_t)(handle >> HANDLE_NUMBER_SHIFT);
    return number == RESOURCE_NUMBER
               ? &vm->bindings[SCHEMA_RESOURCE].items[(handle & HANDLE_ENTITY_MASK) >> SLOT_BITS]
               : &vm->bindings[SCHEMA_COMPONENT].items[number];
}

static inline bool handle_is_present(const Vm *vm, const SchemaBinding *binding, uint64_t handle)
{
    uint32_t slot = entity_slot(handle);
    return binding->pool && pool_has(binding->pool, slot) &&
           (slot == RESOURCE_SLOT || vm->store->entities.slots.items[slot].generation ==
                                         (handle & HANDLE_ENTITY_MASK) >> SLOT_BITS);
}

void handle_open(lua_State *lua);

/* The pool and row behind a component's or resource's handle. False, with the message set, if they
 * are gone. */
bool handle_locate(Vm *vm, uint64_t handle, Pool **pool, uint32_t *row);

int handle_index(lua_State *lua);
int handle_assign(lua_State *lua);

/* In direct_values.c. Only Lua may call these, as metamethods, and only if the Vm knows the stack's
 * layout. */
int handle_index_in_place(lua_State *lua);
int handle_assign_in_place(lua_State *lua);

#endif
