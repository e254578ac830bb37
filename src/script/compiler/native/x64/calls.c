/* Calls. A Lua function is inlined if it can be, and otherwise called at its entry. A C function
 * has code of its own, or a direct path, or else is called with all frames pushed. */
#include "script/api/direct_calls.h"
#include "script/compiler/native/slow_paths.h"
#include "script/compiler/native/x64/entries.h"
#include "script/compiler/native/x64/intrinsics.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/metamethods.h"
#include "script/compiler/native/x64/tables.h"
#include "script/compiler/native/x64/upvalues.h"

enum {
    MOST_INLINED_TARGETS = 5,
    MOST_COUNTED_ARGUMENTS = 64,
};

static bool is_tail_call(const Codegen *gen)
{
    return gen->in.opcode == BC_TAILCALL;
}

/* A count of COUNT_IN_THREAD says that the results are in the stack, as many as were wanted. */
static void take_results(Codegen *gen, const Call *call, int count)
{
    int kept = call->wanted == LUA_MULTRET ? count : call->wanted;
    for (int i = count < 0 ? 0 : count; i < kept; i++) {
        if (count == COUNT_IN_THREAD) {
            locals_forget(gen, call->function + (uint32_t)i);
        } else {
            locals_define_tag(gen, call->function + (uint32_t)i, TAG_NIL);
        }
    }
    context_truncate(&gen->context, call->function + (uint32_t)(kept < 0 ? 0 : kept));
    gen->context.top = TOP_UNUSED;
    if (call->wanted == LUA_MULTRET) {
        gen->context.top = count == COUNT_IN_THREAD ? TOP_IN_THREAD : (int)call->function + count;
    }
    if (call->is_metamethod && call->destination != NO_DESTINATION) {
        locals_move(gen, (uint32_t)call->destination, locals_term(gen, call->function));
    }
}

void lower_call_results(Codegen *gen, const Call *call, int count)
{
    take_results(gen, call, count);
    gen->pc = call->pc;
    if (call->is_comparison) {
        gen->in = bytecode_decode(codegen_proto(gen)->code[call->pc]);
        lower_truth(gen, call->function);
    } else {
        control_go_to(gen, call->resume_pc);
    }
}

void lower_opaque_call_results(Codegen *gen, const Call *call, int count)
{
    if (call->is_comparison) {
        lower_call_results(gen, call, count);
        return;
    }
    take_results(gen, call, count);
    /* The VM would notice an interrupt at its next instruction, but a tail call has none. */
    if (bytecode_decode(codegen_proto(gen)->code[call->pc]).opcode != BC_TAILCALL) {
        gen->pc = call->resume_pc;
        codegen_check_interrupt(gen);
    }
    gen->pc = call->pc;
    control_go_to(gen, call->resume_pc);
}

static void call_slowly(Codegen *gen, const Call *call)
{
    Site *site = c_call_site(gen);
    site->pc = call->pc;
    site->call = *call;
    c_call_slow(gen, C_FUNCTION(slow_call), site);
    lower_opaque_call_results(gen, call, COUNT_IN_THREAD);
}

/* Pushes the calls of the inlined frames, and has the innermost point at the call. */
static void push_frames(Codegen *gen, const Call *call)
{
    if (gen->context.frame->parent) {
        Site *site = c_call_site(gen);
        site->pc = call->pc;
        c_call_helper(gen, C_FUNCTION(frame_push_all), site);
        return;
    }
    emit(gen, X64_MOV, 8, RAX, MEMBER(THREAD, LuaThread, call));
    emit_pointer(gen, RCX, codegen_proto(gen)->code + call->pc + 1);
    emit(gen, X64_MOV_TO, 8, RCX, MEMBER(RAX, LuaCall, next_instruction));
}

static void pop_frames(Codegen *gen)
{
    const Frame *frame = gen->context.frame;
    entry_pop_calls(gen, frame->depth);
    if (frame->metamethod_depth > 0) {
        emit_immediate(gen, X64_SUB_IMMEDIATE, 2, MEMBER(THREAD, LuaThread, c_calls),
                       (int32_t)frame->metamethod_depth);
    }
}

