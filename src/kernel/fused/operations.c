#include "kernel/fused/operations.h"

#include "kernel/functions.h"

#include <math.h>

#define SIGN_BIT ((uint64_t)1 << 63)
#define F32_NANS 0x7fc000007fc00000U

/* The least magnitude that rounds to an f32's infinity. */
#define F32_OVERFLOW 0x1.ffffffp127

static uint64_t bits_of(double real)
{
    return (uint64_t)(Value){.real = real}.integer;
}

static VectorId unary(Code *code, VexOp op, VectorId a)
{
    return code_vex(code, op, a, NO_VECTOR, 0);
}

static VectorId binary(Code *code, VexOp op, VectorId a, VectorId b)
{
    return code_vex(code, op, a, b, 0);
}

static VectorId with_bits(Code *code, VexOp op, VectorId a, uint64_t bits)
{
    return binary(code, op, a, code_constant(code, bits));
}

static VectorId on_low_half(Code *code, VectorId made)
{
    code_at(code, made)->size = XMM_BYTES;
    return made;
}

static VectorId blend(Code *code, VexOp op, VectorId mask, VectorId then, VectorId otherwise)
{
    return code_add(code, (Instruction){.kind = INSTRUCTION_VEX,
                                        .op = op,
                                        .in = {otherwise, then, mask},
                                        .size = op == VEX_BLENDVPS ? XMM_BYTES : YMM_BYTES});
}

/* The low four bytes of each lane. */
static VectorId pack(Code *code, VectorId wide)
{
    return binary(code, VEX_PERMD, code_pattern(code, 0x200000000, 0x600000004), wide);
}

Forms operation_forms(Code *code, LaneType type, VectorId own)
{
    switch (type) {
    case LANE_F32:
        return (Forms){unary(code, VEX_CVTPS2PD, own), own};
    case LANE_I32:
        return (Forms){unary(code, VEX_PMOVSXDQ, own), own};
    case LANE_U8:
        return (Forms){unary(code, VEX_PMOVSXBQ, own), own};
    case LANE_MASK:
        return (Forms){own, pack(code, own)};
    default:
        return (Forms){own, own};
    }
}

VectorId operation_canonical(Code *code, LaneType type, VectorId reals)
{
    if (type == LANE_F32) {
        VectorId is_nan =
            on_low_half(code, code_vex(code, VEX_CMPPS, reals, reals, VEX_IF_UNORDERED));
        return blend(code, VEX_BLENDVPS, is_nan, code_constant(code, F32_NANS), reals);
    }
    VectorId is_nan = code_vex(code, VEX_CMPPD, reals, reals, VEX_IF_UNORDERED);
    return blend(code, VEX_BLENDVPD, is_nan, code_constant(code, bits_of(NAN)), reals);
}

/* A sum is finite only if its terms are. That less itself is +0, and anything else gives NaN. */
VectorId operation_doubts(Code *code, LaneType type, const VectorId *reals, uint32_t count)
{
    ASSERT(count > 0);
    VectorId sum = reals[0];
    for (uint32_t i = 1; i < count; i++) {
        sum = type == LANE_F32 ? on_low_half(code, binary(code, VEX_ADDPS, sum, reals[i]))
                               : binary(code, VEX_ADDPD, sum, reals[i]);
    }
    return type == LANE_F32 ? on_low_half(code, binary(code, VEX_SUBPS, sum, sum))
                            : binary(code, VEX_SUBPD, sum, sum);
}

/* Magnitudes are in the order of their bits. Doubling drops the sign, and the offset wraps infinity
 * and NaN round to the least integers, which leaves those that overflow as the greatest. */
VectorId operation_overflows(Code *code, VectorId reals)
{
    uint64_t offset = SIGN_BIT - 2 * bits_of(INFINITY);
    VectorId ranked = with_bits(code, VEX_PADDQ, binary(code, VEX_PADDQ, reals, reals), offset);
    return with_bits(code, VEX_PCMPGTQ, ranked, 2 * bits_of(F32_OVERFLOW) + offset - 1);
}

