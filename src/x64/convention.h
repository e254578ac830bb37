/* Generated code follows the System V calling convention on every system. C enters it through
 * pointers marked X64_CONVENTION, and it calls C through x64_call_c, which adapts to Windows.
 *
 * Windows has no tables by which to unwind that code, so there a longjmp must not unwind: see
 * tools/build-player. */
#ifndef X64_CONVENTION_H
#define X64_CONVENTION_H

#include "x64/encoder.h"

#ifdef _WIN32
#define X64_CONVENTION __attribute__((sysv_abi))
#else
#define X64_CONVENTION
#endif

/* The arguments are up to four integers, in rdi, rsi, rdx and rcx, or else up to two floats. An
 * assembler whose origin is zero gets code that may be put anywhere. */
void x64_call_c(Assembler *assembler, uintptr_t function);

#endif
