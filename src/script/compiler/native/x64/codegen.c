#include "script/compiler/native/x64/codegen.h"

#include "script/compiler/native/x64/lower.h"

enum {
    LONGEST_RUN = 32 * 1024,
};

X64Operand codegen_address(Codegen *gen, const void *address)
{
    int64_t distance = (int64_t)((uintptr_t)address - (uintptr_t)gen->native->thread);
    if (distance > INT32_MIN / 2 && distance < INT32_MAX / 2) {
        return x64_at(THREAD, distance);
    }
    emit_pointer(gen, FAR, address);
    return x64_at(FAR, 0);
}

X64Operand codegen_float(Codegen *gen, double real)
{
    return codegen_address(gen, arena_duplicate(&gen->native->arena, &real, 1, sizeof real));
}

void codegen_compare_bits(Codegen *gen, X64Operand operand, uint64_t bits)
{
    if ((int64_t)bits == (int32_t)bits) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 8, operand, (int32_t)bits);
        return;
    }
    ASSERT(operand.base != FAR);
    x64_move_constant(gen->assembler, FAR, bits);
    emit(gen, X64_CMP, 8, FAR, operand);
}

static bool same_exit(const Exit *a, const Exit *b)
{
    return a->context == b->context && a->kind == b->kind && a->pc == b->pc &&
           a->attempt.guesses == b->attempt.guesses && a->attempt.tier == b->attempt.tier &&
           a->kind != EXIT_LOAD;
}

static Exit *find_exit(Codegen *gen, Exit traits)
{
    Backend *backend = gen->backend;
    Arena *arena = &gen->native->arena;
    if (!gen->snapshot || !context_equal(gen->snapshot, &gen->context)) {
        gen->snapshot = context_keep(arena, &gen->context);
    }
    traits.context = gen->snapshot;
    for (uint32_t i = backend->exits.count;
         i > gen->first_exit && backend->exits.items[i - 1]->context == traits.context; i--) {
        if (same_exit(backend->exits.items[i - 1], &traits)) {
            return backend->exits.items[i - 1];
        }
    }
    ASSERT(backend->stubs_left > 0);
    traits.stub = backend->next_stub;
    backend->next_stub += STUB_BYTES;
    backend->stubs_left--;
    Exit *exit = arena_duplicate(arena, &traits, 1, sizeof traits);
    ARENA_PUSH(arena, backend->exits, exit);
    return exit;
}

void codegen_exit(Codegen *gen, Condition condition, Exit traits)
{
    Exit *exit = find_exit(gen, traits);
    x64_jump(gen->assembler, condition, exit->stub);
    ExitJump *jump = ARENA_NEW(&gen->native->arena, ExitJump, 1);
    jump->end = (uint32_t)(x64_here(gen->assembler) - (uintptr_t)gen->backend->space.start);
    jump->next = exit->jumps;
    exit->jumps = jump;
    if (condition == ALWAYS) {
        exit->ends_block = true;
        gen->is_open = false;
    }
}

static void retry(Codegen *gen, Condition condition, Attempt attempt)
{
    codegen_exit(gen, condition, (Exit){.kind = EXIT_RETRY, .pc = gen->pc, .attempt = attempt});
}

void codegen_guess_again(Codegen *gen, Condition condition)
{
    Attempt attempt = gen->attempt;
    attempt.guesses++;
    retry(gen, condition, attempt);
}

void codegen_retry(Codegen *gen, Condition condition, Tier tier)
{
    ASSERT(tier > gen->attempt.tier);
    retry(gen, condition, (Attempt){gen->attempt.guesses, (uint8_t)tier});
}

void codegen_guard_room(Codegen *gen, uint32_t slots, Tier otherwise)
{
    if (slots > gen->context.room) {
        emit(gen, X64_LEA, 8, RAX, codegen_slot(slots));
        emit(gen, X64_CMP, 8, RAX, MEMBER(THREAD, LuaThread, stack_last));
        codegen_retry(gen, IF_NOT_BELOW, otherwise);
        gen->context.room = slots;
    }
}

void codegen_exit_to_vm(Codegen *gen, Condition condition)
{
    codegen_exit(gen, condition, (Exit){.kind = EXIT_TO_VM, .pc = gen->pc});
}

/* The VM's hook is armed by then, and raises the error at that instruction. */
void codegen_check_interrupt(Codegen *gen)
{
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1,
                   codegen_address(gen, (const void *)&gen->native->vm->config->interrupted), 0);
    codegen_exit_to_vm(gen, IF_NOT_EQUAL);
}

void codegen_defer(Codegen *gen)
{
    retry(gen, ALWAYS, gen->attempt);
}

void codegen_give_up(Codegen *gen)
{
    if (gen->is_exact) {
        lower_slowly(gen);
    } else {
        codegen_defer(gen);
    }
}

void codegen_begin(Codegen *gen, const Context *context, uint32_t pc)
{
    context_copy(&gen->context, context);
    gen->pc = pc;
    gen->in = bytecode_decode(codegen_proto(gen)->code[pc]);
    gen->attempt = (Attempt){0};
    gen->is_open = gen->is_exact = true;
    gen->expected_top = TOP_UNUSED;
    gen->snapshot = NULL;
    gen->first_exit = gen->backend->exits.count;
    gen->shortcut = 0;
    gen->is_retry = false;
    for (size_t slot = 0; slot < MOST_SLOTS; slot++) {
        gen->expected[slot].tag = NO_GUESS;
    }
}

static void probe_room(Codegen *gen, NativeProbe *probe)
{
    const Context *context = &gen->context;
    uint32_t used = frame_end(context->frame);
    if (context->top > (int)used) {
        used = (uint32_t)context->top;
    }
    uint32_t needed = used + FRAME_SPARE > context->room ? used + FRAME_SPARE : context->room;
    emit(gen, X64_LEA, 8, RAX, codegen_slot(needed));
    emit(gen, X64_CMP, 8, RAX, MEMBER(THREAD, LuaThread, stack_last));
    X64Jump fits = x64_jump_ahead(gen->assembler, IF_NOT_ABOVE);
    emit_immediate(gen, X64_ADD_IMMEDIATE, 8, codegen_address(gen, &probe->stack_overruns), 1);
    x64_land(gen->assembler, fits);
}

static void probe_instruction(Codegen *gen, NativeProbe *probe)
{
    probe_room(gen, probe);
    emit_immediate(gen, X64_SUB_IMMEDIATE, 8, codegen_address(gen, &probe->countdown), 1);
    codegen_exit_to_vm(gen, IF_ZERO);
    emit_immediate(gen, X64_ADD_IMMEDIATE, 8, codegen_address(gen, &probe->instructions), 1);
    uint32_t place = gen->pc + (uint32_t)codegen_proto(gen)->first_line;
    if (probe->slow_period != 0 && place % probe->slow_period == 0) {
        gen->attempt.tier = TIER_SLOW;
    }
}

void codegen_run(Codegen *gen)
{
    while (gen->is_open) {
        locals_prune(gen, gen->pc);
        gen->context.frame->lowered++;
        gen->in = bytecode_decode(codegen_proto(gen)->code[gen->pc]);
        if (gen->native->probe && !gen->is_retry) {
            probe_instruction(gen, gen->native->probe);
        }
        gen->is_retry = false;
        if (gen->backend->stubs_left < FEWEST_STUBS || gen->assembler->code.length > LONGEST_RUN) {
            codegen_defer(gen);
            return;
        }
        lower_instruction(gen);
        gen->expected_top = TOP_UNUSED;
    }
}
