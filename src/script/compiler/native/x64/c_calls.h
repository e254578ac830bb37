/* Calls from compiled code to C. The System V calling convention is known here and in routines.c.
 */
#ifndef SCRIPT_COMPILER_NATIVE_X64_C_CALLS_H
#define SCRIPT_COMPILER_NATIVE_X64_C_CALLS_H

#include "script/compiler/native/x64/codegen.h"

/* Any function, as the address that code calls. */
#define C_FUNCTION(function) ((uintptr_t)(function))

/* Calls a function that needs no frames, and keeps every slot in its register. The integer
 * arguments are `first`, rax, rdx and rcx; or with no `first`, rax and rdx. Floats are in xmm0 and
 * xmm1. The result is in rax or xmm0. It leaves the context alone, so it may be jumped over. */
void c_call_helper(Codegen *gen, uintptr_t function, const void *first);

/* The place of the present instruction, for a slow path. */
Site *c_call_site(Codegen *gen);

/* Calls a slow path with all values in the stack, and forgets all that it may have changed. */
void c_call_slow(Codegen *gen, uintptr_t function, Site *site);

/* Forgets all that a call to any function may have changed. */
void c_call_forget(Codegen *gen);

#endif
