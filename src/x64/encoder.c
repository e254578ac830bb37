#include "x64/encoder.h"

#include "x64/bytes.h"

#include <string.h>

enum {
    REX = 0x40,
    REX_WIDE = 8,
    OPERAND_SIZE_PREFIX = 0x66,
    ARITHMETIC_IMMEDIATE = 0x81, /* The only opcode with a form for a sign-extended byte. */
    ARITHMETIC_IMMEDIATE_BYTE = 0x83,
};

typedef struct Encoding {
    X64Form form;
    uint8_t prefix;
    uint8_t digit;
    uint32_t opcode;
} Encoding;

static const Encoding ENCODINGS[] = {
#define X64_ENCODING(name, form, prefix, opcode, digit) {X64_FORM_##form, prefix, digit, opcode},
    X64_INSTRUCTIONS(X64_ENCODING)
#undef X64_ENCODING
};

static Bytes encode(Encoding encoding, unsigned size, unsigned reg, X64Operand operand)
{
    Bytes bytes = {.count = 0};
    if (size == 2) {
        put(&bytes, OPERAND_SIZE_PREFIX, 1);
    }
    if (encoding.prefix != 0) {
        put(&bytes, encoding.prefix, 1);
    }
    unsigned rex = (size == 8 ? REX_WIDE : 0) | (reg >> 3) << 2 | (operand.index > RDI ? 2U : 0) |
                   operand.base >> 3;
    /* Without the prefix, the low bytes of rsp to rdi would be read as ah to bh. */
    bool names_bytes = size == 1 || encoding.opcode == ENCODINGS[X64_MOVZX_BYTE].opcode;
    if (rex != 0 || (names_bytes && (reg >= RSP || (!operand.is_memory && operand.base >= RSP)))) {
        put(&bytes, REX | rex, 1);
    }
    for (unsigned shift = 16; shift > 0; shift -= 8) {
        if (encoding.opcode >> shift != 0) {
            put(&bytes, encoding.opcode >> shift, 1);
        }
    }
    /* The form for bytes has the opcode before. */
    put(&bytes, encoding.opcode - (size == 1), 1);
    put_operands(&bytes, reg, operand);
    return bytes;
}

void x64_emit(Assembler *assembler, X64Op op, unsigned size, unsigned reg, X64Operand operand)
{
    ASSERT(ENCODINGS[op].form == X64_FORM_LOAD || ENCODINGS[op].form == X64_FORM_STORE);
    Bytes bytes = encode(ENCODINGS[op], size, reg, operand);
    append(assembler, &bytes);
}

void x64_emit_unary(Assembler *assembler, X64Op op, unsigned size, X64Operand operand)
{
    ASSERT(ENCODINGS[op].form == X64_FORM_UNARY);
    Bytes bytes = encode(ENCODINGS[op], size, ENCODINGS[op].digit, operand);
    append(assembler, &bytes);
}

void x64_emit_immediate(Assembler *assembler, X64Op op, unsigned size, X64Operand operand,
                        int32_t immediate)
{
    Encoding encoding = ENCODINGS[op];
    ASSERT(encoding.form == X64_FORM_IMMEDIATE || encoding.form == X64_FORM_COUNTED);
    size_t immediate_size = size < 4 ? size : 4;
    if (encoding.form == X64_FORM_COUNTED) {
        immediate_size = 1;
    } else if (encoding.opcode == ARITHMETIC_IMMEDIATE && size > 1 &&
               immediate == (int8_t)immediate) {
        encoding.opcode = ARITHMETIC_IMMEDIATE_BYTE;
        immediate_size = 1;
    }
    Bytes bytes = encode(encoding, size, encoding.digit, operand);
    put(&bytes, (uint32_t)immediate, immediate_size);
    append(assembler, &bytes);
}

void x64_emit_byte(Assembler *assembler, uint8_t byte)
{
    append(assembler, &(Bytes){{byte}, 1});
}

/* For the opcodes that hold a register's number in their low bits. */
static Bytes encode_short(uint8_t opcode, Gpr gpr, bool is_wide)
{
    Bytes bytes = {.count = 0};
    if (is_wide || gpr > RDI) {
        put(&bytes, REX | (is_wide ? REX_WIDE : 0U) | gpr >> 3, 1);
    }
    put(&bytes, opcode | (gpr & 7), 1);
    return bytes;
}

void x64_move_constant(Assembler *assembler, Gpr to, uint64_t bits)
{
    if (bits > UINT32_MAX && (int64_t)bits == (int32_t)bits) {
        x64_emit_immediate(assembler, X64_MOV_IMMEDIATE, 8, x64_register(to), (int32_t)bits);
        return;
    }
    Bytes bytes = encode_short(0xb8, to, bits > UINT32_MAX);
    put(&bytes, bits, bits > UINT32_MAX ? 8 : 4);
    append(assembler, &bytes);
}

void x64_push(Assembler *assembler, Gpr gpr)
{
    Bytes bytes = encode_short(0x50, gpr, false);
    append(assembler, &bytes);
}

void x64_push_constant(Assembler *assembler, int32_t constant)
{
    Bytes bytes = {{0x68}, 1};
    put(&bytes, (uint32_t)constant, 4);
    append(assembler, &bytes);
}

void x64_pop(Assembler *assembler, Gpr gpr)
{
    Bytes bytes = encode_short(0x58, gpr, false);
    append(assembler, &bytes);
}

void x64_return(Assembler *assembler)
{
    x64_emit_byte(assembler, 0xc3);
}

void x64_extend_sign(Assembler *assembler)
{
    append(assembler, &(Bytes){{REX | REX_WIDE, 0x99}, 2});
}

static void append_with_target(Assembler *assembler, Bytes bytes, uintptr_t target)
{
    uint64_t distance = target - (x64_here(assembler) + bytes.count + 4);
    ASSERT((int64_t)distance == (int32_t)distance);
    put(&bytes, distance, 4);
    append(assembler, &bytes);
}

X64Jump x64_jump(Assembler *assembler, Condition condition, uintptr_t target)
{
    if (condition == ALWAYS) {
        append_with_target(assembler, (Bytes){{0xe9}, 1}, target);
    } else {
        append_with_target(assembler, (Bytes){{0x0f, (uint8_t)(0x80 | condition)}, 2}, target);
    }
    return (X64Jump)assembler->code.length;
}

void x64_call(Assembler *assembler, uintptr_t target)
{
    append_with_target(assembler, (Bytes){{0xe8}, 1}, target);
}

X64Jump x64_jump_ahead(Assembler *assembler, Condition condition)
{
    return x64_jump(assembler, condition, x64_here(assembler));
}

void x64_land(Assembler *assembler, X64Jump jump)
{
    if (!assembler->code.failed) {
        uint8_t *start = (uint8_t *)assembler->code.bytes;
        x64_patch_jump(start + jump, (uintptr_t)(start + assembler->code.length));
    }
}

void x64_patch_jump(uint8_t *end, uintptr_t target)
{
    int32_t distance = (int32_t)(target - (uintptr_t)end);
    memcpy(end - sizeof distance, &distance, sizeof distance);
}
