/* What the compiler needs to know of a function's control flow before it starts: where paths join,
 * which joins head loops, and which registers may still be read. */
#ifndef SCRIPT_COMPILER_NATIVE_LIVENESS_H
#define SCRIPT_COMPILER_NATIVE_LIVENESS_H

#include "script/compiler/bytecode.h"
#include "script/internals/layout.h"

enum {
    MOST_REGISTERS = 256
};

typedef struct RegisterSet {
    uint64_t words[MOST_REGISTERS / 64];
} RegisterSet;

/* The moment before one instruction. */
typedef struct FlowPoint {
    RegisterSet live;
    const RegisterSet *assigned_in_loop; /* NULL unless it heads a loop. */
    const LuaTable *shape;               /* Of the tables that it makes, once compiled. */
    uint32_t open_item_pc;     /* Of the SETLIST for which that shape has a spare cell, or zero. */
    uint8_t variable_count;    /* The registers that are named locals. */
    bool follows_unread_store; /* To a variable, as is done to let go of its object. */
    bool is_join;
} FlowPoint;

static inline bool liveness_has(const RegisterSet *set, uint32_t index)
{
    return index < MOST_REGISTERS && (set->words[index / 64] >> (index % 64) & 1);
}

/* A point for each instruction. With `keeps_variables`, each is live for all of its scope. */
FlowPoint *liveness_analyse(Arena *arena, const LuaProto *proto, bool keeps_variables);

/* Adds the registers that it writes. TESTSET writes on one path only, so it adds none. */
void liveness_add_writes(RegisterSet *written, const Instruction *in);

/* Where an instruction goes on to if it doesn't jump. */
uint32_t liveness_next(const Instruction *instruction, uint32_t pc);

/* Where it may jump to, or NOT_FOUND. */
uint32_t liveness_target(const Instruction *instruction, uint32_t pc);

/* Whether that step goes round a loop. A generic `for` is entered at its call of the iterator, so
 * that is its head, though it stands last. */
bool liveness_is_back_edge(const LuaProto *proto, uint32_t from, uint32_t to);

#endif
