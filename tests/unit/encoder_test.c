/* Holds the x86-64 encoders to objdump. Each test emits instructions, writes beside them how each
 * should read, and compares that with the disassembly. */
#include "support/support.h"
#include "x64/vex.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GENERAL_SIZES = 1 | 2 | 4 | 8,
    WORD_SIZES = 2 | 4 | 8,
    BOTH_VECTORS = XMM_BYTES | YMM_BYTES,
    MOST_OPERANDS = 512,
};

/* How a row reads. In the text, %R is the register, %S the source, %O the operand, %B the byte as a
 * register and %I the immediate. A letter follows each of the first four, for what it holds:
 *
 *     g        an integer of the instruction's size     b, d, q   one of 1, 4 or 8 bytes
 *     v        a vector of the instruction's size       h, e      half of that, or an eighth
 *     x        a vector of 16 bytes                     D, Q      4 or 8 bytes of one
 *     c        a byte, or a register of 4 bytes         a         an address */
typedef struct Reading {
    const char *text;
    unsigned sizes; /* The sum of those that it takes. */
    enum {
        ANY_OPERAND,
        ONLY_MEMORY,
        ONLY_REGISTERS
    } operands;
} Reading;

typedef struct Row {
    const char *name;
    unsigned form;
} Row;

static const Row SCALAR_ROWS[] = {
#define ROW(name, form, ...) {#name, X64_FORM_##form},
    X64_INSTRUCTIONS(ROW)
#undef ROW
};

static const Row VECTOR_ROWS[] = {
#define ROW(name, form, ...) {#name, VEX_FORM_##form},
    VEX_INSTRUCTIONS(ROW)
#undef ROW
};

/* A row reads as its form does, unless it is listed below. %N is its name up to any underscore. */
static const Reading SCALAR_FORMS[] = {
    [X64_FORM_LOAD] = {"%N %Rg,%Og", GENERAL_SIZES, ANY_OPERAND},
    [X64_FORM_STORE] = {"%N %Og,%Rg", GENERAL_SIZES, ANY_OPERAND},
    [X64_FORM_UNARY] = {"%N %Og", GENERAL_SIZES, ANY_OPERAND},
    [X64_FORM_IMMEDIATE] = {"%N %Og,%I", GENERAL_SIZES, ANY_OPERAND},
    [X64_FORM_COUNTED] = {"%N %Og,%I", GENERAL_SIZES, ANY_OPERAND},
};

