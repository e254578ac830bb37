/* Reading `...`. An inlined function's extra arguments are slots like any other. The outermost
 * function's lie below BASE, and how many there are is a guess. */
#include "script/compiler/native/x64/lower.h"

enum {
    MOST_GUESSED_ARGUMENTS = 16
};

static void copy_from_stack(Codegen *gen, uint32_t to, int distance_below)
{
    X64Operand from = x64_at(BASE, -(ptrdiff_t)sizeof(LuaValue) * distance_below);
    emit(gen, X64_MOV, 8, RAX, from);
    emit(gen, X64_MOV_TO, 8, RAX, codegen_slot(to));
    emit(gen, X64_MOVZX_BYTE, 4, RAX, codegen_tag(from));
    emit(gen, X64_MOV_TO, 1, RAX, codegen_tag(codegen_slot(to)));
    locals_forget(gen, to);
}

void lower_varargs(Codegen *gen)
{
    const Frame *frame = gen->context.frame;
    int count = frame->parent ? frame_extra_arguments(frame) : gen->expected_extra_arguments;
    if (!frame->parent) {
        if (count > MOST_GUESSED_ARGUMENTS) {
            lower_slowly(gen);
            return;
        }
        emit(gen, X64_MOV, 8, RAX, MEMBER(THREAD, LuaThread, call));
        emit_immediate(gen, X64_CMP_IMMEDIATE, 4, MEMBER(RAX, LuaCall, extra_arguments), count);
        codegen_guess_again(gen, IF_NOT_EQUAL);
    }
    uint32_t first = codegen_register(gen, gen->in.a);
    int wanted = gen->in.c == 0 ? count : (int)gen->in.c - 1;
    codegen_guard_room(gen, first + (uint32_t)wanted + FRAME_SPARE, TIER_SLOW);
    for (int i = 0; i < wanted; i++) {
        uint32_t slot = first + (uint32_t)i;
        if (i >= count) {
            locals_define_tag(gen, slot, TAG_NIL);
        } else if (frame->parent) {
            locals_move(gen, slot, locals_term(gen, frame->closure - (uint32_t)(count - i)));
        } else {
            copy_from_stack(gen, slot, count - i);
        }
    }
    gen->context.top = gen->in.c == 0 ? (int)first + count : TOP_UNUSED;
    control_next(gen);
}