/* `function` is NULL if it isn't known. */
static void call_entry(Codegen *gen, const Call *call, const Function *function)
{
    if (call->is_metamethod) {
        call_slowly(gen, call);
        return;
    }
    gen->context.top = TOP_UNUSED;
    locals_flush_all(gen);
    push_frames(gen, call);
    int32_t distance = codegen_slot(call->function).offset;
    emit(gen, X64_LEA, 8, BASE, x64_at(BASE, distance));
    x64_move_constant(gen->assembler, RAX, (uint64_t)call->argument_count);
    entry_go(gen, X64_CALL, function);
    if (call->wanted == LUA_MULTRET) {
        emit_registers(gen, X64_MOV, 4, RAX, RAX);
        emit_immediate(gen, X64_SHL, 8, x64_register(RAX), 4);
        emit_registers(gen, X64_ADD, 8, RAX, BASE);
        emit(gen, X64_MOV_TO, 8, RAX, MEMBER(THREAD, LuaThread, top));
    } else {
        entry_fill_with_nils(gen, 0, (uint32_t)call->wanted);
    }
    emit(gen, X64_LEA, 8, BASE, x64_at(BASE, -distance));
    pop_frames(gen);
    c_call_forget(gen);
    lower_opaque_call_results(gen, call, COUNT_IN_THREAD);
}

static void enter_frame(Codegen *gen, Frame *frame, int argument_count, bool may_loop)
{
    const LuaProto *proto = frame->function->proto;
    uint32_t cell = frame->call.function;
    for (uint32_t i = (uint32_t)argument_count; i < proto->parameter_count; i++) {
        locals_define_tag(gen, cell + 1 + i, TAG_NIL);
    }
    for (uint32_t i = 0; proto->is_vararg && i <= proto->parameter_count; i++) {
        locals_move(gen, frame->closure + i, locals_term(gen, cell + i));
        locals_forget(gen, cell + i);
    }
    context_truncate(&gen->context, frame_base(frame) + proto->parameter_count);
    gen->context.frame = frame;
    gen->context.top = TOP_UNUSED;
    /* The first instruction of a function with varargs is the move that has just been made. */
    control_arrive(gen, proto->is_vararg, may_loop);
}

/* The callee and its arguments take the place of the running function and its registers. */
static void move_down(Codegen *gen, const Call *call)
{
    uint32_t to = gen->context.frame->call.function;
    upvalue_close_from(gen, to + 1);
    for (uint32_t i = 0; i <= (uint32_t)call->argument_count; i++) {
        locals_move(gen, to + i, locals_term(gen, call->function + i));
    }
    context_truncate(&gen->context, to + 1 + (uint32_t)call->argument_count);
}

static void tail_call_from_outermost(Codegen *gen, const Call *call, const Function *function)
{
    Frame *frame = gen->context.frame;
    if (function == frame->function && !function->proto->is_vararg && !frame->is_each) {
        move_down(gen, call);
        /* Lua finds the outermost function in the stack whenever an allocation fails. */
        locals_flush(gen, 0);
        enter_frame(gen, frame, call->argument_count, true);
        return;
    }
    upvalue_close_from(gen, 1);
    entry_hand_down(gen, call->function, (uint32_t)call->argument_count + 1);
    x64_move_constant(gen->assembler, RAX, (uint64_t)call->argument_count);
    entry_unwind(gen);
    entry_go(gen, X64_JMP, function);
    gen->is_open = false;
}

/* The function that the slot is expected to hold, if it is worth a guard, or NULL. */
static Function *guard_function(Codegen *gen, uint32_t slot)
{
    Local *local = &gen->locals[slot];
    const LuaClosure *closure = gen->expected[slot].closure;
    Function *function = function_find(gen->native, closure->proto);
    if (local->kind == LOCAL_FUNCTION) {
        ASSERT(local->detail == function);
    } else if (!function || gen->attempt.guesses >= MOST_INLINED_TARGETS) {
        return NULL;
    } else {
        codegen_compare_bits(gen, MEMBER(locals_cache(gen, slot, RAX), LuaClosure, proto),
                             (uintptr_t)closure->proto);
        codegen_guess_again(gen, IF_NOT_EQUAL);
        local->kind = LOCAL_FUNCTION;
        local->detail = function;
    }
    function_prepare(gen->native, function, closure);
    return function;
}

static void call_lua(Codegen *gen, const Call *call)
{
    Function *function = guard_function(gen, call->function);
    Frame *frame = gen->context.frame;
    bool is_tail = is_tail_call(gen);
    if (is_tail && !frame->parent) {
        tail_call_from_outermost(gen, call, function);
        return;
    }
    /* A tail call from an inlined function is its caller's call, with another function. */
    Frame *caller = is_tail ? frame->parent : frame;
    Call made = is_tail ? frame->call : *call;
    made.argument_count = call->argument_count;
    Frame *inlined = NULL;
    if (function && gen->attempt.tier == TIER_INLINE &&
        frame_should_inline(caller, &made, function)) {
        inlined = frame_inlined(&gen->native->arena, caller, &made, function);
        codegen_guard_room(gen, frame_end(inlined) + FRAME_SPARE, TIER_HELPER);
    }
    if (is_tail) {
        move_down(gen, call);
    }
    if (inlined) {
        enter_frame(gen, inlined, made.argument_count, is_tail);
    } else {
        gen->context.frame = caller;
        gen->context.top = TOP_UNUSED;
        call_entry(gen, &made, function);
    }
}