static const Reading SCALAR_READINGS[COUNT_OF(SCALAR_ROWS)] = {
    [X64_LEA] = {"lea %Rg,%Oa", WORD_SIZES, ONLY_MEMORY},
    [X64_IMUL] = {"imul %Rg,%Og", WORD_SIZES, ANY_OPERAND},
    [X64_MOVSXD] = {"movsxd %Rg,%Od", 8, ANY_OPERAND},
    [X64_MOVZX_BYTE] = {"movzx %Rg,%Ob", WORD_SIZES, ANY_OPERAND},
    [X64_BSF] = {"bsf %Rg,%Og", WORD_SIZES, ANY_OPERAND},
    [X64_BSR] = {"bsr %Rg,%Og", WORD_SIZES, ANY_OPERAND},
    [X64_CMOVL] = {"cmovl %Rg,%Og", WORD_SIZES, ANY_OPERAND},
    [X64_CMOVG] = {"cmovg %Rg,%Og", WORD_SIZES, ANY_OPERAND},
    [X64_CMOVE] = {"cmove %Rg,%Og", WORD_SIZES, ANY_OPERAND},
    [X64_BT] = {"bt %Og,%Rg", WORD_SIZES, ANY_OPERAND},
    [X64_SHL_BY_CL] = {"shl %Og,cl", GENERAL_SIZES, ANY_OPERAND},
    [X64_SHR_BY_CL] = {"shr %Og,cl", GENERAL_SIZES, ANY_OPERAND},
    [X64_CALL] = {"call %Oq", 4, ANY_OPERAND},
    [X64_JMP] = {"jmp %Oq", 4, ANY_OPERAND},
    [X64_MOVAPS] = {"movaps %Rx,%Ox", 4, ANY_OPERAND},
    [X64_MOVSD] = {"movsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_MOVSD_TO] = {"movsd %OQ,%Rx", 4, ANY_OPERAND},
    [X64_MOVSS_TO] = {"movss %OD,%Rx", 4, ANY_OPERAND},
    [X64_MOVQ] = {"movq %Rx,%Og", 8, ANY_OPERAND},
    [X64_MOVQ_TO] = {"movq %Og,%Rx", 8, ANY_OPERAND},
    [X64_ADDSD] = {"addsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_MULSD] = {"mulsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_SUBSD] = {"subsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_DIVSD] = {"divsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_MINSD] = {"minsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_MAXSD] = {"maxsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_SQRTSD] = {"sqrtsd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_UCOMISD] = {"ucomisd %Rx,%OQ", 4, ANY_OPERAND},
    [X64_ANDPS] = {"andps %Rx,%Ox", 4, ANY_OPERAND},
    [X64_XORPS] = {"xorps %Rx,%Ox", 4, ANY_OPERAND},
    [X64_CVTSI2SD] = {"cvtsi2sd %Rx,%Og", 4 | 8, ANY_OPERAND},
    [X64_CVTTSD2SI] = {"cvttsd2si %Rg,%OQ", 4 | 8, ANY_OPERAND},
    [X64_CVTSD2SS] = {"cvtsd2ss %Rx,%OQ", 4, ANY_OPERAND},
    [X64_CVTSS2SD] = {"cvtss2sd %Rx,%OD", 4, ANY_OPERAND},
    [X64_ROUNDSD] = {"roundsd %Rx,%OQ,%I", 4, ANY_OPERAND},
};

static const Reading VECTOR_FORMS[] = {
    [VEX_FORM_LOAD] = {"v%N %Rv,%Ov", BOTH_VECTORS, ANY_OPERAND},
    [VEX_FORM_LOAD_BYTE] = {"v%N %Rv,%Ov,%I", BOTH_VECTORS, ANY_OPERAND},
    [VEX_FORM_STORE] = {"v%N %Ov,%Rv", BOTH_VECTORS, ANY_OPERAND},
    [VEX_FORM_STORE_BYTE] = {"v%N %Ov,%Rv,%I", BOTH_VECTORS, ANY_OPERAND},
    [VEX_FORM_BINARY] = {"v%N %Rv,%Sv,%Ov", BOTH_VECTORS, ANY_OPERAND},
    [VEX_FORM_BINARY_BYTE] = {"v%N %Rv,%Sv,%Ov,%I", BOTH_VECTORS, ANY_OPERAND},
    [VEX_FORM_BLEND] = {"v%N %Rv,%Sv,%Ov,%Bv", BOTH_VECTORS, ANY_OPERAND},
};

static const Reading VECTOR_READINGS[COUNT_OF(VECTOR_ROWS)] = {
    [VEX_MOVD] = {"vmovd %Rx,%Od", XMM_BYTES, ANY_OPERAND},
    [VEX_MOVD_TO] = {"vmovd %Od,%Rx", XMM_BYTES, ANY_OPERAND},
    [VEX_MOVQ] = {"vmovq %Rx,%Oq", XMM_BYTES, ANY_OPERAND},
    [VEX_MOVQ_TO] = {"vmovq %Oq,%Rx", XMM_BYTES, ANY_OPERAND},
    [VEX_MOVMSKPD] = {"vmovmskpd %Rd,%Ov", BOTH_VECTORS, ONLY_REGISTERS},
    [VEX_BROADCASTSD] = {"vbroadcastsd %Rv,%OQ", YMM_BYTES, ANY_OPERAND},
    [VEX_PINSRB] = {"vpinsrb %Rx,%Sx,%Oc,%I", XMM_BYTES, ANY_OPERAND},
    [VEX_PINSRD] = {"vpinsrd %Rx,%Sx,%Od,%I", XMM_BYTES, ANY_OPERAND},
    [VEX_PINSRQ] = {"vpinsrq %Rx,%Sx,%Oq,%I", XMM_BYTES, ANY_OPERAND},
    [VEX_PEXTRB] = {"vpextrb %Oc,%Rx,%I", XMM_BYTES, ANY_OPERAND},
    [VEX_PEXTRD] = {"vpextrd %Od,%Rx,%I", XMM_BYTES, ANY_OPERAND},
    [VEX_PEXTRQ] = {"vpextrq %Oq,%Rx,%I", XMM_BYTES, ANY_OPERAND},
    [VEX_INSERTF128] = {"vinsertf128 %Rv,%Sv,%Ox,%I", YMM_BYTES, ANY_OPERAND},
    [VEX_EXTRACTF128] = {"vextractf128 %Ox,%Rv,%I", YMM_BYTES, ANY_OPERAND},
    [VEX_PERMD] = {"vpermd %Rv,%Sv,%Ov", YMM_BYTES, ANY_OPERAND},
    [VEX_CVTPS2PD] = {"vcvtps2pd %Rv,%Oh", BOTH_VECTORS, ANY_OPERAND},
    [VEX_CVTPD2PS] = {"vcvtpd2ps %Rx,%Ov", BOTH_VECTORS, ANY_OPERAND},
    [VEX_CVTDQ2PD] = {"vcvtdq2pd %Rv,%Oh", BOTH_VECTORS, ANY_OPERAND},
    [VEX_PMOVSXBQ] = {"vpmovsxbq %Rv,%Oe", BOTH_VECTORS, ANY_OPERAND},
    [VEX_PMOVSXDQ] = {"vpmovsxdq %Rv,%Oh", BOTH_VECTORS, ANY_OPERAND},
};

static const int32_t IMMEDIATES[] = {0,   1,    -1,    63,     127,       128,      -128,
                                     255, -129, 32767, -32768, INT32_MAX, INT32_MIN};

/* One use of a row. */
typedef struct Sample {
    const char *name;
    unsigned size;
    unsigned reg;
    unsigned source;
    X64Operand operand;
    uint64_t immediate;
} Sample;

typedef struct Listing {
    Assembler assembler;
    Buffer expected;
    X64Operand operands[MOST_OPERANDS];
    size_t operand_count;
    unsigned samples;
} Listing;

static void add_general(Buffer *out, unsigned number, unsigned bytes)
{
    static const char *const names[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    static const char *const byte_names[] = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"};
    static const char *const prefixes[] = {[2] = "", [4] = "e", [8] = "r"};
    static const char *const suffixes[] = {[1] = "b", [2] = "w", [4] = "d", [8] = ""};
    if (number >= R8) {
        buffer_format(out, "r%u%s", number, suffixes[bytes]);
    } else if (bytes == 1) {
        buffer_add(out, byte_names[number]);
    } else {
        buffer_format(out, "%s%s", prefixes[bytes], names[number]);
    }
}

static void add_address(Buffer *out, X64Operand operand)
{
    buffer_add(out, "[");
    add_general(out, operand.base, 8);
    if (operand.index != NO_INDEX) {
        buffer_add(out, "+");
        add_general(out, (unsigned)operand.index, 8);
        buffer_format(out, "*%u", operand.scale);
    }
    if (operand.offset != 0 || operand.base == RBP || operand.base == R13) {
        buffer_format(out, "%c0x%llx", operand.offset < 0 ? '-' : '+', llabs(operand.offset));
    }
    buffer_add(out, "]");
}

static unsigned bytes_held(char kind, unsigned size)
{
    static const char kinds[] = "gvhexbcdDqQa";
    const unsigned bytes[] = {size, size, size / 2, size / 8, XMM_BYTES, 1, 1, 4, 4, 8, 8, 0};
    return bytes[strchr(kinds, kind) - kinds];
}

static void add_operand(Buffer *out, X64Operand operand, char kind, unsigned size)
{
    static const char *const widths[] = {[1] = "BYTE",  [2] = "WORD",     [4] = "DWORD",
                                         [8] = "QWORD", [16] = "XMMWORD", [32] = "YMMWORD"};
    unsigned bytes = bytes_held(kind, size);
    if (operand.is_memory) {
        if (bytes > 0) {
            buffer_format(out, "%s PTR ", widths[bytes]);
        }
        add_address(out, operand);
    } else if (strchr("gbcdq", kind)) {
        add_general(out, operand.base, kind == 'c' ? 4 : bytes);
    } else {
        buffer_format(out, "%cmm%u", bytes == YMM_BYTES ? 'y' : 'x', operand.base);
    }
}

static X64Operand operand_named(const Sample *sample, char letter)
{
    switch (letter) {
    case 'R':
        return x64_register(sample->reg);
    case 'S':
        return x64_register(sample->source);
    case 'B':
        return x64_register((unsigned)sample->immediate);
    default:
        return sample->operand;
    }
}

static void expect(Listing *listing, const char *text, const Sample *sample)
{
    Buffer *out = &listing->expected;
    for (; *text; text++) {
        if (*text != '%') {
            buffer_append(out, text, 1);
        } else if (*++text == 'I') {
            buffer_format(out, "0x%" PRIx64, sample->immediate);
        } else if (*text == 'N') {
            for (const char *letter = sample->name; *letter && *letter != '_'; letter++) {
                buffer_format(out, "%c", tolower(*letter));
            }
        } else {
            add_operand(out, operand_named(sample, text[0]), text[1], sample->size);
            text++;
        }
    }
    buffer_add(out, "\n");
}

/* Every register, every base with each width of offset, and every index with each scale. */
static void list_operands(Listing *listing)
{
    static const int32_t offsets[] = {0, 1, -128, 127, 128, -129, INT32_MAX, INT32_MIN};
    X64Operand *next = listing->operands;
    for (unsigned number = 0; number < GPR_COUNT; number++) {
        *next++ = x64_register(number);
        for (size_t i = 0; i < COUNT_OF(offsets); i++) {
            *next++ = x64_at((Gpr)number, offsets[i]);
        }
        for (unsigned index = 0; index < GPR_COUNT; index++) {
            if (index != RSP) {
                *next++ = x64_indexed((Gpr)number, (int)index, 1U << (number + index) % 4,
                                      offsets[index % 3 == 0 ? 0 : (number + index) % 8]);
            }
        }
    }
    listing->operand_count = (size_t)(next - listing->operands);
}

static void begin(Listing *listing, Fixture *fixture)
{
    *listing =
        (Listing){.assembler.code.memory = &fixture->memory, .expected.memory = &fixture->memory};
    list_operands(listing);
}

/* Leaves only the instruction, with one space after its name. A bare "rex" is a prefix that had no
 * effect. */
static void trim(char *line)
{
    const char *from = strchr(line, '\t') + 1;
    if (strncmp(from, "rex ", 4) == 0) {
        from += 4;
    }
    for (; *from; from++) {
        if (*from != ' ' || (from[1] != ' ' && from[1] != '\n')) {
            *line++ = *from;
        }
    }
    *line = '\0';
}

static void compare_with_objdump(Listing *listing)
{
    write_bytes("code", listing->assembler.code.bytes, listing->assembler.code.length);
    const char *command = "objdump -Dz -b binary -m i386:x86-64 -M intel --no-show-raw-insn code";
    FILE *disassembly = popen(command, "r"); /* NOLINT(cert-env33-c) */
    assert_non_null(disassembly);
    const char *expected = buffer_string(&listing->expected);
    assert_true(*expected);
    for (char line[256]; fgets(line, sizeof line, disassembly);) {
        if (!strstr(line, ":\t")) {
            continue;
        }
        trim(line);
        if (strncmp(line, expected, strlen(line)) != 0) {
            fail_msg("wanted %.*s, but objdump reads %s", (int)strcspn(expected, "\n"), expected,
                     line);
        }
        expected += strlen(line);
    }
    assert_int_equal(pclose(disassembly), 0);
    assert_string_equal(expected, "");
    buffer_free(&listing->assembler.code);
    buffer_free(&listing->expected);
}

typedef void (*Emitter)(Listing *listing, unsigned op, Sample *sample);

/* A register operand meets every other register. Those of memory take turns with them. */
static void try_row(Listing *listing, unsigned op, const char *name, Reading reading, Emitter emit)
{
    for (unsigned size = 1; size <= YMM_BYTES; size *= 2) {
        for (size_t i = 0; (reading.sizes & size) && i < listing->operand_count; i++) {
            X64Operand operand = listing->operands[i];
            if (reading.operands == (operand.is_memory ? ONLY_REGISTERS : ONLY_MEMORY)) {
                continue;
            }
            for (unsigned j = 0; j < (operand.is_memory ? 1 : GPR_COUNT); j++) {
                unsigned turn = listing->samples++;
                Sample sample = {name, size, turn % 16, turn % 17 % 16, operand, 0};
                emit(listing, op, &sample);
                expect(listing, reading.text, &sample);
            }
        }
    }
}

static uint64_t low_bytes(int64_t value, unsigned size)
{
    return size == 8 ? (uint64_t)value : (uint64_t)value & (((uint64_t)1 << 8 * size) - 1);
}

static void emit_scalar(Listing *listing, unsigned op, Sample *sample)
{
    Assembler *assembler = &listing->assembler;
    int32_t immediate = IMMEDIATES[listing->samples % COUNT_OF(IMMEDIATES)];
    unsigned form = SCALAR_ROWS[op].form;
    sample->immediate = low_bytes(immediate, form == X64_FORM_IMMEDIATE ? sample->size : 1);
    if (form == X64_FORM_UNARY) {
        x64_emit_unary(assembler, (X64Op)op, sample->size, sample->operand);
    } else if (form == X64_FORM_IMMEDIATE || form == X64_FORM_COUNTED) {
        x64_emit_immediate(assembler, (X64Op)op, sample->size, sample->operand, immediate);
    } else {
        x64_emit(assembler, (X64Op)op, sample->size, sample->reg, sample->operand);
    }
    if (op == X64_ROUNDSD) {
        x64_emit_byte(assembler, (uint8_t)immediate);
    }
}

static void every_scalar_row_reads_as_it_should(void **state)
{
    Listing listing;
    begin(&listing, *state);
    for (unsigned op = 0; op < COUNT_OF(SCALAR_ROWS); op++) {
        Reading reading = SCALAR_READINGS[op];
        try_row(&listing, op, SCALAR_ROWS[op].name,
                reading.text ? reading : SCALAR_FORMS[SCALAR_ROWS[op].form], emit_scalar);
    }
    compare_with_objdump(&listing);
}

/* objdump puts a comparison's byte into its name, unless it is one that has no meaning. */
static void emit_vector(Listing *listing, unsigned op, Sample *sample)
{
    bool names_register = VECTOR_ROWS[op].form == VEX_FORM_BLEND;
    sample->immediate = names_register ? listing->samples % 19 % 16 : 32 + listing->samples % 223;
    vex_emit(&listing->assembler,
             (VexInstruction){(VexOp)op, sample->size, sample->reg, sample->source, sample->operand,
                              (unsigned)sample->immediate});
}

static void every_vector_row_reads_as_it_should(void **state)
{
    Listing listing;
    begin(&listing, *state);
    for (unsigned op = 0; op < COUNT_OF(VECTOR_ROWS); op++) {
        Reading reading = VECTOR_READINGS[op];
        try_row(&listing, op, VECTOR_ROWS[op].name,
                reading.text ? reading : VECTOR_FORMS[VECTOR_ROWS[op].form], emit_vector);
    }
    compare_with_objdump(&listing);
}

static void comparisons_have_the_right_bytes(void **state)
{
    static const char *const names[] = {[VEX_IF_EQUAL] = "eq",
                                        [VEX_IF_LESS] = "lt",
                                        [VEX_IF_LESS_OR_EQUAL] = "le",
                                        [VEX_IF_UNORDERED] = "unord"};
    Listing listing;
    begin(&listing, *state);
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        vex_emit(&listing.assembler,
                 (VexInstruction){VEX_CMPPD, YMM_BYTES, 1, 2, x64_register(3), i});
        buffer_format(&listing.expected, "vcmp%spd ymm1,ymm2,ymm3\n", names[i]);
    }
    compare_with_objdump(&listing);
}

static void constants_take_their_shortest_forms(void **state)
{
    static const struct {
        uint64_t bits;
        const char *text;
    } constants[] = {
        {0, "mov %Rd,%I"},
        {0x80000000, "mov %Rd,%I"},
        {UINT32_MAX, "mov %Rd,%I"},
        {UINT64_MAX, "mov %Rq,%I"},
        {0xffffffff80000000, "mov %Rq,%I"},
        {0xffffffff7fffffff, "movabs %Rq,%I"},
        {0x100000000, "movabs %Rq,%I"},
        {0x0123456789abcdef, "movabs %Rq,%I"},
    };
    Listing listing;
    begin(&listing, *state);
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++) {
        for (size_t i = 0; i < COUNT_OF(constants); i++) {
            x64_move_constant(&listing.assembler, (Gpr)gpr, constants[i].bits);
            expect(&listing, constants[i].text,
                   &(Sample){.reg = gpr, .immediate = constants[i].bits});
        }
    }
    compare_with_objdump(&listing);
}

static void instructions_outside_the_tables_read_as_they_should(void **state)
{
    Listing listing;
    begin(&listing, *state);
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++) {
        x64_push(&listing.assembler, (Gpr)gpr);
        x64_pop(&listing.assembler, (Gpr)gpr);
        expect(&listing, "push %Rq\npop %Rq", &(Sample){.reg = gpr});
    }
    x64_extend_sign(&listing.assembler);
    vex_zero_upper(&listing.assembler);
    x64_return(&listing.assembler);
    buffer_add(&listing.expected, "cqo\nvzeroupper\nret\n");
    compare_with_objdump(&listing);
}

