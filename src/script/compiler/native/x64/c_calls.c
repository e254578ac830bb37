#include "script/compiler/native/x64/c_calls.h"

#include "script/compiler/native/x64/locals.h"

enum {
    /* When the collector shrinks the stack, it leaves at least this many beyond the last frame. */
    ROOM_AFTER_SHRINKING = LUA_MINSTACK
};

static bool is_kept_by_c(Gpr gpr)
{
    return gpr == RBP || gpr >= R12;
}

/* Saves or restores the registers that hold slots and that C may overwrite. Returns their size. */
static int32_t transfer_registers(Codegen *gen, X64Op gpr_op, X64Op xmm_op, bool only_measures)
{
    int32_t size = 0;
    for (uint32_t slot = 0; slot < gen->context.count; slot++) {
        const Local *local = &gen->locals[slot];
        bool is_float = local->tag == TAG_FLOAT;
        if (!(local->flags & (LOCAL_IN_REGISTER | LOCAL_ROW_IN_REGISTER)) ||
            (!is_float && is_kept_by_c(locals_gpr(slot)))) {
            continue;
        }
        if (!only_measures && is_float) {
            emit(gen, xmm_op, 4, locals_xmm(slot), x64_at(RSP, size));
        } else if (!only_measures) {
            emit(gen, gpr_op, 8, locals_gpr(slot), x64_at(RSP, size));
        }
        size += 8;
    }
    return (size + 15) & ~15;
}

void c_call_helper(Codegen *gen, uintptr_t function, const void *first)
{
    int32_t size = transfer_registers(gen, X64_MOV_TO, X64_MOVSD_TO, true);
    if (size > 0) {
        emit(gen, X64_LEA, 8, RSP, x64_at(RSP, -size));
    }
    transfer_registers(gen, X64_MOV_TO, X64_MOVSD_TO, false);
    if (first) {
        emit_pointer(gen, RDI, first);
        emit_move(gen, RSI, RAX);
    } else {
        emit_move(gen, RDI, RAX);
        emit_move(gen, RSI, RDX);
    }
    x64_call_c(gen->assembler, function);
    transfer_registers(gen, X64_MOV, X64_MOVSD, false);
    if (size > 0) {
        emit(gen, X64_LEA, 8, RSP, x64_at(RSP, size));
    }
}

Site *c_call_site(Codegen *gen)
{
    Native *native = gen->native;
    Site *site = ARENA_NEW(&native->arena, Site, 1);
    *site = (Site){
        .native = native, .frame = gen->context.frame, .pc = gen->pc, .top = gen->context.top};
    ARENA_PUSH(&native->arena, native->sites, site);
    return site;
}

void c_call_slow(Codegen *gen, uintptr_t function, Site *site)
{
    locals_flush_all(gen);
    c_call_helper(gen, function, site);
    /* The stack may have moved. */
    emit(gen, X64_MOV, 8, BASE, MEMBER(THREAD, LuaThread, call));
    emit(gen, X64_MOV, 8, BASE, MEMBER(BASE, LuaCall, function));
    c_call_forget(gen);
}

void c_call_forget(Codegen *gen)
{
    Context *context = &gen->context;
    locals_forget_captured(gen);
    context_forget_structure(context);
    context_forget_fields(context);
    uint32_t room = frame_end(context->frame) + ROOM_AFTER_SHRINKING;
    if (context->room > room) {
        context->room = room;
    }
    gen->is_exact = false;
}
