#include "kernel/fused/code.h"

VectorId code_add(Code *code, Instruction instruction)
{
    instruction.is_uniform =
        instruction.kind == INSTRUCTION_CONSTANT || instruction.kind == INSTRUCTION_INPUT ||
        instruction.kind == INSTRUCTION_VEX || instruction.kind == INSTRUCTION_CALL;
    for (size_t i = 0; i < COUNT_OF(instruction.in) && instruction.in[i] != NO_VECTOR; i++) {
        instruction.is_uniform &= code_at(code, instruction.in[i])->is_uniform;
    }
    ARENA_PUSH(code->arena, code->instructions, instruction);
    return code->instructions.count - 1;
}

VectorId code_pattern(Code *code, uint64_t even, uint64_t odd)
{
    for (uint32_t i = 0; i < code->constants.count; i++) {
        const Instruction *known = code_at(code, code->constants.items[i]);
        if (known->bits[0] == even && known->bits[1] == odd) {
            return code->constants.items[i];
        }
    }
    VectorId id = code_add(code, (Instruction){.kind = INSTRUCTION_CONSTANT, .bits = {even, odd}});
    ARENA_PUSH(code->arena, code->constants, id);
    return id;
}

VectorId code_constant(Code *code, uint64_t bits)
{
    return code_pattern(code, bits, bits);
}

VectorId code_vex(Code *code, VexOp op, VectorId a, VectorId b, unsigned byte)
{
    ASSERT(a != NO_VECTOR && (b != NO_VECTOR) == (vex_form(op) >= VEX_FORM_BINARY));
    return code_add(code, (Instruction){.kind = INSTRUCTION_VEX,
                                        .op = op,
                                        .in = {a, b},
                                        .size = YMM_BYTES,
                                        .byte = (uint8_t)byte});
}

VectorId code_union(Code *code, VectorId a, VectorId b)
{
    if (a == NO_VECTOR || b == NO_VECTOR) {
        return a == NO_VECTOR ? b : a;
    }
    return code_vex(code, VEX_ORPD, a, b, 0);
}

uint32_t code_reserve(Code *code, size_t size)
{
    uint32_t offset = code->frame_size;
    code->frame_size += (uint32_t)((size + sizeof(Vector) - 1) / sizeof(Vector) * sizeof(Vector));
    return offset;
}