/* Long multiplication, on halves of 32 bits. */
static VectorId multiply(Code *code, VectorId a, VectorId b)
{
    VectorId high_by_low = binary(code, VEX_PMULUDQ, with_bits(code, VEX_PSRLVQ, a, 32), b);
    VectorId low_by_high = binary(code, VEX_PMULUDQ, a, with_bits(code, VEX_PSRLVQ, b, 32));
    VectorId high =
        with_bits(code, VEX_PSLLVQ, binary(code, VEX_PADDQ, high_by_low, low_by_high), 32);
    return binary(code, VEX_PADDQ, high, binary(code, VEX_PMULUDQ, a, b));
}

/* A count that is negative or too large gives zero, so at most one way gives anything new. */
static VectorId shift_left(Code *code, VectorId a, VectorId count)
{
    VectorId opposite = binary(code, VEX_PSUBQ, code_constant(code, 0), count);
    VectorId right = binary(code, VEX_PSRLVQ, a, opposite);
    return binary(code, VEX_ORPD, binary(code, VEX_PSLLVQ, a, count), right);
}

/* Each half becomes the low bits of a double with a known exponent, the upper one biased to be
 * positive. Taking the known parts away is exact, so only the last addition rounds. */
static VectorId integer_to_real(Code *code, VectorId integer)
{
    VectorId low = with_bits(code, VEX_ANDPD, integer, UINT32_MAX);
    low = with_bits(code, VEX_ORPD, low, bits_of(0x1p52));
    VectorId high = with_bits(code, VEX_PSRLVQ, integer, 32);
    high = with_bits(code, VEX_XORPD, high, bits_of(0x1p84 + 0x1p63));
    high = with_bits(code, VEX_SUBPD, high, bits_of(0x1p84 + 0x1p63 + 0x1p52));
    return binary(code, VEX_ADDPD, high, low);
}

/* The reverse, for a whole number: adding a large constant leaves a half in the low bits. */
static VectorId real_to_integer(Code *code, VectorId real)
{
    VectorId high = with_bits(code, VEX_MULPD, real, bits_of(0x1p-32));
    high = code_vex(code, VEX_ROUNDPD, high, NO_VECTOR, VEX_ROUND_DOWN);
    VectorId low = binary(code, VEX_SUBPD, real, with_bits(code, VEX_MULPD, high, bits_of(0x1p32)));
    low = with_bits(code, VEX_ADDPD, low, bits_of(0x1p52));
    low = with_bits(code, VEX_ANDPD, low, UINT32_MAX);
    high = with_bits(code, VEX_ADDPD, high, bits_of(0x1.8p52));
    return binary(code, VEX_ORPD, with_bits(code, VEX_PSLLVQ, high, 32), low);
}

static VectorId to_bool(Code *code, VectorId packed_mask)
{
    VectorId bytes = on_low_half(code, with_bits(code, VEX_PSHUFB, packed_mask, 0x0c080400));
    return on_low_half(code, with_bits(code, VEX_ANDPD, bytes, 0x01010101));
}

/* Those that are one instruction on their operands' wide forms. The rest are left as MOVUPS. */
static const struct {
    VexOp op;
    unsigned byte;
} DIRECT[OP_SELECT + 1] = {
    [OP_ADD] = {VEX_ADDPD, 0},
    [OP_SUB] = {VEX_SUBPD, 0},
    [OP_MUL] = {VEX_MULPD, 0},
    [OP_DIV] = {VEX_DIVPD, 0},
    [OP_SQRT] = {VEX_SQRTPD, 0},
    [OP_FLOOR] = {VEX_ROUNDPD, VEX_ROUND_DOWN},
    [OP_CEIL] = {VEX_ROUNDPD, VEX_ROUND_UP},
    [OP_NARROW] = {VEX_CVTPD2PS, 0},
    [OP_LESS] = {VEX_CMPPD, VEX_IF_LESS},
    [OP_LESS_OR_EQUAL] = {VEX_CMPPD, VEX_IF_LESS_OR_EQUAL},
    [OP_EQUAL] = {VEX_CMPPD, VEX_IF_EQUAL},
    [OP_INT_ADD] = {VEX_PADDQ, 0},
    [OP_INT_SUB] = {VEX_PSUBQ, 0},
    [OP_INT_AND] = {VEX_ANDPD, 0},
    [OP_INT_OR] = {VEX_ORPD, 0},
    [OP_INT_XOR] = {VEX_XORPD, 0},
    [OP_INT_EQUAL] = {VEX_PCMPEQQ, 0},
    [OP_AND] = {VEX_ANDPD, 0},
    [OP_OR] = {VEX_ORPD, 0},
};

