/* Machine code for calls of the built-in functions that are short and hot. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_INTRINSICS_H
#define SCRIPT_COMPILER_NATIVE_X64_INTRINSICS_H

#include "script/compiler/native/x64/locals.h"

/* Finishes the call, or ends the block. False, having at most guarded its arguments' types, if it
 * has no code for such arguments. */
bool intrinsic_call(Codegen *gen, const Call *call, Intrinsic intrinsic);

/* In math.c. The arguments' tags are known. */
bool intrinsic_call_math(Codegen *gen, const Call *call, Intrinsic intrinsic);

static inline Term intrinsic_argument(const Codegen *gen, const Call *call, int index)
{
    ASSERT(index < call->argument_count);
    return locals_term(gen, call->function + 1 + (uint32_t)index);
}

#endif
