/* Encodes the vector instructions of AVX and AVX2, which have a VEX prefix. As for encoder.h, a
 * test holds each row of the table to a disassembler. */
#ifndef X64_VEX_H
#define X64_VEX_H

#include "x64/encoder.h"

enum {
    XMM_BYTES = 16,
    YMM_BYTES = 32,
};

/* The operands, in the order of Intel's manuals. BYTE is the immediate. */
typedef enum VexForm {
    VEX_FORM_LOAD,        /* register, operand */
    VEX_FORM_LOAD_BYTE,   /* register, operand, byte */
    VEX_FORM_STORE,       /* operand, register */
    VEX_FORM_STORE_BYTE,  /* operand, register, byte */
    VEX_FORM_BINARY,      /* register, source, operand */
    VEX_FORM_BINARY_BYTE, /* register, source, operand, byte */
    VEX_FORM_BLEND,       /* register, source, operand, and the register that the byte names */
} VexForm;

/* Name, form, prefix, opcode with its escape bytes, and the W bit. */
#define VEX_INSTRUCTIONS(ROW)                                                                      \
    ROW(MOVUPS, LOAD, 0, 0x0f10, 0)                                                                \
    ROW(MOVUPS_TO, STORE, 0, 0x0f11, 0)                                                            \
    ROW(MOVD, LOAD, 0x66, 0x0f6e, 0)                                                               \
    ROW(MOVD_TO, STORE, 0x66, 0x0f7e, 0)                                                           \
    ROW(MOVQ, LOAD, 0x66, 0x0f6e, 1)                                                               \
    ROW(MOVQ_TO, STORE, 0x66, 0x0f7e, 1)                                                           \
    ROW(MOVMSKPD, LOAD, 0x66, 0x0f50, 0)                                                           \
    ROW(BROADCASTSD, LOAD, 0x66, 0x0f3819, 0)                                                      \
    ROW(PINSRB, BINARY_BYTE, 0x66, 0x0f3a20, 0)                                                    \
    ROW(PINSRD, BINARY_BYTE, 0x66, 0x0f3a22, 0)                                                    \
    ROW(PINSRQ, BINARY_BYTE, 0x66, 0x0f3a22, 1)                                                    \
    ROW(PEXTRB, STORE_BYTE, 0x66, 0x0f3a14, 0)                                                     \
    ROW(PEXTRD, STORE_BYTE, 0x66, 0x0f3a16, 0)                                                     \
    ROW(PEXTRQ, STORE_BYTE, 0x66, 0x0f3a16, 1)                                                     \
    ROW(INSERTF128, BINARY_BYTE, 0x66, 0x0f3a18, 0)                                                \
    ROW(EXTRACTF128, STORE_BYTE, 0x66, 0x0f3a19, 0)                                                \
    ROW(PERMD, BINARY, 0x66, 0x0f3836, 0)                                                          \
    ROW(PSHUFB, BINARY, 0x66, 0x0f3800, 0)                                                         \
    ROW(BLENDVPS, BLEND, 0x66, 0x0f3a4a, 0)                                                        \
    ROW(BLENDVPD, BLEND, 0x66, 0x0f3a4b, 0)                                                        \
    ROW(ANDPD, BINARY, 0x66, 0x0f54, 0)                                                            \
    ROW(ANDNPD, BINARY, 0x66, 0x0f55, 0)                                                           \
    ROW(ORPD, BINARY, 0x66, 0x0f56, 0)                                                             \
    ROW(XORPD, BINARY, 0x66, 0x0f57, 0)                                                            \
    ROW(PTEST, LOAD, 0x66, 0x0f3817, 0)                                                            \
    ROW(ADDPS, BINARY, 0, 0x0f58, 0)                                                               \
    ROW(SUBPS, BINARY, 0, 0x0f5c, 0)                                                               \
    ROW(ADDPD, BINARY, 0x66, 0x0f58, 0)                                                            \
    ROW(MULPD, BINARY, 0x66, 0x0f59, 0)                                                            \
    ROW(SUBPD, BINARY, 0x66, 0x0f5c, 0)                                                            \
    ROW(DIVPD, BINARY, 0x66, 0x0f5e, 0)                                                            \
    ROW(SQRTPD, LOAD, 0x66, 0x0f51, 0)                                                             \
    ROW(ROUNDPD, LOAD_BYTE, 0x66, 0x0f3a09, 0)                                                     \
    ROW(CMPPS, BINARY_BYTE, 0, 0x0fc2, 0)                                                          \
    ROW(CMPPD, BINARY_BYTE, 0x66, 0x0fc2, 0)                                                       \
    ROW(CVTPS2PD, LOAD, 0, 0x0f5a, 0)                                                              \
    ROW(CVTPD2PS, LOAD, 0x66, 0x0f5a, 0)                                                           \
    ROW(CVTDQ2PD, LOAD, 0xf3, 0x0fe6, 0)                                                           \
    ROW(PMOVSXBQ, LOAD, 0x66, 0x0f3822, 0)                                                         \
    ROW(PMOVSXDQ, LOAD, 0x66, 0x0f3825, 0)                                                         \
    ROW(PADDQ, BINARY, 0x66, 0x0fd4, 0)                                                            \
    ROW(PSUBQ, BINARY, 0x66, 0x0ffb, 0)                                                            \
    ROW(PMULUDQ, BINARY, 0x66, 0x0ff4, 0)                                                          \
    ROW(PSLLVQ, BINARY, 0x66, 0x0f3847, 1)                                                         \
    ROW(PSRLVQ, BINARY, 0x66, 0x0f3845, 1)                                                         \
    ROW(PCMPEQQ, BINARY, 0x66, 0x0f3829, 0)                                                        \
    ROW(PCMPGTQ, BINARY, 0x66, 0x0f3837, 0)

typedef enum VexOp {
#define VEX_NAME(name, form, prefix, opcode, is_wide) VEX_##name,
    VEX_INSTRUCTIONS(VEX_NAME)
#undef VEX_NAME
} VexOp;

/* The bytes of CMPPS and CMPPD, and of ROUNDPD. */
enum {
    VEX_IF_EQUAL = 0,
    VEX_IF_LESS = 1,
    VEX_IF_LESS_OR_EQUAL = 2,
    VEX_IF_UNORDERED = 3,
    VEX_ROUND_DOWN = 9,
    VEX_ROUND_UP = 10,
};

/* What its form lacks is ignored. */
typedef struct VexInstruction {
    VexOp op;
    unsigned size; /* Of the widest vector involved: XMM_BYTES or YMM_BYTES. */
    unsigned reg;
    unsigned source;
    X64Operand operand;
    unsigned byte;
} VexInstruction;

/* Whether this processor has AVX2. */
bool vex_is_supported(void);

VexForm vex_form(VexOp op);
void vex_emit(Assembler *assembler, VexInstruction instruction);

/* Must come before any code that may use SSE, which is slow while the upper halves are in use. */
void vex_zero_upper(Assembler *assembler);

#endif
