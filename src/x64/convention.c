#include "x64/convention.h"

static void call(Assembler *assembler, uintptr_t function)
{
    int64_t distance = (int64_t)(function - x64_here(assembler));
    if (assembler->origin != 0 && distance > INT32_MIN / 2 && distance < INT32_MAX / 2) {
        x64_call(assembler, function);
    } else {
        x64_move_constant(assembler, R11, function);
        x64_emit_unary(assembler, X64_CALL, 4, x64_register(R11));
    }
}

#ifdef _WIN32

enum {
    HOME_BYTES = 32 /* Where the function may store its arguments. */
};

/* It keeps all the registers that System V does, and more. */
void x64_call_c(Assembler *assembler, uintptr_t function)
{
    x64_emit(assembler, X64_MOV, 8, R9, x64_register(RCX));
    x64_emit(assembler, X64_MOV, 8, R8, x64_register(RDX));
    x64_emit(assembler, X64_MOV, 8, RDX, x64_register(RSI));
    x64_emit(assembler, X64_MOV, 8, RCX, x64_register(RDI));
    x64_emit(assembler, X64_LEA, 8, RSP, x64_at(RSP, -HOME_BYTES));
    call(assembler, function);
    x64_emit(assembler, X64_LEA, 8, RSP, x64_at(RSP, HOME_BYTES));
}

#else

void x64_call_c(Assembler *assembler, uintptr_t function)
{
    call(assembler, function);
}

#endif
