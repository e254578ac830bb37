/* Upvalues, and variables that are closed. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_UPVALUES_H
#define SCRIPT_COMPILER_NATIVE_X64_UPVALUES_H

#include "script/compiler/native/x64/codegen.h"

/* Copies an upvalue into a slot, within an instruction. False if it had to end the block. */
bool upvalue_read_into(Codegen *gen, uint32_t slot, uint32_t index);

/* Closes whatever may be open from that slot up. */
void upvalue_close_from(Codegen *gen, uint32_t level);

#endif
