/* A fused loop's body between the graph and machine code: a list of instructions, most of which are
 * one of the processor's. Each makes a vector, which its place in the list names. */
#ifndef KERNEL_FUSED_CODE_H
#define KERNEL_FUSED_CODE_H

#include "kernel/fused/kernel.h"

typedef uint32_t VectorId;

enum {
    NO_VECTOR = 0,
    NO_REGISTER = XMM_COUNT,
    ALLOCATED_REGISTERS = XMM_COUNT - 2, /* The other two are for vectors that have none. */
};

typedef enum InstructionKind {
    INSTRUCTION_CONSTANT,
    INSTRUCTION_INPUT,
    INSTRUCTION_LIST,  /* `op` reads the lanes' items, each of `byte` bytes. */
    INSTRUCTION_CELLS, /* Packed, as in a column. */
    INSTRUCTION_VEX,
    INSTRUCTION_CALL, /* in: two operands, and the mask of the lanes wanted. byte: the function. */
    INSTRUCTION_SKIP, /* Jumps to its LAND if its mask is empty. Vectors in between hold rubbish. */
    INSTRUCTION_LAND,
} InstructionKind;

typedef struct Instruction {
    InstructionKind kind;
    VexOp op;
    VectorId in[3];
    uint8_t size;
    uint8_t byte;
    bool is_uniform; /* It is computed in the prologue. */
    union {
        uint64_t bits[2]; /* Each half of a constant. */
        const KernelInput *input;
        uint32_t list_at;
        uint32_t field;
        LaneFunction function;
        X64Jump jump; /* A SKIP's, while it is emitted. */
        VectorId skip;
    };
    /* Allocation sets the rest. */
    uint32_t readers;
    uint32_t quick_readers; /* Those that run at each pass of the loop. */
    VectorId last_reader;
    uint32_t frame_at;       /* For one that is uniform or has no register. */
    uint8_t reg;             /* For all of its life. A uniform's is loaded as the loop starts. */
    uint16_t live_registers; /* Across a call. */
} Instruction;

/* What the loop acts on after some of the instructions. */
typedef struct Results {
    VectorId end;     /* Of those instructions. */
    VectorId *stored; /* By field. */
    VectorId stop;    /* NO_VECTOR if it would never have a bit set. */
} Results;

typedef struct Code {
    Arena *arena;
    FusedKernel *kernel;
    ARRAY(Instruction) instructions;
    ARRAY(VectorId) constants;
    /* The quick results are right unless their `stop` has a bit set, for a lane that bails or
     * stores what may not be finite. Only then do the rest of the instructions run. They give each
     * NaN the same bits, and a `stop` that is the mask of the lanes that bail. */
    Results quick;
    Results careful;
    uint32_t frame_size;
} Code;

static inline Instruction *code_at(const Code *code, VectorId id)
{
    return &code->instructions.items[id];
}

static inline bool code_is_needed(const Instruction *instruction)
{
    return instruction->readers > 0 || instruction->kind >= INSTRUCTION_SKIP;
}

VectorId code_add(Code *code, Instruction instruction);

/* The same bits in every lane, or two patterns by turns. */
VectorId code_constant(Code *code, uint64_t bits);
VectorId code_pattern(Code *code, uint64_t even, uint64_t odd);

/* An instruction on whole vectors. `b` is NO_VECTOR for one that takes one operand. */
VectorId code_vex(Code *code, VexOp op, VectorId a, VectorId b, unsigned byte);

/* Either may be NO_VECTOR, which stands for zero. */
VectorId code_union(Code *code, VectorId a, VectorId b);

/* Sets room aside in the frame, and returns where. */
uint32_t code_reserve(Code *code, size_t size);

/* The passes, in order. The second finds what is needed and gives each such vector a place. */
void code_lower(Code *code, const Graph *graph, Aspect aspect, KernelInput *inputs);
void code_allocate(Code *code);

/* Each of these emits one function, which may be moved anywhere. */
void code_emit_prologue(const Code *code, Assembler *assembler);
void code_emit_loop(const Code *code, Assembler *assembler, uint64_t consecutive);

#endif
