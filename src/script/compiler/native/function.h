/* What the compiler keeps for each of Lua's prototypes. A chunk's are all added when it is loaded,
 * and the chunk then lives as long as the state, so their addresses can stand in code. */
#ifndef SCRIPT_COMPILER_NATIVE_FUNCTION_H
#define SCRIPT_COMPILER_NATIVE_FUNCTION_H

#include "script/compiler/native/liveness.h"
#include "script/compiler/native/native.h"

typedef struct Frame Frame;

/* Which of a chunk's top-level variables some function assigns to. The last is its _ENV. */
typedef struct TopLevel {
    bool is_assigned[MOST_REGISTERS + 1];
} TopLevel;

typedef struct Function {
    const LuaProto *proto;
    uintptr_t entry; /* Its code. Until it has some, a routine that goes by way of C. */
    bool is_compiled;
    uint32_t calls_put_off; /* Those that went to the VM because the tick had compiled enough. */
    FlowPoint *points;      /* NULL until it is first compiled. */
    Frame *frames;          /* Those in which it is the outermost function. */
    TopLevel *top_level;
    int16_t *variables; /* For each upvalue, which top-level variable it is, or -1. */
    /* A closure of it, by which those variables are reached and kept alive. */
    const LuaClosure *example;
    int example_reference;
} Function;

/* NULL for one of a chunk that wasn't added. */
Function *function_find(const Native *native, const LuaProto *proto);

/* Readies it for compiling. Running out of memory takes the arena's escape. */
void function_prepare(Native *native, Function *function, const LuaClosure *closure);

/* The closed upvalue that every closure of the function has at that index, or NULL if they may
 * differ. *is_constant then says that nothing can assign to it. */
const LuaUpvalue *function_shared_upvalue(const Function *function, uint32_t index,
                                          bool *is_constant);

/* Whether the instruction is the call in `breakpoint()`. Where scripts may stop, the VM makes that
 * call and finishes the function, since a statement at the prompt may assign any local. */
bool function_calls_breakpoint(const LuaProto *proto, uint32_t pc);

#endif