VectorId operation_lower(Code *code, const Graph *graph, const Forms *forms, const GraphNode *node)
{
    const GraphNode *first = graph_node(graph, node->in[0]);
    Forms a = forms[node->in[0]];
    Forms b = forms[node->in[1]];
    Forms c = forms[node->in[2]];
    switch (node->op) {
    case OP_WIDEN:
    case OP_FROM_I32:
    case OP_CANONICAL: /* It is only ever stored, and that is where it is seen to. */
        return a.wide;
    case OP_COPY:
        return a.packed;
    case OP_NEGATE:
        return with_bits(code, VEX_XORPD, a.wide, SIGN_BIT);
    case OP_ABS:
        return with_bits(code, VEX_ANDPD, a.wide, ~SIGN_BIT);
    case OP_OVERFLOWED:
        return operation_overflows(code, forms[first->in[0]].wide);
    case OP_INT_MUL:
        return multiply(code, a.wide, b.wide);
    case OP_INT_FUNCTION:
        ASSERT(node->argument == INT_SHIFT_LEFT);
        return shift_left(code, a.wide, b.wide);
    case OP_INT_LESS:
        return binary(code, VEX_PCMPGTQ, b.wide, a.wide);
    case OP_INT_TO_REAL:
        if (first->op == OP_FROM_I32) {
            return unary(code, VEX_CVTDQ2PD, forms[first->in[0]].packed);
        }
        return integer_to_real(code, a.wide);
    case OP_REAL_TO_INT:
        return real_to_integer(code, a.wide);
    case OP_TO_I32:
        return pack(code, a.wide);
    case OP_FROM_BOOL:
        return with_bits(code, VEX_PCMPGTQ, a.wide, 0);
    case OP_TO_BOOL:
        return to_bool(code, a.packed);
    case OP_AND_NOT:
        return binary(code, VEX_ANDNPD, b.wide, a.wide);
    case OP_SELECT:
        if (node->type == LANE_F32) {
            return blend(code, VEX_BLENDVPS, a.packed, b.packed, c.packed);
        }
        return blend(code, VEX_BLENDVPD, a.wide, b.wide, c.wide);
    default:
        ASSERT(DIRECT[node->op].op != VEX_MOVUPS);
        return code_vex(code, DIRECT[node->op].op, a.wide, b.wide, DIRECT[node->op].byte);
    }
}

static void call_on_reals(LoopFrame *frame, unsigned function, unsigned lanes)
{
    Value *a = frame->operands[0].lanes;
    const Value *b = frame->operands[1].lanes;
    for (; lanes != 0; lanes &= lanes - 1) {
        uint32_t i = ctz64(lanes);
        a[i].real = function_of_reals((RealFunction)function, a[i].real, b[i].real);
    }
}

static void call_on_integers(LoopFrame *frame, unsigned function, unsigned lanes)
{
    Value *a = frame->operands[0].lanes;
    const Value *b = frame->operands[1].lanes;
    for (; lanes != 0; lanes &= lanes - 1) {
        uint32_t i = ctz64(lanes);
        a[i].integer = function_of_integers((IntFunction)function, a[i].integer, b[i].integer);
    }
}

LaneFunction operation_lane_function(const GraphNode *node)
{
    if (node->op == OP_FUNCTION) {
        return call_on_reals;
    }
    return node->op == OP_INT_FUNCTION && node->argument != INT_SHIFT_LEFT ? call_on_integers
                                                                           : NULL;
}
