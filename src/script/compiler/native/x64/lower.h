/* Lua's instructions as machine code. Each of these finishes the present instruction, or ends the
 * block. The file that defines it is named beside each group. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_LOWER_H
#define SCRIPT_COMPILER_NATIVE_X64_LOWER_H

#include "script/compiler/native/x64/c_calls.h"
#include "script/compiler/native/x64/control.h"
#include "script/compiler/native/x64/locals.h"

/* lower.c */
void lower_instruction(Codegen *gen);
void lower_slowly(Codegen *gen);

/* arithmetic.c */
void lower_arithmetic(Codegen *gen);

/* comparisons.c */
void lower_comparison(Codegen *gen);
void lower_test(Codegen *gen);
void lower_test_and_set(Codegen *gen);
void lower_not(Codegen *gen);

/* Goes the way that a test's outcome says, which the condition has. */
void lower_outcome(Codegen *gen, Condition condition, Outcome expected);

/* Likewise, by whether the value in that slot is true. It never retries. */
void lower_truth(Codegen *gen, uint32_t slot);

/* concatenation.c */
void lower_concat(Codegen *gen);

/* indexing.c */
void lower_get(Codegen *gen);
void lower_get_from(Codegen *gen, uint32_t destination, uint32_t object, Term key);
void lower_set(Codegen *gen);
void lower_length(Codegen *gen);

/* loads.c. The value is at rax + offset. `expected` is NULL if it can't be foreseen. */
void lower_load(Codegen *gen, Load load, const LuaValue *expected);

/* Follows the defining of any result of indexing, or of an upvalue. */
void lower_loaded(Codegen *gen, uint32_t destination);

/* constructors.c */
void lower_new_table(Codegen *gen);
void lower_set_list(Codegen *gen);
void lower_closure(Codegen *gen);

/* upvalues.c */
void lower_get_upvalue(Codegen *gen);
void lower_set_upvalue(Codegen *gen);
void lower_close(Codegen *gen);
void lower_mark_to_close(Codegen *gen, uint32_t slot, uint32_t next_pc);

/* loops.c */
void lower_for_start(Codegen *gen);
void lower_for_step(Codegen *gen);
void lower_iterator_call(Codegen *gen);
void lower_iterator_test(Codegen *gen);

/* pairs.c. The slots are those of the loop's iterator, which is expected to be that of `pairs`, and
 * of its first variable. False leaves the step to a call. */
bool lower_pairs_step(Codegen *gen, uint32_t iterator, uint32_t key);

/* calls.c */
void lower_call(Codegen *gen);
void lower_call_of(Codegen *gen, const Call *call);

/* The call has left `count` results in its slots. */
void lower_call_results(Codegen *gen, const Call *call, int count);

/* The same, for a call that may have reached `pcall`, which mustn't outlast an interrupt. */
void lower_opaque_call_results(Codegen *gen, const Call *call, int count);

/* If the results of the last call, which end those from `first`, aren't counted, guards that they
 * are as many as now, while that is worth it. False if it had to end the block. */
bool lower_count_results(Codegen *gen, uint32_t first);

/* literals.c. After the present instruction's call has taken that direct path, and while its
 * arguments are still in their slots. */
void lower_discard_literals(Codegen *gen, const Call *call, const DirectCall *direct);

/* varargs.c */
void lower_varargs(Codegen *gen);

/* returns.c */
void lower_return(Codegen *gen);

#endif
