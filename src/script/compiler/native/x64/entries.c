#include "script/compiler/native/x64/entries.h"

#include "script/compiler/native/x64/control.h"
#include "script/compiler/native/x64/entities.h"
#include "script/compiler/native/x64/locals.h"

enum {
    VALUE_SHIFT = 4
};

void entry_go(Codegen *gen, X64Op op, const Function *function)
{
    if (function && !function->is_compiled) {
        x64_emit_unary(gen->assembler, op, 4, codegen_address(gen, &function->entry));
        return;
    }
    uintptr_t target = function ? function->entry : gen->backend->dispatch;
    if (op == X64_CALL) {
        x64_call(gen->assembler, target);
    } else {
        x64_jump(gen->assembler, ALWAYS, target);
    }
}

void entry_fill_with_nils(Codegen *gen, uint32_t first, uint32_t count)
{
    X64Jump filled[MOST_REGISTERS];
    for (uint32_t i = count; i-- > 0;) {
        emit_immediate(gen, X64_CMP_IMMEDIATE, 4, x64_register(RAX), (int32_t)i);
        filled[i] = x64_jump_ahead(gen->assembler, IF_GREATER);
        emit_immediate(gen, X64_MOV_IMMEDIATE, 1, codegen_tag(codegen_slot(first + i)), TAG_NIL);
    }
    for (uint32_t i = 0; i < count; i++) {
        x64_land(gen->assembler, filled[i]);
    }
}

/* Hands the call to C unless it has all that it needs. Leaves its LuaCall in rdx. */
static void check_resources(Codegen *gen, const LuaProto *proto)
{
    Native *native = gen->native;
    uintptr_t through_c = native->routines.call_through_c;
    emit(gen, X64_LEA, 8, RCX, codegen_slot((uint32_t)state_room_for(proto)));
    if (proto->is_vararg) {
        emit(gen, X64_LEA, 4, RDX, x64_at(RAX, 1));
        emit_immediate(gen, X64_SHL, 8, x64_register(RDX), VALUE_SHIFT);
        emit_registers(gen, X64_ADD, 8, RCX, RDX);
    }
    emit(gen, X64_CMP, 8, RCX, MEMBER(THREAD, LuaThread, stack_last));
    x64_jump(gen->assembler, IF_NOT_BELOW, through_c);
    emit(gen, X64_CMP, 8, RSP, codegen_address(gen, &native->c_stack_floor));
    x64_jump(gen->assembler, IF_BELOW, through_c);
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1,
                   codegen_address(gen, (const void *)&native->vm->config->interrupted), 0);
    x64_jump(gen->assembler, IF_NOT_EQUAL, through_c);
    emit(gen, X64_MOV, 8, RDX, MEMBER(THREAD, LuaThread, call));
    emit(gen, X64_MOV, 8, RDX, MEMBER(RDX, LuaCall, next));
    emit_registers(gen, X64_TEST, 8, RDX, RDX);
    x64_jump(gen->assembler, IF_ZERO, through_c);
}

/* As the VM does, it leaves the extra arguments where they are and goes on above them. */
static void step_over_varargs(Codegen *gen, const LuaProto *proto)
{
    uint32_t count = proto->parameter_count;
    emit_registers(gen, X64_XOR, 4, RCX, RCX);
    emit_immediate(gen, X64_SUB_IMMEDIATE, 4, x64_register(RAX), (int32_t)count);
    emit_registers(gen, X64_CMOVL, 4, RAX, RCX);
    emit(gen, X64_MOV_TO, 4, RAX, MEMBER(RDX, LuaCall, extra_arguments));
    emit_immediate(gen, X64_SHL, 8, x64_register(RAX), VALUE_SHIFT);
    emit(gen, X64_LEA, 8, RAX, x64_indexed(BASE, RAX, 1, codegen_slot(count + 1).offset));
    for (uint32_t slot = 0; slot <= count; slot++) {
        locals_store(gen, x64_at(RAX, codegen_slot(slot).offset), locals_term(gen, slot));
    }
    emit_move(gen, BASE, RAX);
}

