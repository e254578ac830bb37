#include "x64/vex.h"

#include "x64/bytes.h"

enum {
    SHORT_PREFIX = 0xc5,
    LONG_PREFIX = 0xc4,
    MAP_0F = 1,
    MAP_0F38 = 2,
    MAP_0F3A = 3,
};

typedef struct Encoding {
    VexForm form;
    uint8_t prefix;
    bool is_wide;
    uint32_t opcode;
} Encoding;

static const Encoding ENCODINGS[] = {
#define VEX_ENCODING(name, form, prefix, opcode, is_wide)                                          \
    {VEX_FORM_##form, prefix, is_wide, opcode},
    VEX_INSTRUCTIONS(VEX_ENCODING)
#undef VEX_ENCODING
};

bool vex_is_supported(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

VexForm vex_form(VexOp op)
{
    return ENCODINGS[op].form;
}

static unsigned prefix_bits(Encoding encoding)
{
    switch (encoding.prefix) {
    case 0x66:
        return 1;
    case 0xf3:
        return 2;
    case 0xf2:
        return 3;
    default:
        return 0;
    }
}

static unsigned opcode_map(Encoding encoding)
{
    switch (encoding.opcode >> 8) {
    case 0x0f38:
        return MAP_0F38;
    case 0x0f3a:
        return MAP_0F3A;
    default:
        return MAP_0F;
    }
}

/* It holds registers' numbers inverted. */
static void put_prefix(Bytes *bytes, Encoding encoding, const VexInstruction *instruction)
{
    unsigned source = encoding.form >= VEX_FORM_BINARY ? instruction->source : 0;
    unsigned last =
        (~source & 15) << 3 | (instruction->size == YMM_BYTES ? 4U : 0) | prefix_bits(encoding);
    unsigned low_reg = instruction->reg <= RDI ? 0x80 : 0;
    unsigned low_index = instruction->operand.index <= RDI ? 0x40 : 0;
    unsigned low_base = instruction->operand.base <= RDI ? 0x20 : 0;
    unsigned map = opcode_map(encoding);
    if (low_index && low_base && map == MAP_0F && !encoding.is_wide) {
        put(bytes, SHORT_PREFIX, 1);
        put(bytes, low_reg | last, 1);
        return;
    }
    put(bytes, LONG_PREFIX, 1);
    put(bytes, low_reg | low_index | low_base | map, 1);
    put(bytes, (encoding.is_wide ? 0x80 : 0) | last, 1);
}

void vex_emit(Assembler *assembler, VexInstruction instruction)
{
    ASSERT(instruction.size == XMM_BYTES || instruction.size == YMM_BYTES);
    ASSERT(instruction.reg < XMM_COUNT && instruction.source < XMM_COUNT);
    Encoding encoding = ENCODINGS[instruction.op];
    Bytes bytes = {.count = 0};
    put_prefix(&bytes, encoding, &instruction);
    put(&bytes, encoding.opcode, 1);
    put_operands(&bytes, instruction.reg, instruction.operand);
    if (encoding.form == VEX_FORM_BLEND) {
        put(&bytes, instruction.byte << 4, 1);
    } else if (encoding.form == VEX_FORM_LOAD_BYTE || encoding.form == VEX_FORM_STORE_BYTE ||
               encoding.form == VEX_FORM_BINARY_BYTE) {
        put(&bytes, instruction.byte, 1);
    }
    append(assembler, &bytes);
}

void vex_zero_upper(Assembler *assembler)
{
    append(assembler, &(Bytes){{SHORT_PREFIX, 0xf8, 0x77}, 3});
}
