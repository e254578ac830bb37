/* Components and resources in compiled code. A component's register holds its row, which stays good
 * until the tick ends, so a field is one load from its column. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_COMPONENTS_H
#define SCRIPT_COMPILER_NATIVE_X64_COMPONENTS_H

#include "script/compiler/native/x64/locals.h"

/* Gives a slot the component of that number of an entity that has it, whose slot is in rax. */
void component_define(Codegen *gen, uint32_t destination, Term entity, uint32_t number);

/* The register with the row of the component in that slot. Unless it is known to be present, that
 * is guarded. */
Gpr component_row(Codegen *gen, uint32_t slot);

/* False if there is no code for the case. The first finishes the instruction, and the second
 * doesn't. Either may end the block. The key is a short string. */
bool component_get(Codegen *gen, uint32_t destination, uint32_t component, Term key);
bool component_set(Codegen *gen, uint32_t component, Term key, Term value);

#endif
