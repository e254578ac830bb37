/* Numeric and generic `for`. */
#include "script/api/world.h"
#include "script/compiler/native/numbers.h"
#include "script/compiler/native/x64/arithmetic.h"
#include "script/compiler/native/x64/entities.h"
#include "script/compiler/native/x64/lower.h"

/* A loop's registers, from the instruction's A. */
enum {
    FOR_INDEX,
    FOR_LIMIT, /* For integers, how many turns remain. */
    FOR_STEP,
    FOR_VARIABLE,
};

enum {
    ITERATOR,
    ITERATOR_STATE,
    ITERATOR_CONTROL,
    ITERATOR_RESULTS = 4,
};

static bool know_numbers(Codegen *gen, uint32_t loop, Term *terms)
{
    for (uint32_t i = FOR_INDEX; i <= FOR_STEP; i++) {
        if (!locals_know(gen, loop + i)) {
            return false;
        }
        terms[i] = locals_term(gen, loop + i);
        if (!numbers_is_number(terms[i].local.tag)) {
            codegen_give_up(gen);
            return false;
        }
    }
    return true;
}

static void start_by_ones(Codegen *gen, uint32_t loop, const Term *terms)
{
    bool rises = terms[FOR_STEP].expected.integer == 1;
    locals_load(gen, RAX, terms[rises ? FOR_LIMIT : FOR_INDEX]);
    arithmetic_apply(gen, X64_SUB, RAX, terms[rises ? FOR_INDEX : FOR_LIMIT]);
    emit_move(gen, locals_define(gen, loop + FOR_LIMIT, TAG_INTEGER), RAX);
    locals_move(gen, loop + FOR_VARIABLE, locals_term(gen, loop + FOR_INDEX));
}

static void start_by_helper(Codegen *gen, uint32_t loop, const Term *terms)
{
    for (uint32_t i = FOR_INDEX; i <= FOR_STEP; i++) {
        locals_flush(gen, loop + i);
    }
    emit(gen, X64_LEA, 8, RAX, codegen_slot(loop));
    c_call_helper(gen, C_FUNCTION(numbers_start_loop), NULL);
    emit_registers(gen, X64_TEST, 4, RAX, RAX);
    codegen_exit_to_vm(gen, IF_SIGN);
    bool is_integer =
        terms[FOR_INDEX].local.tag == TAG_INTEGER && terms[FOR_STEP].local.tag == TAG_INTEGER;
    uint8_t tag = is_integer ? TAG_INTEGER : TAG_FLOAT;
    for (uint32_t i = FOR_INDEX; i <= FOR_VARIABLE; i++) {
        if (i != FOR_STEP || terms[FOR_STEP].local.tag != tag) {
            locals_define_stored(gen, loop + i, tag);
        }
    }
}

void lower_for_start(Codegen *gen)
{
    uint32_t loop = codegen_register(gen, gen->in.a);
    Term terms[3];
    if (!know_numbers(gen, loop, terms)) {
        return;
    }
    LuaValue expected[4] = {terms[0].expected, terms[1].expected, terms[2].expected};
    Outcome runs = OUTCOME_UNKNOWN;
    if (expected[0].tag != NO_GUESS && expected[1].tag != NO_GUESS && expected[2].tag != NO_GUESS) {
        runs = numbers_start_loop(expected) == LOOP_RUNS;
    }
    int64_t step = terms[FOR_STEP].expected.integer;
    bool is_by_ones = terms[FOR_INDEX].local.tag == TAG_INTEGER &&
                      terms[FOR_LIMIT].local.tag == TAG_INTEGER &&
                      terms[FOR_STEP].local.tag == TAG_INTEGER &&
                      locals_is_constant(terms[FOR_STEP]) && (step == 1 || step == -1);
    if (is_by_ones) {
        start_by_ones(gen, loop, terms);
    } else {
        start_by_helper(gen, loop, terms);
    }
    for (uint32_t i = FOR_INDEX; runs == OUTCOME_TRUE && i <= FOR_VARIABLE; i++) {
        gen->expected[loop + i] = expected[i];
    }
    control_branch(gen, is_by_ones ? IF_NOT_LESS : IF_NOT_ZERO, gen->pc + 1,
                   liveness_target(&gen->in, gen->pc), runs);
}

static void advance(Codegen *gen, uint32_t loop)
{
    arithmetic_compute(gen, LUA_OPADD, loop + FOR_INDEX, locals_term(gen, loop + FOR_INDEX),
                       locals_term(gen, loop + FOR_STEP));
    locals_move(gen, loop + FOR_VARIABLE, locals_term(gen, loop + FOR_INDEX));
}

static void step_integer(Codegen *gen, uint32_t loop)
{
    advance(gen, loop);
    Term remaining = locals_term(gen, loop + FOR_LIMIT);
    Gpr counter = locals_define(gen, remaining.slot, TAG_INTEGER);
    locals_load(gen, counter, remaining);
    emit_immediate(gen, X64_SUB_IMMEDIATE, 8, x64_register(counter), 1);
    if (remaining.expected.tag == TAG_INTEGER && remaining.expected.bits > 0) {
        gen->expected[remaining.slot] =
            (LuaValue){.bits = remaining.expected.bits - 1, .tag = TAG_INTEGER};
    }
    control_branch(gen, IF_NO_CARRY, liveness_target(&gen->in, gen->pc), gen->pc + 1,
                   gen->expected[remaining.slot].tag == NO_GUESS ? OUTCOME_UNKNOWN : OUTCOME_TRUE);
}