/* Calls a table's __call, if that is a Lua function. Moving the arguments up to make way for it
 * can't be undone, so all that call_lua would guard is guarded first. */
static bool call_table(Codegen *gen, const Call *call)
{
    const LuaString *name = gen->native->built_ins.metamethods[METAMETHOD_CALL];
    const LuaTable *metatable = gen->expected[call->function].table->metatable;
    const LuaValue *handler = metatable ? layout_field(metatable, name) : NULL;
    uint32_t end = call->function + 1 + (uint32_t)call->argument_count;
    if (!handler || handler->tag != TAG_LUA_CLOSURE || call->argument_count == COUNT_IN_THREAD ||
        end > frame_end(gen->context.frame) || gen->attempt.guesses >= MOST_GUESSES) {
        return false;
    }
    X64Operand cell = table_find_field(gen, metamethod_load_metatable(gen, call->function), name);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(cell), TAG_LUA_CLOSURE);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    locals_define_from(gen, end + 1, cell, handler);
    const Function *function = guard_function(gen, end + 1);
    if (function && gen->attempt.tier == TIER_INLINE) {
        uint32_t size = 2U + function->proto->parameter_count + function->proto->register_count;
        codegen_guard_room(gen, end + size + FRAME_SPARE, TIER_HELPER);
    }
    for (uint32_t slot = end; slot > call->function; slot--) {
        locals_move(gen, slot, locals_term(gen, slot - 1));
    }
    locals_move(gen, call->function, locals_term(gen, end + 1));
    context_truncate(&gen->context, end + 1);
    Call shifted = *call;
    shifted.argument_count++;
    call_lua(gen, &shifted);
    return true;
}

static bool suits(Codegen *gen, const DirectCall *direct, const Call *call)
{
    if (direct->effects & DIRECT_ONLY_STARTS_LOOP) {
        return bytecode_call_starts_loop(call->wanted, codegen_proto(gen)->code + call->pc + 1);
    }
    return !(direct->effects & DIRECT_RESULTS_VARY) || call->wanted != LUA_MULTRET;
}

static void call_directly(Codegen *gen, const Call *call, const DirectCall *direct)
{
    if (gen->locals[call->function].tag == TAG_C_FUNCTION) {
        locals_guard_constant(gen, call->function);
    } else if (!locals_is_constant(locals_term(gen, call->function))) {
        codegen_compare_bits(gen,
                             MEMBER(locals_cache(gen, call->function, RAX), LuaCClosure, function),
                             C_FUNCTION(direct->function));
        codegen_guess_again(gen, IF_NOT_EQUAL);
    }
    if (direct->effects & DIRECT_NEEDS_CALLER) {
        emit_pointer(gen, RAX, codegen_proto(gen)->code + call->pc + 1);
        emit(gen, X64_MOV_TO, 8, RAX, codegen_address(gen, &gen->native->vm->library.caller));
    }
    if (gen->native->is_profiling && (direct->effects & DIRECT_MAKES_TEXT)) {
        Site *site = c_call_site(gen);
        site->call = *call;
        site->detail = direct;
        c_call_slow(gen, C_FUNCTION(slow_call_directly), site);
    } else {
        /* They die with the call, so their registers needn't be kept through it. */
        for (uint32_t i = 0; i <= (uint32_t)call->argument_count; i++) {
            locals_evict(gen, call->function + i);
        }
        emit(gen, X64_LEA, 8, RAX, codegen_slot(call->function));
        x64_move_constant(gen->assembler, RDX, (uint64_t)call->argument_count);
        c_call_helper(gen, C_FUNCTION(direct->direct), gen->native->vm);
    }
    emit_registers(gen, X64_TEST, 1, RAX, RAX);
    codegen_retry(gen, IF_ZERO, TIER_SLOW);
    lower_discard_literals(gen, call, direct);
    context_truncate(&gen->context, call->function);
    for (uint32_t i = 0; i < (uint32_t)direct->result_count; i++) {
        locals_forget(gen, call->function + i);
    }
    if (direct->effects & DIRECT_CHANGES_STRUCTURE) {
        context_forget_structure(&gen->context);
    }
    if (direct->effects & DIRECT_CHANGES_FIELDS) {
        context_forget_fields(&gen->context);
    }
    gen->is_exact = false;
    bool is_uncounted = call->wanted == LUA_MULTRET && (direct->effects & DIRECT_SETS_TOP);
    lower_call_results(gen, call, is_uncounted ? COUNT_IN_THREAD : direct->result_count);
}

