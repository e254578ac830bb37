/* Encodes x86-64 instructions into a buffer. It knows the instructions' bytes and nothing of what
 * they are used for. A test holds each row of its table to a disassembler. */
#ifndef X64_ENCODER_H
#define X64_ENCODER_H

#include "base/buffer.h"

/* clang-format off */
typedef enum Gpr {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    GPR_COUNT,
} Gpr;

/* Flipping the lowest bit gives the opposite. Below and above are unsigned, and for floats. */
typedef enum Condition {
    IF_OVERFLOW, IF_NO_OVERFLOW, IF_BELOW, IF_NOT_BELOW, IF_EQUAL, IF_NOT_EQUAL, IF_NOT_ABOVE,
    IF_ABOVE, IF_SIGN, IF_NO_SIGN, IF_UNORDERED, IF_ORDERED, IF_LESS, IF_NOT_LESS, IF_NOT_GREATER,
    IF_GREATER,
    ALWAYS,
    IF_CARRY = IF_BELOW, IF_NO_CARRY = IF_NOT_BELOW, IF_ZERO = IF_EQUAL, IF_NOT_ZERO = IF_NOT_EQUAL,
} Condition;
/* clang-format on */

enum {
    XMM_COUNT = 16,
    NO_INDEX = -1,
    X64_CALL_BYTES = 5,
};

/* A register of either kind, or memory at base + index * scale + offset. */
typedef struct X64Operand {
    bool is_memory;
    uint8_t base;
    int8_t index;
    uint8_t scale;
    int32_t offset;
} X64Operand;

/* How an instruction takes its operands, and so which function emits it. */
typedef enum X64Form {
    X64_FORM_LOAD,      /* x64_emit: register, operand */
    X64_FORM_STORE,     /* x64_emit: operand, register */
    X64_FORM_UNARY,     /* x64_emit_unary */
    X64_FORM_IMMEDIATE, /* x64_emit_immediate, with up to 32 bits */
    X64_FORM_COUNTED,   /* x64_emit_immediate, with one byte */
} X64Form;

/* Name, form, prefix, opcode with its escape bytes, and the digit that extends it. */
#define X64_INSTRUCTIONS(ROW)                                                                      \
    ROW(ADD, LOAD, 0, 0x03, 0)                                                                     \
    ROW(OR, LOAD, 0, 0x0b, 0)                                                                      \
    ROW(AND, LOAD, 0, 0x23, 0)                                                                     \
    ROW(SUB, LOAD, 0, 0x2b, 0)                                                                     \
    ROW(XOR, LOAD, 0, 0x33, 0)                                                                     \
    ROW(CMP, LOAD, 0, 0x3b, 0)                                                                     \
    ROW(MOV, LOAD, 0, 0x8b, 0)                                                                     \
    ROW(LEA, LOAD, 0, 0x8d, 0)                                                                     \
    ROW(IMUL, LOAD, 0, 0x0faf, 0)                                                                  \
    ROW(MOVSXD, LOAD, 0, 0x63, 0)                                                                  \
    ROW(MOVZX_BYTE, LOAD, 0, 0x0fb6, 0)                                                            \
    ROW(BSF, LOAD, 0, 0x0fbc, 0)                                                                   \
    ROW(BSR, LOAD, 0, 0x0fbd, 0)                                                                   \
    ROW(CMOVL, LOAD, 0, 0x0f4c, 0)                                                                 \
    ROW(CMOVG, LOAD, 0, 0x0f4f, 0)                                                                 \
    ROW(CMOVE, LOAD, 0, 0x0f44, 0)                                                                 \
    ROW(MOV_TO, STORE, 0, 0x89, 0)                                                                 \
    ROW(TEST, STORE, 0, 0x85, 0)                                                                   \
    ROW(BT, STORE, 0, 0x0fa3, 0)                                                                   \
    ROW(NOT, UNARY, 0, 0xf7, 2)                                                                    \
    ROW(NEG, UNARY, 0, 0xf7, 3)                                                                    \
    ROW(MUL, UNARY, 0, 0xf7, 4)                                                                    \
    ROW(DIV, UNARY, 0, 0xf7, 6)                                                                    \
    ROW(IDIV, UNARY, 0, 0xf7, 7)                                                                   \
    ROW(SHL_BY_CL, UNARY, 0, 0xd3, 4)                                                              \
    ROW(SHR_BY_CL, UNARY, 0, 0xd3, 5)                                                              \
    ROW(CALL, UNARY, 0, 0xff, 2)                                                                   \
    ROW(JMP, UNARY, 0, 0xff, 4)                                                                    \
    ROW(ADD_IMMEDIATE, IMMEDIATE, 0, 0x81, 0)                                                      \
    ROW(OR_IMMEDIATE, IMMEDIATE, 0, 0x81, 1)                                                       \
    ROW(AND_IMMEDIATE, IMMEDIATE, 0, 0x81, 4)                                                      \
    ROW(SUB_IMMEDIATE, IMMEDIATE, 0, 0x81, 5)                                                      \
    ROW(XOR_IMMEDIATE, IMMEDIATE, 0, 0x81, 6)                                                      \
    ROW(CMP_IMMEDIATE, IMMEDIATE, 0, 0x81, 7)                                                      \
    ROW(MOV_IMMEDIATE, IMMEDIATE, 0, 0xc7, 0)                                                      \
    ROW(TEST_IMMEDIATE, IMMEDIATE, 0, 0xf7, 0)                                                     \
    ROW(SHL, COUNTED, 0, 0xc1, 4)                                                                  \
    ROW(SHR, COUNTED, 0, 0xc1, 5)                                                                  \
    ROW(SAR, COUNTED, 0, 0xc1, 7)                                                                  \
    ROW(MOVAPS, LOAD, 0, 0x0f28, 0)                                                                \
    ROW(MOVSD, LOAD, 0xf2, 0x0f10, 0)                                                              \
    ROW(MOVSD_TO, STORE, 0xf2, 0x0f11, 0)                                                          \
    ROW(MOVSS_TO, STORE, 0xf3, 0x0f11, 0)                                                          \
    ROW(MOVQ, LOAD, 0x66, 0x0f6e, 0)                                                               \
    ROW(MOVQ_TO, STORE, 0x66, 0x0f7e, 0)                                                           \
    ROW(ADDSD, LOAD, 0xf2, 0x0f58, 0)                                                              \
    ROW(MULSD, LOAD, 0xf2, 0x0f59, 0)                                                              \
    ROW(SUBSD, LOAD, 0xf2, 0x0f5c, 0)                                                              \
    ROW(DIVSD, LOAD, 0xf2, 0x0f5e, 0)                                                              \
    ROW(MINSD, LOAD, 0xf2, 0x0f5d, 0)                                                              \
    ROW(MAXSD, LOAD, 0xf2, 0x0f5f, 0)                                                              \
    ROW(SQRTSD, LOAD, 0xf2, 0x0f51, 0)                                                             \
    ROW(UCOMISD, LOAD, 0x66, 0x0f2e, 0)                                                            \
    ROW(ANDPS, LOAD, 0, 0x0f54, 0)                                                                 \
    ROW(XORPS, LOAD, 0, 0x0f57, 0)                                                                 \
    ROW(CVTSI2SD, LOAD, 0xf2, 0x0f2a, 0)                                                           \
    ROW(CVTTSD2SI, LOAD, 0xf2, 0x0f2c, 0)                                                          \
    ROW(CVTSD2SS, LOAD, 0xf2, 0x0f5a, 0)                                                           \
    ROW(CVTSS2SD, LOAD, 0xf3, 0x0f5a, 0)                                                           \
    ROW(ROUNDSD, LOAD, 0x66, 0x0f3a0b, 0) /* x64_emit_byte then gives the mode. */

