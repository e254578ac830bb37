/* The code that all of a state's functions share. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_ROUTINES_H
#define SCRIPT_COMPILER_NATIVE_X64_ROUTINES_H

#include "script/compiler/native/x64/codegen.h"

/* The processor's registers at an exit. What is left in them here is put back. */
typedef struct Machine {
    uint64_t gprs[GPR_COUNT];
    uint64_t xmms[XMM_COUNT];
    uint64_t padding;
    uint64_t exit; /* Its number. */
} Machine;

/* Returns where to go on. */
typedef uintptr_t (*Resolver)(Native *native, Machine *machine);

/* Emits them, and notes their addresses in the Backend and the Native. */
void routines_emit(Codegen *gen, Resolver resolver);

/* STUB_BYTES of code that take that exit to the resolver. */
void routines_emit_stub(Codegen *gen, uint32_t exit);

#endif
