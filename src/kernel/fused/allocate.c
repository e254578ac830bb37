/* Linear scan. A vector has one place for all of its life, a register or the frame, so skipping
 * instructions leaves nothing to be put right afterwards. */
#include "kernel/fused/code.h"

static void note_reader(Code *code, VectorId id, VectorId reader, bool is_in_loop)
{
    Instruction *read = code_at(code, id);
    if (id == NO_VECTOR) {
        return;
    }
    read->readers++;
    if (is_in_loop && reader > read->last_reader) {
        read->last_reader = reader;
    }
    read->quick_readers += is_in_loop && reader < code->quick.end;
}

static void note_results(Code *code, const Results *results)
{
    note_reader(code, results->stop, results->end, true);
    for (uint32_t i = 0; i < code->kernel->fields.count; i++) {
        note_reader(code, results->stored[i], results->end, true);
    }
}

static void find_readers(Code *code)
{
    note_results(code, &code->quick);
    note_results(code, &code->careful);
    for (VectorId id = code->careful.end - 1; id > NO_VECTOR; id--) {
        const Instruction *instruction = code_at(code, id);
        for (size_t i = 0; code_is_needed(instruction) && i < COUNT_OF(instruction->in); i++) {
            note_reader(code, instruction->in[i], id, !instruction->is_uniform);
        }
    }
}

/* The lowest that is free by then, or else the one that will be held longest. */
static unsigned choose_register(const Code *code, const VectorId *owners, VectorId id)
{
    unsigned longest = 0;
    for (unsigned reg = 0; reg < ALLOCATED_REGISTERS; reg++) {
        VectorId held_until = code_at(code, owners[reg])->last_reader;
        if (held_until <= id) {
            return reg;
        }
        if (held_until > code_at(code, owners[longest])->last_reader) {
            longest = reg;
        }
    }
    return longest;
}

static void take_register(Code *code, VectorId *owners, VectorId id)
{
    unsigned reg = choose_register(code, owners, id);
    Instruction *owner = code_at(code, owners[reg]);
    Instruction *instruction = code_at(code, id);
    if (owner->last_reader > id) {
        if (owner->last_reader <= instruction->last_reader) {
            return;
        }
        owner->reg = NO_REGISTER;
    }
    instruction->reg = (uint8_t)reg;
    owners[reg] = id;
}

static uint16_t live_across(const Code *code, const VectorId *owners, VectorId id)
{
    unsigned live = 0;
    for (unsigned reg = 0; reg < ALLOCATED_REGISTERS; reg++) {
        if (code_at(code, owners[reg])->last_reader > id) {
            live |= 1U << reg;
        }
    }
    return (uint16_t)live;
}

/* Of the uniforms that the loop reads and that have no register. NULL if there is none. */
static Instruction *most_read_uniform(const Code *code)
{
    Instruction *best = NULL;
    for (VectorId id = 1; id < code->instructions.count; id++) {
        Instruction *other = code_at(code, id);
        if (other->is_uniform && other->quick_readers > 0 && other->reg == NO_REGISTER &&
            (!best || other->quick_readers > best->quick_readers)) {
            best = other;
        }
    }
    return best;
}

static void give_spare_registers(const Code *code, const VectorId *owners)
{
    for (unsigned reg = 0; reg < ALLOCATED_REGISTERS; reg++) {
        Instruction *uniform = owners[reg] == NO_VECTOR ? most_read_uniform(code) : NULL;
        if (uniform) {
            uniform->reg = (uint8_t)reg;
        }
    }
}

void code_allocate(Code *code)
{
    VectorId owners[ALLOCATED_REGISTERS] = {NO_VECTOR};
    bool loop_calls = false;
    find_readers(code);
    for (VectorId id = 1; id < code->instructions.count; id++) {
        Instruction *instruction = code_at(code, id);
        instruction->reg = NO_REGISTER;
        if (instruction->readers == 0 || instruction->is_uniform) {
            continue;
        }
        if (instruction->kind == INSTRUCTION_CALL) {
            instruction->live_registers = live_across(code, owners, id);
            loop_calls = true;
        }
        take_register(code, owners, id);
    }
    for (VectorId id = 1; id < code->instructions.count; id++) {
        Instruction *instruction = code_at(code, id);
        if (instruction->readers > 0 && instruction->reg == NO_REGISTER) {
            instruction->frame_at = code_reserve(code, sizeof(Vector));
        }
    }
    /* A call would destroy them. */
    if (!loop_calls) {
        give_spare_registers(code, owners);
    }
}
