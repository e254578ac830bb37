#include "script/compiler/native/x64/control.h"

#include "script/compiler/native/x64/locals.h"

enum {
    /* Past this many, each new version of a join is more general than all before it. */
    MOST_SPECIAL_VERSIONS = 5,
    /* Once a function has been compiled this many times over, its new versions know nothing. */
    MOST_COPIES = 4,
    SPARE_INSTRUCTIONS = 3000,
};

/* A back edge takes only a version that was made for one. So a loop's first turn is a copy, and
 * the rest run with its checks done and its values in registers. */
static const Version *best_version(const Version *list, const Context *context, bool is_back_edge)
{
    const Version *best = NULL;
    for (const Version *version = list; version; version = version->next) {
        if ((version->is_looping || !is_back_edge) && context_implies(context, version->context) &&
            (!best || context_weight(version->context) > context_weight(best->context))) {
            best = version;
        }
    }
    return best;
}

static void generalise(Context *context, uint32_t pc, bool is_looping)
{
    const Frame *frame = context->frame;
    const RegisterSet *assigned = frame->function->points[pc].assigned_in_loop;
    for (uint32_t slot = frame_base(frame); assigned && slot < context->count; slot++) {
        if (liveness_has(assigned, slot - frame_base(frame))) {
            context_forget_constant(&context->locals[slot]);
        }
    }
    if (frame->lowered >
        MOST_COPIES * (uint32_t)frame->function->proto->code_count + SPARE_INSTRUCTIONS) {
        context_meet(context, &(Context){0});
    }
    uint32_t count = 0;
    for (const Version *version = frame->versions[pc]; version; version = version->next) {
        count += version->is_looping == is_looping;
    }
    for (const Version *version = frame->versions[pc]; version; version = version->next) {
        if (version->is_looping == is_looping &&
            (count >= MOST_SPECIAL_VERSIONS || context_same_types(context, version->context))) {
            context_meet(context, version->context);
        }
    }
}

static void start_version(Codegen *gen, bool is_looping)
{
    Arena *arena = &gen->native->arena;
    Context general = {.locals = gen->spare_locals};
    context_copy(&general, &gen->context);
    generalise(&general, gen->pc, is_looping);
    locals_conform(gen, &general);
    Version **list = &general.frame->versions[gen->pc];
    Version *version = ARENA_NEW(arena, Version, 1);
    *version =
        (Version){context_keep(arena, &general), x64_here(gen->assembler), is_looping, *list};
    *list = version;
    gen->snapshot = version->context;
    gen->needs_code = true;
    context_truncate(&general, 0);
}

void control_arrive(Codegen *gen, uint32_t pc, bool is_back_edge)
{
    const Frame *frame = gen->context.frame;
    gen->pc = pc;
    gen->attempt = (Attempt){0};
    locals_prune(gen, pc);
    if (is_back_edge) {
        codegen_check_interrupt(gen);
    } else if (!frame->function->points[pc].is_join || gen->context.top != TOP_UNUSED) {
        return;
    }
    const Version *version = best_version(frame->versions[pc], &gen->context, is_back_edge);
    if (!version) {
        start_version(gen, is_back_edge);
        return;
    }
    locals_conform(gen, version->context);
    if (gen->assembler->code.length == 0 && !gen->needs_code) {
        gen->shortcut = version->code;
    } else {
        x64_jump(gen->assembler, ALWAYS, version->code);
    }
    gen->is_open = false;
}

void control_go_to(Codegen *gen, uint32_t pc)
{
    /* Each further way of doing an instruction would otherwise copy all that follows it. */
    if (gen->attempt.guesses > 0 || gen->attempt.tier > TIER_INLINE) {
        gen->context.frame->function->points[pc].is_join = true;
    }
    control_arrive(gen, pc, liveness_is_back_edge(codegen_proto(gen), gen->pc, pc));
}

void control_next(Codegen *gen)
{
    control_go_to(gen, liveness_next(&gen->in, gen->pc));
}

void control_exit_to(Codegen *gen, Condition condition, uint32_t pc)
{
    bool is_back_edge = liveness_is_back_edge(codegen_proto(gen), gen->pc, pc);
    codegen_exit(gen, condition, (Exit){.kind = is_back_edge ? EXIT_BACK_EDGE : EXIT_BRANCH, pc});
}

void control_branch(Codegen *gen, Condition condition, uint32_t if_true, uint32_t if_false,
                    Outcome expected)
{
    if (expected == OUTCOME_TRUE) {
        control_exit_to(gen, x64_opposite(condition), if_false);
        control_go_to(gen, if_true);
        return;
    }
    control_exit_to(gen, condition, if_true);
    if (expected == OUTCOME_FALSE) {
        control_go_to(gen, if_false);
    } else {
        control_exit_to(gen, ALWAYS, if_false);
    }
}
