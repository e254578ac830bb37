/* One run of the code generator: from an exit or an entry, along the path that the values at hand
 * suggest, until it joins code that exists or needs a value that it can't foresee.
 *
 * A function that lowers an instruction ends by going on to another, or by ending the block. Until
 * then it may leave by a retry at any point, so it must do nothing that shows before its last. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_CODEGEN_H
#define SCRIPT_COMPILER_NATIVE_X64_CODEGEN_H

#include "script/compiler/native/exits.h"
#include "script/compiler/native/state.h"
#include "x64/code_space.h"
#include "x64/encoder.h"

/* rax, rcx, rdx, xmm0 and xmm1 are scratch within an instruction. The rest hold slots. */
#define BASE RBX   /* The outermost function's cell. */
#define THREAD R12 /* The lua_State. */
#define FAR R11    /* A wide constant or a distant address, for the very next instruction. */

#define MEMBER(base, Struct, member) x64_at((base), offsetof(Struct, member))

enum {
    XMM0,
    XMM1,
    NO_GUESS = 0xff, /* The tag of a value that can't be foreseen. */
    MOST_GUESSES = 6,
    STUB_BYTES = 10,
    FEWEST_STUBS = 64, /* More than the exits of any two instructions. */
};

/* The ways to do an instruction, from the fastest. */
typedef enum Tier {
    TIER_INLINE,
    TIER_HELPER, /* A call to C that needs no frames. */
    TIER_SLOW,
} Tier;

/* Which way a branch is expected to go. */
typedef enum Outcome {
    OUTCOME_FALSE,
    OUTCOME_TRUE,
    OUTCOME_UNKNOWN,
} Outcome;

typedef struct Codegen {
    Native *native;
    Backend *backend;
    Assembler *assembler;
    Context context;
    uint32_t pc;
    Instruction in;
    Attempt attempt;
    bool is_retry; /* The run starts within an instruction that earlier code has begun. */
    bool is_open;  /* The block goes on at `pc`. */
    bool is_exact; /* Nothing compiled so far can have made the expected values wrong. */
    int expected_top;
    int expected_extra_arguments; /* Of the outermost function. */
    const Context *snapshot;      /* The latest exit's. */
    uint32_t first_exit;          /* Of this run. */
    bool needs_code;              /* Something will jump to this run's start. */
    uintptr_t shortcut;           /* If the run made no code, where it leads. */
    Local locals[MOST_SLOTS];
    Local spare_locals[MOST_SLOTS]; /* Zeroed between uses. */
    LuaValue expected[MOST_SLOTS];
} Codegen;

struct Backend {
    CodeSpace space;
    Assembler assembler;
    bool has_stopped; /* For lack of memory or of room. What isn't compiled runs on the VM. */
    ARRAY(Exit *) exits;
    uintptr_t next_stub;
    uint32_t stubs_left;
    /* See routines.c. */
    uintptr_t resolve;
    uintptr_t leave;
    uintptr_t pop_and_leave;
    uintptr_t dispatch;
    uintptr_t find_string;
    uintptr_t find_integer;
    uintptr_t find_object;
    Codegen gen;
};

static inline void emit(Codegen *gen, X64Op op, unsigned size, unsigned reg, X64Operand operand)
{
    x64_emit(gen->assembler, op, size, reg, operand);
}

static inline void emit_registers(Codegen *gen, X64Op op, unsigned size, unsigned a, unsigned b)
{
    x64_emit(gen->assembler, op, size, a, x64_register(b));
}

static inline void emit_immediate(Codegen *gen, X64Op op, unsigned size, X64Operand operand,
                                  int32_t immediate)
{
    x64_emit_immediate(gen->assembler, op, size, operand, immediate);
}

static inline void emit_move(Codegen *gen, Gpr to, Gpr from)
{
    if (to != from) {
        emit_registers(gen, X64_MOV, 8, to, from);
    }
}

static inline void emit_pointer(Codegen *gen, Gpr to, const void *pointer)
{
    x64_move_constant(gen->assembler, to, (uintptr_t)pointer);
}

static inline X64Operand codegen_offset(X64Operand operand, ptrdiff_t offset)
{
    operand.offset += (int32_t)offset;
    return operand;
}

static inline X64Operand codegen_tag(X64Operand value)
{
    return codegen_offset(value, offsetof(LuaValue, tag));
}

static inline X64Operand codegen_slot(uint32_t slot)
{
    return x64_at(BASE, (ptrdiff_t)(slot * sizeof(LuaValue)));
}

/* The slot of one of the running function's registers. */
static inline uint32_t codegen_register(const Codegen *gen, uint32_t index)
{
    return frame_base(gen->context.frame) + index;
}

/* A slot above its registers, for the length of one instruction. */
static inline uint32_t codegen_temporary(const Codegen *gen, uint32_t index)
{
    ASSERT(index < FRAME_SPARE);
    return frame_end(gen->context.frame) + index;
}

static inline const LuaProto *codegen_proto(const Codegen *gen)
{
    return gen->context.frame->function->proto;
}

/* Memory at a fixed address. It may use FAR. */
X64Operand codegen_address(Codegen *gen, const void *address);
X64Operand codegen_float(Codegen *gen, double real);

/* Compares 64 bits with a constant. It may use FAR. */
void codegen_compare_bits(Codegen *gen, X64Operand operand, uint64_t bits);

/* Leaves, on that condition, by an exit with these traits and the present context. */
void codegen_exit(Codegen *gen, Condition condition, Exit traits);

/* These leave to try the instruction again: with the values then at hand, or in a slower way. */
void codegen_guess_again(Codegen *gen, Condition condition);
void codegen_retry(Codegen *gen, Condition condition, Tier tier);

/* Guards that the stack has that many slots. */
void codegen_guard_room(Codegen *gen, uint32_t slots, Tier otherwise);

void codegen_exit_to_vm(Codegen *gen, Condition condition);
void codegen_check_interrupt(Codegen *gen);

/* Ends the block, to go on with this instruction when its values can be seen. */
void codegen_defer(Codegen *gen);

/* For a case with no fast way. Unless the values that suggest it are sure, it waits to see them. */
void codegen_give_up(Codegen *gen);

/* Starts a run in that context. The caller fills `expected`. */
void codegen_begin(Codegen *gen, const Context *context, uint32_t pc);

/* Lowers instructions until the block ends. */
void codegen_run(Codegen *gen);

#endif
