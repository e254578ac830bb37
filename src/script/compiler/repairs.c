#include "script/compiler/repairs.h"

static void set_bits(Instruction *in, uint32_t bits)
{
    uint32_t line = in->line;
    *in = bytecode_decode(bits);
    in->line = line;
}

/* In `t[a < b]`, where `t` is an upvalue, the table is fetched only if the comparison is false:
 *
 *     JMP +2, GETUPVAL, LFALSESKIP, LOADTRUE
 *
 * The fetch belongs after the two paths have joined. */
static bool repair_index_by_comparison(Instruction *code, uint32_t left)
{
    if (left < 4 || code[0].opcode != BC_JMP || code[0].jump != 2 ||
        code[1].opcode != BC_GETUPVAL || code[2].opcode != BC_LFALSESKIP) {
        return false;
    }
    Instruction fetch = code[1];
    set_bits(&code[0], code[0].bits - (1U << BYTECODE_A_SHIFT));
    code[1] = code[2];
    code[2] = code[3];
    code[3] = fetch;
    return true;
}

/* If a `break` leaves the scope of a variable that is captured or to be closed, the CLOSE that ends
 * a generic `for` starts above the loop's own registers. Its closing value stays pending, in a
 * register that is then used for something else. */
static bool repair_end_of_loop(Instruction *code, uint32_t left)
{
    if (left < 2 || code[0].opcode != BC_TFORLOOP || code[1].opcode != BC_CLOSE ||
        code[1].a <= code[0].a) {
        return false;
    }
    set_bits(&code[1], BC_CLOSE | code[0].a << BYTECODE_A_SHIFT);
    return true;
}

uint32_t repairs_apply(Instruction *code, uint32_t count)
{
    uint32_t repair_count = 0;
    for (uint32_t pc = 0; pc < count; pc++) {
        repair_count += repair_index_by_comparison(&code[pc], count - pc);
        repair_count += repair_end_of_loop(&code[pc], count - pc);
    }
    return repair_count;
}
