/* Runs a program's steps over one block, skipping the branches that have no lanes. */
#include "kernel/blocks/program.h"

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

static void run_step(const Program *program, const ProgramStep *step, uint32_t count)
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
        loops_narrow_carefully(program->spare, step->call.out, step->overflowed, count);
    } else {
        loops_make_canonical(program->spare, step->call.out, count);
    }
}

void program_run_prologue(Program *program)
{
    for (uint32_t i = 0; i < program->inputs.count; i++) {
        const InputUse *use = &program->inputs.items[i];
        program_fill_lanes(use->lanes, use->type, use->input->value);
    }
    mask_fill(&program->branches[0].lanes, true);
    for (uint32_t i = 0; i < program->prologue.count; i++) {
        const ProgramStep *step = &program->prologue.items[i];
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
    BranchLanes *branch = &program->branches[index];
    if (branch->evaluated_for == program->blocks_run) {
        return branch->has_lanes;
    }
    uint64_t any = 0;
    if (branch_has_lanes(program, branch->parent)) {
        const Mask *outer = &program->branches[branch->parent].lanes;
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
    BranchLanes *whole = &program->branches[0];
    whole->lanes = *lanes;
    whole->has_lanes = true;
    whole->evaluated_for = ++program->blocks_run;
    count = (count + LANE_GROUP - 1) / LANE_GROUP * LANE_GROUP;
    for (uint32_t i = 0; i < program->steps.count; i++) {
        const ProgramStep *step = &program->steps.items[i];
        if (step->branch == 0 || branch_has_lanes(program, step->branch)) {
            run_step(program, step, count);
        }
    }
}
