/* Runs a program's steps over one block, skipping the branches that have no lanes. */
#include "kernel/program.h"

void program_fill_lanes(void *lanes, LaneType type, Value value)
{
    if (type == LANE_MASK) {
        mask_fill(lanes, value.integer != 0);
        return;
    }
    for (size_t i = 0; i < LANE_GROUP; i++) {
        ((Value *)lanes)[i] = value;
    }
}

bool program_set_input(Program *program, uint32_t input, Value value)
{
    ASSERT(input < program->input_count);
    const KernelInput *target = &program->inputs[input];
    int64_t bits = target->type == LANE_MASK ? -value.integer : value.integer;
    if (!target->lanes || ((const Value *)target->lanes)->integer == bits) {
        return false;
    }
    program_fill_lanes(target->lanes, target->type, value);
    return true;
}

static void run_step(const Program *program, const Step *step, uint32_t count)
{
    if (!step->loop(&step->call, count)) {
        if (step->overflowed) {
            mask_fill(step->overflowed, false);
        }
        return;
    }
    LoopCall again = step->call;
    again.out = program->spare;
    step->plain(&again, count);
    if (step->epilogue == EPILOGUE_NARROW) {
        program->loops->narrow_carefully(program->spare, step->call.out, step->overflowed, count);
    } else {
        program->loops->make_canonical(program->spare, step->call.out, count);
    }
}

void program_run_prologue(Program *program)
{
    mask_fill(&program->branches.items[0].lanes, true);
    for (uint32_t i = 0; i < program->prologue.count; i++) {
        const Step *step = &program->prologue.items[i];
        run_step(program, step, LANE_GROUP);
        /* A mask has no stride to set to zero, so its one answer is spread over the block. */
        Mask *mask = step->makes_mask ? step->call.out : step->overflowed;
        if (mask) {
            mask_fill(mask, mask->words[0] & 1);
        }
    }
}

static bool branch_has_lanes(Program *program, uint32_t index)
{
    Branch *branch = &program->branches.items[index];
    if (branch->evaluated_for == program->blocks_run) {
        return branch->has_lanes;
    }
    uint64_t any = 0;
    if (branch_has_lanes(program, branch->parent)) {
        const Mask *outer = &program->branches.items[branch->parent].lanes;
        uint64_t flip = branch->holds ? 0 : ~(uint64_t)0;
        for (size_t i = 0; i < MASK_WORDS; i++) {
            any |= branch->lanes.words[i] = outer->words[i] & (branch->mask->words[i] ^ flip);
        }
    }
    branch->evaluated_for = program->blocks_run;
    branch->has_lanes = any != 0;
    return branch->has_lanes;
}

void program_run(Program *program, const Mask *lanes, uint32_t count)
{
    Branch *whole = &program->branches.items[0];
    whole->lanes = *lanes;
    whole->has_lanes = true;
    whole->evaluated_for = ++program->blocks_run;
    count = (count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP;
    for (uint32_t i = 0; i < program->steps.count; i++) {
        const Step *step = &program->steps.items[i];
        if (step->branch == 0 || branch_has_lanes(program, step->branch)) {
            run_step(program, step, count);
        }
    }
}
