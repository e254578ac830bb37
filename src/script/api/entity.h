/* An entity's methods and properties. */
#ifndef SCRIPT_API_ENTITY_H
#define SCRIPT_API_ENTITY_H

#include "script/api/direct_calls.h"
#include "script/vm.h"

extern const Api ENTITY_API[];
extern const DirectCall ENTITY_DIRECT_CALLS[];

/* False when memory ran out. */
bool entity_api_destroy(Store *store, uint32_t slot);

/* Adds the component unless the slot has it, and sets the fields that the value at `fields` gives.
 * On failure nothing has changed. Never raises. */
bool entity_api_add_component(Vm *vm, uint32_t slot, Pool *pool, int fields);

/* Emits the event that is described from `first` on: its name, fields and delay. */
int entity_api_emit(lua_State *lua, Entity target, int first);

#endif
