/* Going from one instruction to another, and the versions of joins. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_CONTROL_H
#define SCRIPT_COMPILER_NATIVE_X64_CONTROL_H

#include "script/compiler/native/x64/codegen.h"

/* These finish the present instruction. */
void control_next(Codegen *gen);
void control_go_to(Codegen *gen, uint32_t pc);
void control_branch(Codegen *gen, Condition condition, uint32_t if_true, uint32_t if_false,
                    Outcome expected);

/* Leaves for that instruction on the condition, and otherwise stays within this one. */
void control_exit_to(Codegen *gen, Condition condition, uint32_t pc);

/* Comes to an instruction of the context's frame. At a join it jumps to a version that suits, or
 * starts one. A back edge always joins. */
void control_arrive(Codegen *gen, uint32_t pc, bool is_back_edge);

#endif
