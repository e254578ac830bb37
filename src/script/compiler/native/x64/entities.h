/* Entities in compiled code. Once one is known to be alive, or to have a component, that holds
 * until something may have changed the store's structure. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_ENTITIES_H
#define SCRIPT_COMPILER_NATIVE_X64_ENTITIES_H

#include "script/compiler/native/x64/locals.h"

/* Puts the slot of the entity, or of the component's, in rax. The next two keep it there. */
void entity_load_slot(Codegen *gen, Term handle);

/* Returns the condition under which it is alive. */
Condition entity_test_alive(Codegen *gen, Term handle);

/* Returns the condition under which the pool has the slot. */
Condition entity_test_pool(Codegen *gen, const Pool *pool);

/* Gives a slot the entity in rax, which is alive. */
void entity_define(Codegen *gen, uint32_t slot);

/* Puts in rax the next entity of the cursor at rdx. At the end it is zero, and the flags say so. */
void entity_step_cursor(Codegen *gen);

/* These finish the instruction and return true, or else have no code for the case. */
bool entity_get(Codegen *gen, uint32_t destination, uint32_t entity, const LuaString *name);
bool entity_call(Codegen *gen, const Call *call, Intrinsic intrinsic);

#endif