typedef enum X64Op {
#define X64_NAME(name, form, prefix, opcode, digit) X64_##name,
    X64_INSTRUCTIONS(X64_NAME)
#undef X64_NAME
} X64Op;

/* A lack of memory is remembered in the buffer. `origin` is where the first byte will lie. */
typedef struct Assembler {
    Buffer code;
    uintptr_t origin;
} Assembler;

/* Where a jump's 32-bit distance ends, from the start of the buffer. */
typedef uint32_t X64Jump;

static inline X64Operand x64_register(unsigned number)
{
    return (X64Operand){.base = (uint8_t)number, .index = NO_INDEX};
}

static inline X64Operand x64_indexed(Gpr base, int index, unsigned scale, ptrdiff_t offset)
{
    ASSERT(index != RSP && offset == (int32_t)offset);
    return (X64Operand){true, (uint8_t)base, (int8_t)index, (uint8_t)scale, (int32_t)offset};
}

static inline X64Operand x64_at(Gpr base, ptrdiff_t offset)
{
    return x64_indexed(base, NO_INDEX, 1, offset);
}

static inline uintptr_t x64_here(const Assembler *assembler)
{
    return assembler->origin + assembler->code.length;
}

static inline Condition x64_opposite(Condition condition)
{
    ASSERT(condition != ALWAYS);
    return (Condition)(condition ^ 1);
}

/* `size` is that of the general registers and integers involved, in bytes: 1, 2, 4 or 8. An
 * instruction that has none takes 4. */
void x64_emit(Assembler *assembler, X64Op op, unsigned size, unsigned reg, X64Operand operand);
void x64_emit_unary(Assembler *assembler, X64Op op, unsigned size, X64Operand operand);
void x64_emit_immediate(Assembler *assembler, X64Op op, unsigned size, X64Operand operand,
                        int32_t immediate);
void x64_emit_byte(Assembler *assembler, uint8_t byte);

/* In the shortest form that leaves the flags alone. */
void x64_move_constant(Assembler *assembler, Gpr to, uint64_t bits);

void x64_push(Assembler *assembler, Gpr gpr);
void x64_push_constant(Assembler *assembler, int32_t constant); /* Always five bytes. */
void x64_pop(Assembler *assembler, Gpr gpr);
void x64_return(Assembler *assembler);

/* Fills rdx with the sign of rax, for IDIV. */
void x64_extend_sign(Assembler *assembler);

/* The target must be within 2 GiB. */
X64Jump x64_jump(Assembler *assembler, Condition condition, uintptr_t target);
void x64_call(Assembler *assembler, uintptr_t target);

/* A jump whose target is not yet known, and making that the present place. */
X64Jump x64_jump_ahead(Assembler *assembler, Condition condition);
void x64_land(Assembler *assembler, X64Jump jump);

/* Redirects a jump in writable code. `end` is the address that follows it. */
void x64_patch_jump(uint8_t *end, uintptr_t target);

#endif