static void jumps_reach_their_targets(void **state)
{
    static const char *const names[] = {
        [IF_OVERFLOW] = "jo",   [IF_NO_OVERFLOW] = "jno", [IF_BELOW] = "jb",
        [IF_NOT_BELOW] = "jae", [IF_EQUAL] = "je",        [IF_NOT_EQUAL] = "jne",
        [IF_NOT_ABOVE] = "jbe", [IF_ABOVE] = "ja",        [IF_SIGN] = "js",
        [IF_NO_SIGN] = "jns",   [IF_UNORDERED] = "jp",    [IF_ORDERED] = "jnp",
        [IF_LESS] = "jl",       [IF_NOT_LESS] = "jge",    [IF_NOT_GREATER] = "jle",
        [IF_GREATER] = "jg",    [ALWAYS] = "jmp"};
    const uintptr_t origin = 0x7f0000001000; /* objdump counts from zero instead. */
    Listing listing;
    begin(&listing, *state);
    Assembler *assembler = &listing.assembler;
    assembler->origin = origin;
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        x64_jump(assembler, (Condition)i, origin);
        x64_jump(assembler, (Condition)i, origin + INT32_MAX);
        X64Jump ahead = x64_jump_ahead(assembler, (Condition)i);
        x64_call(assembler, origin + i);
        assert_int_equal(assembler->code.length - ahead, X64_CALL_BYTES);
        x64_land(assembler, ahead);
        X64Jump patched = x64_jump_ahead(assembler, (Condition)i);
        uint8_t *code = (uint8_t *)assembler->code.bytes;
        x64_patch_jump(code + patched, (uintptr_t)code + 3);
        buffer_format(&listing.expected, "%s 0x0\n%s 0x7fffffff\n%s 0x%x\ncall 0x%x\n%s 0x3\n",
                      names[i], names[i], names[i], ahead + X64_CALL_BYTES, i, names[i]);
    }
    compare_with_objdump(&listing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_scalar_row_reads_as_it_should),
        FIXTURE_TEST(every_vector_row_reads_as_it_should),
        FIXTURE_TEST(comparisons_have_the_right_bytes),
        FIXTURE_TEST(constants_take_their_shortest_forms),
        FIXTURE_TEST(instructions_outside_the_tables_read_as_they_should),
        FIXTURE_TEST(jumps_reach_their_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
