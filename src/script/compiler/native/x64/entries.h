/* How compiled functions are entered and left.
 *
 * At an entry, BASE is the function's cell, the arguments follow it, and eax counts them. On return
 * the results start at that cell, eax counts them, and BASE is that cell again, wherever the stack
 * has moved. No other register is kept. In between, the function has a LuaCall, and one word of the
 * machine's stack so that calls from it are aligned. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_ENTRIES_H
#define SCRIPT_COMPILER_NATIVE_X64_ENTRIES_H

#include "script/compiler/native/x64/codegen.h"

/* Starts a run with an outermost frame's entry, guessing from that call's values. */
void entry_begin(Codegen *gen, Frame *frame, const LuaValue *function, int argument_count);

/* Calls or jumps to a function's entry, or for NULL that of whatever Lua closure is at BASE. */
void entry_go(Codegen *gen, X64Op op, const Function *function);

/* Of the `count` slots from `first`, makes nil those from the one that eax numbers. */
void entry_fill_with_nils(Codegen *gen, uint32_t first, uint32_t count);

/* Puts in rdx the cell that the outermost function was called at. */
void entry_find_cell(Codegen *gen);

/* Copies slots to that cell and those after it, and makes it BASE. */
void entry_hand_down(Codegen *gen, uint32_t first, uint32_t count);

/* These keep rax. The second undoes an entry. */
void entry_pop_calls(Codegen *gen, uint32_t count);
void entry_unwind(Codegen *gen);

/* Gives `each` the entity in rax and `dt`, as a call would. */
void entry_define_each_arguments(Codegen *gen);

#endif
