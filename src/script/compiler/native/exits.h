/* The ways out of compiled code. Each leads to a stub, until it is first taken. The compiler then
 * sees the real values, makes the code that follows, and points the exit's jumps at that. */
#ifndef SCRIPT_COMPILER_NATIVE_EXITS_H
#define SCRIPT_COMPILER_NATIVE_EXITS_H

#include "script/compiler/native/context.h"
#include "script/compiler/native/frames.h"

typedef enum ExitKind {
    EXIT_BRANCH,    /* On to another instruction. */
    EXIT_BACK_EDGE, /* Likewise, round a loop. */
    EXIT_RETRY,     /* The same instruction again, of which nothing has been done. */
    EXIT_LOAD,      /* The instruction has found where its result is, but not of what type. */
    EXIT_TO_VM,     /* Never compiled: the VM finishes the call, from this instruction. */
} ExitKind;

/* What has been tried for an instruction. */
typedef struct Attempt {
    uint32_t guesses; /* Of its operands' types, or of where a key is. */
    uint8_t tier;     /* How many ways, from the fastest on, have turned out not to apply. */
} Attempt;

/* A value in Lua's heap that is to be an instruction's result. */
typedef struct Load {
    uint32_t destination;
    int32_t offset; /* From the address that the code has found. */
    int table;      /* The slot of the table that it is in, or NO_DESTINATION. */
} Load;

typedef struct ExitJump {
    uint32_t end; /* In the code space. */
    struct ExitJump *next;
} ExitJump;

typedef struct Exit {
    ExitKind kind;
    uint32_t pc;
    Attempt attempt;
    Load load;
    const Context *context;
    Site *site; /* Once it has led to the VM while profiling. */
    uintptr_t stub;
    ExitJump *jumps;
    bool ends_block; /* Its one jump is unconditional, so the next code may replace it. */
} Exit;

/* Code for one join, in one context. */
struct Version {
    const Context *context;
    uintptr_t code;
    bool is_looping; /* It was made for a back edge, so it has what the loop's body established. */
    Version *next;
};

#endif
