#include "script/compiler/native/x64/upvalues.h"

#include "script/compiler/native/slow_paths.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/tables.h"
#include "script/internals/objects.h"

static const LuaUpvalue *shared_upvalue(const Codegen *gen, uint32_t index, bool *is_constant)
{
    *is_constant = false;
    return function_shared_upvalue(gen->context.frame->function, index, is_constant);
}

/* Puts the upvalue in rdx and the address of its value in rax. Returns the value that is expected
 * there, or NULL. */
static const LuaValue *locate(Codegen *gen, uint32_t index)
{
    bool is_constant;
    const LuaUpvalue *shared = shared_upvalue(gen, index, &is_constant);
    if (shared) {
        emit_pointer(gen, RDX, shared);
        emit(gen, X64_LEA, 8, RAX, MEMBER(RDX, LuaUpvalue, closed));
        return shared->value;
    }
    /* It may be open, and point at a slot of a function that this one is inlined in. */
    locals_flush_captured(gen);
    Term closure = locals_term(gen, gen->context.frame->closure);
    emit(gen, X64_MOV, 8, RDX,
         codegen_offset(MEMBER(locals_read(gen, closure, RDX), LuaClosure, upvalues),
                        (ptrdiff_t)(index * sizeof(LuaUpvalue *))));
    emit(gen, X64_MOV, 8, RAX, MEMBER(RDX, LuaUpvalue, value));
    if (closure.expected.tag != TAG_LUA_CLOSURE ||
        closure.expected.closure->proto != codegen_proto(gen)) {
        return NULL;
    }
    return closure.expected.closure->upvalues[index]->value;
}

static bool read_constant(Codegen *gen, uint32_t slot, uint32_t index)
{
    bool is_constant;
    const LuaUpvalue *shared = shared_upvalue(gen, index, &is_constant);
    if (is_constant) {
        locals_define_constant(gen, slot, shared->value);
    }
    return is_constant;
}

bool upvalue_read_into(Codegen *gen, uint32_t slot, uint32_t index)
{
    if (read_constant(gen, slot, index)) {
        return true;
    }
    const LuaValue *expected = locate(gen, index);
    if (!expected || (layout_is_nil(expected) && !gen->is_exact)) {
        codegen_defer(gen);
        return false;
    }
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(x64_at(RAX, 0)), expected->tag);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    locals_define_from(gen, slot, x64_at(RAX, 0), expected);
    return true;
}

void lower_get_upvalue(Codegen *gen)
{
    uint32_t destination = codegen_register(gen, gen->in.a);
    if (read_constant(gen, destination, gen->in.b)) {
        control_next(gen);
        return;
    }
    const LuaValue *expected = locate(gen, gen->in.b);
    if (expected && layout_is_nil(expected) && !gen->is_exact) {
        expected = NULL;
    }
    lower_load(gen, (Load){destination, 0, NO_DESTINATION}, expected);
}

void lower_set_upvalue(Codegen *gen)
{
    bool is_constant;
    locate(gen, gen->in.b);
    Term value = locals_term(gen, codegen_register(gen, gen->in.a));
    table_guard_barrier(gen, RDX, value);
    locals_store(gen, x64_at(RAX, 0), value);
    if (!shared_upvalue(gen, gen->in.b, &is_constant)) {
        locals_forget_captured(gen);
    }
    gen->is_exact = false;
    control_next(gen);
}

void upvalue_close_from(Codegen *gen, uint32_t level)
{
    unsigned pinned = 0;
    for (uint32_t slot = level; slot < gen->context.count; slot++) {
        pinned |= gen->locals[slot].flags & LOCAL_PINNED;
    }
    if (pinned & LOCAL_TO_CLOSE) {
        Site *site = c_call_site(gen);
        site->call.function = level;
        c_call_slow(gen, C_FUNCTION(slow_close), site);
    } else if (pinned) {
        locals_flush_captured(gen);
        emit(gen, X64_LEA, 8, RAX, codegen_slot(level));
        c_call_helper(gen, C_FUNCTION(object_close_upvalues), gen->native->thread);
    }
    for (uint32_t slot = level; slot < gen->context.count; slot++) {
        gen->locals[slot].flags &= (uint16_t)~LOCAL_PINNED;
    }
}

void lower_close(Codegen *gen)
{
    upvalue_close_from(gen, codegen_register(gen, gen->in.a));
    control_next(gen);
}

void lower_mark_to_close(Codegen *gen, uint32_t slot, uint32_t next_pc)
{
    if (!locals_know(gen, slot)) {
        return;
    }
    if (gen->locals[slot].tag > TAG_FALSE) {
        c_call_slow(gen, C_FUNCTION(slow_instruction), c_call_site(gen));
        gen->locals[slot].flags |= LOCAL_TO_CLOSE;
    }
    control_go_to(gen, next_pc);
}