/* Whether the call's one result is tested, for truth or against nil, and then forgotten. */
static bool is_only_tested(const Codegen *gen, const Call *call)
{
    if (gen->in.opcode != BC_CALL || call->wanted != 1) {
        return false;
    }
    const Function *function = gen->context.frame->function;
    Instruction test = bytecode_decode(function->proto->code[gen->pc + 1]);
    bool is_test = test.opcode == BC_TEST ||
                   (test.opcode == BC_EQK && layout_is_nil(&function->proto->constants[test.b]));
    return is_test && test.a == gen->in.a &&
           !liveness_has(&function->points[gen->pc + 2].live, test.a) &&
           !liveness_has(&function->points[gen->pc + 3].live, test.a);
}

static void call_c(Codegen *gen, const Call *call)
{
    const LuaValue *callee = &gen->expected[call->function];
    if (gen->attempt.tier == TIER_SLOW || gen->attempt.guesses >= MOST_GUESSES) {
        call_slowly(gen, call);
        return;
    }
    const BuiltIn *built_in = built_ins_with_value(&gen->native->built_ins, callee);
    if (built_in && built_in->intrinsic != INTRINSIC_NONE) {
        locals_guard_constant(gen, call->function);
        if (intrinsic_call(gen, call, built_in->intrinsic)) {
            return;
        }
    }
    const DirectCall *direct = direct_call_find(gen->native->vm, callee->tag == TAG_C_FUNCTION
                                                                     ? callee->c_function
                                                                     : callee->c_closure->function);
    if (direct && direct->function == library_next && call->argument_count == 1 &&
        is_only_tested(gen, call)) {
        direct = &NEXT_TO_TEST;
    }
    if (direct && suits(gen, direct, call)) {
        call_directly(gen, call, direct);
    } else {
        call_slowly(gen, call);
    }
}

void lower_call_of(Codegen *gen, const Call *call)
{
    if (!locals_see(gen, call->function)) {
        return;
    }
    uint8_t tag = gen->locals[call->function].tag;
    if (tag == TAG_TABLE && call_table(gen, call)) {
        return;
    }
    if (tag == TAG_C_FUNCTION || tag == TAG_C_CLOSURE) {
        /* As a tail call, it is followed by a return of all its results. */
        call_c(gen, call);
    } else if (tag == TAG_LUA_CLOSURE && call->argument_count != COUNT_IN_THREAD) {
        call_lua(gen, call);
    } else if (is_tail_call(gen)) {
        codegen_exit_to_vm(gen, ALWAYS);
    } else {
        call_slowly(gen, call);
    }
}

bool lower_count_results(Codegen *gen, uint32_t first)
{
    if (gen->context.top != TOP_IN_THREAD) {
        return true;
    }
    if (gen->expected_top == TOP_UNUSED) {
        codegen_defer(gen);
        return false;
    }
    if (gen->attempt.guesses < MOST_GUESSES &&
        gen->expected_top - (int)first <= MOST_COUNTED_ARGUMENTS) {
        emit(gen, X64_LEA, 8, RAX, codegen_slot((uint32_t)gen->expected_top));
        emit(gen, X64_CMP, 8, RAX, MEMBER(THREAD, LuaThread, top));
        codegen_guess_again(gen, IF_NOT_EQUAL);
        gen->context.top = gen->expected_top;
    }
    return true;
}

void lower_call(Codegen *gen)
{
    const Instruction *in = &gen->in;
    Call call = {.function = codegen_register(gen, in->a),
                 .argument_count = (int)in->b - 1,
                 .wanted = is_tail_call(gen) ? LUA_MULTRET : (int)in->c - 1,
                 .pc = gen->pc,
                 .resume_pc = gen->pc + 1};
    if (gen->native->vm->config->may_stop &&
        function_calls_breakpoint(codegen_proto(gen), gen->pc)) {
        codegen_exit_to_vm(gen, ALWAYS);
        return;
    }
    if (!lower_count_results(gen, call.function)) {
        return;
    }
    if (gen->context.top >= 0) {
        call.argument_count = gen->context.top - (int)call.function - 1;
    }
    if (call.argument_count == COUNT_IN_THREAD) {
        gen->attempt.tier = TIER_SLOW;
    }
    lower_call_of(gen, &call);
}