static void step_float(Codegen *gen, uint32_t loop)
{
    if (!locals_see(gen, loop + FOR_STEP)) {
        return;
    }
    Term step = locals_term(gen, loop + FOR_STEP);
    bool rises = step.expected.real > 0;
    if (!locals_is_constant(step)) {
        Condition is_positive = arithmetic_compare(gen, locals_integer(gen, 0), step, false);
        codegen_guess_again(gen, rises ? x64_opposite(is_positive) : is_positive);
    }
    advance(gen, loop);
    Term low = locals_term(gen, loop + (rises ? FOR_INDEX : FOR_LIMIT));
    Term high = locals_term(gen, loop + (rises ? FOR_LIMIT : FOR_INDEX));
    control_branch(gen, arithmetic_compare(gen, low, high, true),
                   liveness_target(&gen->in, gen->pc), gen->pc + 1,
                   arithmetic_expected_order(low, high, true));
}

void lower_for_step(Codegen *gen)
{
    uint32_t loop = codegen_register(gen, gen->in.a);
    Term terms[3];
    if (!know_numbers(gen, loop, terms)) {
        return;
    }
    if (terms[FOR_STEP].local.tag == TAG_INTEGER) {
        step_integer(gen, loop);
    } else {
        step_float(gen, loop);
    }
}

static void clear_results(Codegen *gen, uint32_t loop, uint32_t first)
{
    for (uint32_t i = first; i < gen->in.c; i++) {
        locals_define_tag(gen, loop + ITERATOR_RESULTS + i, TAG_NIL);
    }
}

static void step_ipairs(Codegen *gen, uint32_t loop)
{
    uint32_t index = loop + ITERATOR_RESULTS;
    locals_guard_constant(gen, loop + ITERATOR);
    arithmetic_compute(gen, LUA_OPADD, index, locals_term(gen, loop + ITERATOR_CONTROL),
                       locals_integer(gen, 1));
    clear_results(gen, loop, 2);
    lower_get_from(gen, index + 1, loop + ITERATOR_STATE, locals_term(gen, index));
}

static void step_matches(Codegen *gen, uint32_t loop)
{
    Gpr closure = locals_cache(gen, loop + ITERATOR, RAX);
    codegen_compare_bits(gen, MEMBER(closure, LuaCClosure, function),
                         C_FUNCTION(world_api_next_match));
    codegen_guess_again(gen, IF_NOT_EQUAL);
    emit(gen, X64_MOV, 8, RDX, MEMBER(closure, LuaCClosure, upvalues));
    X64Operand match_loop = MEMBER(RDX, LuaUserdata, bytes);
    emit(gen, X64_MOV, 8, RAX, codegen_address(gen, &gen->native->vm->instance->ecs.clock.tick));
    emit(gen, X64_CMP, 8, RAX, codegen_offset(match_loop, offsetof(MatchLoop, tick)));
    codegen_retry(gen, IF_NOT_EQUAL, TIER_SLOW);
    emit(gen, X64_LEA, 8, RDX, codegen_offset(match_loop, offsetof(MatchLoop, cursor)));
    entity_step_cursor(gen);
    /* Straight to what follows the loop, past its test. */
    control_exit_to(gen, IF_ZERO, gen->pc + 2);
    entity_define(gen, loop + ITERATOR_RESULTS);
    clear_results(gen, loop, 1);
    control_next(gen);
}

void lower_iterator_call(Codegen *gen)
{
    uint32_t loop = codegen_register(gen, gen->in.a);
    if (gen->attempt.tier != TIER_SLOW && gen->attempt.guesses < MOST_GUESSES) {
        if (!locals_see(gen, loop + ITERATOR)) {
            return;
        }
        const LuaValue *iterator = &gen->expected[loop + ITERATOR];
        const BuiltIn *built_in = built_ins_with_value(&gen->native->built_ins, iterator);
        if (iterator->tag == TAG_C_CLOSURE &&
            iterator->c_closure->function == world_api_next_match) {
            step_matches(gen, loop);
            return;
        }
        if (iterator->tag == TAG_C_CLOSURE && iterator->c_closure->function == library_pairs_step &&
            lower_pairs_step(gen, loop + ITERATOR, loop + ITERATOR_RESULTS)) {
            return;
        }
        if (built_in && built_in->intrinsic == INTRINSIC_IPAIRS_STEP) {
            if (!locals_know(gen, loop + ITERATOR_CONTROL)) {
                return;
            }
            if (gen->locals[loop + ITERATOR_CONTROL].tag == TAG_INTEGER) {
                step_ipairs(gen, loop);
                return;
            }
        }
    }
    for (uint32_t i = ITERATOR; i <= ITERATOR_CONTROL; i++) {
        locals_move(gen, loop + ITERATOR_RESULTS + i, locals_term(gen, loop + i));
    }
    lower_call_of(gen, &(Call){.function = loop + ITERATOR_RESULTS,
                               .argument_count = 2,
                               .wanted = (int)gen->in.c,
                               .pc = gen->pc,
                               .resume_pc = gen->pc + 1});
}

void lower_iterator_test(Codegen *gen)
{
    uint32_t loop = codegen_register(gen, gen->in.a);
    uint32_t body = liveness_target(&gen->in, gen->pc);
    Term first = locals_term(gen, loop + ITERATOR_RESULTS);
    locals_move(gen, loop + ITERATOR_CONTROL, first);
    if (first.local.flags & LOCAL_KNOWN) {
        control_go_to(gen, first.local.tag == TAG_NIL ? gen->pc + 1 : body);
        return;
    }
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(codegen_slot(first.slot)), TAG_NIL);
    control_branch(gen, IF_NOT_EQUAL, body, gen->pc + 1,
                   first.expected.tag == NO_GUESS ? OUTCOME_UNKNOWN
                                                  : first.expected.tag != TAG_NIL);
}
