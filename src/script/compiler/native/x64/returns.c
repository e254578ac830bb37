/* Returning: to the function that this one is inlined in, to the next entity, or to a caller. */
#include "script/compiler/native/x64/entities.h"
#include "script/compiler/native/x64/entries.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/upvalues.h"

/* Moves the values from `from` up to the top down to `to`, as many as are wanted. */
static int move_results(LuaThread *thread, const LuaValue *from, LuaValue *to, int wanted)
{
    int count = (int)(thread->top - from);
    if (wanted == LUA_MULTRET) {
        wanted = count;
    }
    for (int i = 0; i < wanted; i++) {
        layout_copy(&to[i], i < count ? &from[i] : &(LuaValue){.tag = TAG_NIL});
    }
    thread->top = to + wanted;
    return wanted;
}

/* The destination is in rdx. */
static void move_uncounted(Codegen *gen, uint32_t first, int wanted)
{
    emit(gen, X64_LEA, 8, RAX, codegen_slot(first));
    x64_move_constant(gen->assembler, RCX, (uint32_t)wanted);
    c_call_helper(gen, C_FUNCTION(move_results), gen->native->thread);
}

static void return_to_parent(Codegen *gen, uint32_t first, int count)
{
    Frame *frame = gen->context.frame;
    const Call *call = &frame->call;
    if (count == COUNT_IN_THREAD) {
        locals_flush_all(gen);
        emit(gen, X64_LEA, 8, RDX, codegen_slot(call->function));
        move_uncounted(gen, first, call->wanted);
    }
    if (call->wanted != LUA_MULTRET && count > call->wanted) {
        count = call->wanted;
    }
    for (int i = 0; i < count; i++) {
        locals_move(gen, call->function + (uint32_t)i, locals_term(gen, first + (uint32_t)i));
    }
    /* The first way back keeps all that it knows. Any others share what follows. */
    if (frame->has_returned) {
        FlowPoint *points = frame->parent->function->points;
        points[call->resume_pc].is_join = true;
        points[call->resume_pc + call->is_comparison].is_join = true;
    }
    frame->has_returned = true;
    gen->context.frame = frame->parent;
    if (count == COUNT_IN_THREAD) {
        lower_opaque_call_results(gen, call, count);
    } else {
        lower_call_results(gen, call, count);
    }
}

static void go_to_next_entity(Codegen *gen)
{
    Native *native = gen->native;
    context_truncate(&gen->context, 1);
    gen->context.top = TOP_UNUSED;
    emit(gen, X64_LEA, 8, RDX, codegen_address(gen, &native->cursor));
    entity_step_cursor(gen);
    x64_jump(gen->assembler, IF_ZERO, gen->backend->pop_and_leave);
    emit(gen, X64_MOV_TO, 8, RAX, codegen_address(gen, &native->vm->subject));
    emit_immediate(gen, X64_ADD_IMMEDIATE, 8, codegen_address(gen, &native->visits), 1);
    entry_define_each_arguments(gen);
    control_arrive(gen, 0, true);
}

static void return_to_caller(Codegen *gen, uint32_t first, int count)
{
    if (count == COUNT_IN_THREAD) {
        locals_flush_all(gen);
        entry_find_cell(gen);
        emit_move(gen, RBP, RDX); /* It holds no slot now, and C keeps it. */
        move_uncounted(gen, first, LUA_MULTRET);
        emit_move(gen, BASE, RBP);
    } else {
        entry_hand_down(gen, first, (uint32_t)count);
        x64_move_constant(gen->assembler, RAX, (uint64_t)count);
    }
    entry_unwind(gen);
    x64_return(gen->assembler);
    gen->is_open = false;
}

void lower_return(Codegen *gen)
{
    const Instruction *in = &gen->in;
    const Frame *frame = gen->context.frame;
    uint32_t first = codegen_register(gen, in->a);
    int count = in->opcode == BC_RETURN ? (int)in->b - 1 : in->opcode == BC_RETURN1;
    if (gen->context.top >= 0) {
        count = gen->context.top - (int)first;
    }
    upvalue_close_from(gen, frame_base(frame));
    if (frame->parent) {
        return_to_parent(gen, first, count);
    } else if (frame->is_each) {
        go_to_next_entity(gen);
    } else {
        return_to_caller(gen, first, count);
    }
}