static void push_call(Codegen *gen, const Frame *frame)
{
    emit(gen, X64_MOV_TO, 8, BASE, MEMBER(RDX, LuaCall, function));
    emit(gen, X64_LEA, 8, RCX, codegen_slot(frame_end(frame)));
    emit(gen, X64_MOV_TO, 8, RCX, MEMBER(RDX, LuaCall, top));
    emit_pointer(gen, RCX, frame->function->proto->code + 1);
    emit(gen, X64_MOV_TO, 8, RCX, MEMBER(RDX, LuaCall, next_instruction));
    /* This clears the status too. */
    emit_immediate(gen, X64_MOV_IMMEDIATE, 4, MEMBER(RDX, LuaCall, wanted), (uint16_t)LUA_MULTRET);
    emit(gen, X64_MOV_TO, 8, RDX, MEMBER(THREAD, LuaThread, call));
    emit(gen, X64_LEA, 8, RSP, x64_at(RSP, -8));
}

void entry_define_each_arguments(Codegen *gen)
{
    const Frame *frame = gen->context.frame;
    entity_define(gen, 1);
    gen->locals[1].components = frame->each_components;
    emit(gen, X64_MOVSD, 4, locals_define_float(gen, 2), codegen_address(gen, &gen->native->dt));
    for (uint32_t slot = 3; slot <= frame->function->proto->parameter_count; slot++) {
        locals_define_tag(gen, slot, TAG_NIL);
    }
    gen->expected[1] = (LuaValue){.bits = gen->native->vm->subject, .tag = TAG_HANDLE};
    gen->expected[2] = (LuaValue){.real = gen->native->dt, .tag = TAG_FLOAT};
}

void entry_begin(Codegen *gen, Frame *frame, const LuaValue *function, int argument_count)
{
    const LuaProto *proto = frame->function->proto;
    Local closure = {TAG_LUA_CLOSURE, LOCAL_FUNCTION, LOCAL_KNOWN, .detail = frame->function};
    Context context = {.frame = frame,
                       .top = TOP_UNUSED,
                       .room = (uint32_t)state_room_for(proto) - proto->parameter_count,
                       .count = 1,
                       .locals = &closure};
    codegen_begin(gen, &context, 0);
    gen->expected_extra_arguments =
        argument_count > proto->parameter_count ? argument_count - proto->parameter_count : 0;
    check_resources(gen, proto);
    if (!frame->is_each) {
        entry_fill_with_nils(gen, 1, proto->parameter_count);
    }
    if (proto->is_vararg) {
        step_over_varargs(gen, proto);
    }
    push_call(gen, frame);
    for (int slot = 0; slot <= proto->parameter_count; slot++) {
        layout_copy(&gen->expected[slot],
                    slot <= argument_count ? &function[slot] : &(LuaValue){0});
    }
    if (frame->is_each) {
        emit(gen, X64_MOV, 8, RAX, codegen_slot(1));
        entry_define_each_arguments(gen);
    }
    /* The first instruction of a function with varargs is the one that has just been done. */
    control_arrive(gen, proto->is_vararg, false);
}

void entry_find_cell(Codegen *gen)
{
    const LuaProto *proto = codegen_proto(gen);
    if (!proto->is_vararg) {
        emit_move(gen, RDX, BASE);
        return;
    }
    emit(gen, X64_MOV, 8, RCX, MEMBER(THREAD, LuaThread, call));
    emit(gen, X64_MOV, 4, RCX, MEMBER(RCX, LuaCall, extra_arguments));
    emit_immediate(gen, X64_SHL, 8, x64_register(RCX), VALUE_SHIFT);
    emit(gen, X64_LEA, 8, RDX, x64_at(BASE, -codegen_slot(proto->parameter_count + 1U).offset));
    emit_registers(gen, X64_SUB, 8, RDX, RCX);
}

void entry_hand_down(Codegen *gen, uint32_t first, uint32_t count)
{
    ASSERT(!gen->context.frame->parent && first > 0);
    Gpr cell = BASE;
    if (codegen_proto(gen)->is_vararg) {
        entry_find_cell(gen);
        cell = RDX;
    }
    for (uint32_t i = 0; i < count; i++) {
        locals_store(gen, x64_at(cell, codegen_slot(i).offset), locals_term(gen, first + i));
    }
    emit_move(gen, BASE, cell);
}

void entry_pop_calls(Codegen *gen, uint32_t count)
{
    if (count == 0) {
        return;
    }
    emit(gen, X64_MOV, 8, RCX, MEMBER(THREAD, LuaThread, call));
    for (uint32_t i = 0; i < count; i++) {
        emit(gen, X64_MOV, 8, RCX, MEMBER(RCX, LuaCall, previous));
    }
    emit(gen, X64_MOV_TO, 8, RCX, MEMBER(THREAD, LuaThread, call));
}

void entry_unwind(Codegen *gen)
{
    entry_pop_calls(gen, 1);
    emit(gen, X64_LEA, 8, RSP, x64_at(RSP, 8));
}
