#include "script/compiler/native/x64/locals.h"

#include "script/compiler/native/x64/components.h"

static const Gpr SLOT_GPRS[] = {RBP, R13, R14, R15, RSI, RDI, R8, R9, R10};

enum {
    SLOT_GPR_COUNT = COUNT_OF(SLOT_GPRS),
    SLOT_XMM_COUNT = XMM_COUNT - 2,
    IN_ANY_REGISTER = LOCAL_IN_REGISTER | LOCAL_ROW_IN_REGISTER,
    DIRTY = LOCAL_VALUE_DIRTY | LOCAL_TAG_DIRTY,
};

Gpr locals_gpr(uint32_t slot)
{
    return SLOT_GPRS[slot % SLOT_GPR_COUNT];
}

unsigned locals_xmm(uint32_t slot)
{
    return XMM1 + 1 + slot % SLOT_XMM_COUNT;
}

Term locals_term(const Codegen *gen, uint32_t slot)
{
    const Local *local = &gen->locals[slot];
    Term term = {*local, slot, gen->expected[slot]};
    if ((local->flags & LOCAL_CONSTANT) ||
        ((local->flags & LOCAL_KNOWN) && !context_has_value(local->tag))) {
        term.expected = (LuaValue){.bits = local->bits, .tag = local->tag};
    }
    return term;
}

Term locals_constant(const Codegen *gen, const LuaValue *value)
{
    Local local = {.tag = value->tag, .flags = LOCAL_KNOWN};
    if (context_has_value(value->tag)) {
        local.flags |= LOCAL_CONSTANT;
        local.bits = value->bits;
    }
    if (value->tag == TAG_LUA_CLOSURE) {
        local.detail = function_find(gen->native, value->closure->proto);
        local.kind = local.detail ? LOCAL_FUNCTION : LOCAL_PLAIN;
    }
    return (Term){local, NOT_FOUND, {.bits = local.bits, .tag = local.tag}};
}

Term locals_integer(const Codegen *gen, int64_t integer)
{
    return locals_constant(gen, &(LuaValue){.integer = integer, .tag = TAG_INTEGER});
}

Term locals_refresh(const Codegen *gen, Term term)
{
    return term.slot == NOT_FOUND ? term : locals_term(gen, term.slot);
}

static Local *local_to_change(Codegen *gen, uint32_t slot)
{
    ASSERT(slot < MOST_SLOTS);
    if (gen->context.count <= slot) {
        gen->context.count = slot + 1;
    }
    return &gen->locals[slot];
}

bool locals_know(Codegen *gen, uint32_t slot)
{
    if (gen->locals[slot].flags & LOCAL_KNOWN) {
        return true;
    }
    uint8_t tag = gen->expected[slot].tag;
    if (tag == NO_GUESS) {
        codegen_defer(gen);
        return false;
    }
    emit_immediate(gen, X64_CMP_IMMEDIATE, 1, codegen_tag(codegen_slot(slot)), tag);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    Local *local = local_to_change(gen, slot);
    local->tag = tag;
    local->flags |= LOCAL_KNOWN;
    return true;
}

bool locals_know_term(Codegen *gen, Term *term)
{
    if (term->slot != NOT_FOUND && !locals_know(gen, term->slot)) {
        return false;
    }
    *term = locals_refresh(gen, *term);
    return true;
}

bool locals_see(Codegen *gen, uint32_t slot)
{
    gen->expected[slot] = locals_term(gen, slot).expected;
    if (!locals_know(gen, slot)) {
        return false;
    }
    if (gen->expected[slot].tag != gen->locals[slot].tag) {
        codegen_defer(gen);
    }
    return gen->is_open;
}

void locals_guard_constant(Codegen *gen, uint32_t slot)
{
    Term term = locals_term(gen, slot);
    if (locals_is_constant(term)) {
        return;
    }
    codegen_compare_bits(gen, locals_operand(gen, term), term.expected.bits);
    codegen_guess_again(gen, IF_NOT_EQUAL);
    Local *local = &gen->locals[slot];
    local->flags = (uint16_t)((local->flags & ~IN_ANY_REGISTER) | LOCAL_CONSTANT);
    local->bits = term.expected.bits;
}

X64Operand locals_operand(Codegen *gen, Term term)
{
    if (locals_is_constant(term)) {
        x64_move_constant(gen->assembler, FAR, term.local.bits);
        return x64_register(FAR);
    }
    if (!(term.local.flags & LOCAL_IN_REGISTER)) {
        return codegen_slot(term.slot);
    }
    ASSERT(term.local.tag != TAG_FLOAT);
    return x64_register(locals_gpr(term.slot));
}

void locals_load(Codegen *gen, Gpr to, Term term)
{
    if (locals_is_constant(term)) {
        x64_move_constant(gen->assembler, to, term.local.bits);
        return;
    }
    X64Operand from = locals_operand(gen, term);
    if (from.is_memory || from.base != to) {
        emit(gen, X64_MOV, 8, to, from);
    }
}

Gpr locals_read(Codegen *gen, Term term, Gpr scratch)
{
    Gpr gpr = term.local.flags & LOCAL_IN_REGISTER ? locals_gpr(term.slot) : scratch;
    locals_load(gen, gpr, term);
    return gpr;
}

X64Operand locals_float_operand(Codegen *gen, Term term, unsigned scratch)
{
    bool is_float = term.local.tag == TAG_FLOAT;
    if (locals_is_constant(term)) {
        return codegen_float(gen, is_float ? term.expected.real : (double)term.expected.integer);
    }
    if (!is_float) {
        /* The conversion keeps the rest of its register, and would wait for whatever wrote that. */
        emit_registers(gen, X64_XORPS, 4, scratch, scratch);
        emit(gen, X64_CVTSI2SD, 8, scratch, locals_operand(gen, term));
        return x64_register(scratch);
    }
    return term.local.flags & LOCAL_IN_REGISTER ? x64_register(locals_xmm(term.slot))
                                                : codegen_slot(term.slot);
}

void locals_load_float(Codegen *gen, unsigned to, Term term)
{
    X64Operand from = locals_float_operand(gen, term, to);
    if (from.is_memory) {
        emit(gen, X64_MOVSD, 4, to, from);
    } else if (from.base != to) {
        emit(gen, X64_MOVAPS, 4, to, from);
    }
}

static void store_bits(Codegen *gen, X64Operand to, Term term)
{
    if (locals_is_constant(term) && (int64_t)term.local.bits == (int32_t)term.local.bits) {
        emit_immediate(gen, X64_MOV_IMMEDIATE, 8, to, (int32_t)term.local.bits);
    } else if ((term.local.flags & LOCAL_IN_REGISTER) && term.local.tag == TAG_FLOAT) {
        emit(gen, X64_MOVSD_TO, 4, locals_xmm(term.slot), to);
    } else {
        emit(gen, X64_MOV_TO, 8, locals_read(gen, term, FAR), to);
    }
}

void locals_store(Codegen *gen, X64Operand to, Term term)
{
    ASSERT(to.base != FAR);
    if (!(term.local.flags & LOCAL_KNOWN)) {
        store_bits(gen, to, term);
        emit(gen, X64_MOVZX_BYTE, 4, FAR, codegen_tag(codegen_slot(term.slot)));
        emit(gen, X64_MOV_TO, 1, FAR, codegen_tag(to));
        return;
    }
    if (context_has_value(term.local.tag)) {
        store_bits(gen, to, term);
    }
    emit_immediate(gen, X64_MOV_IMMEDIATE, 1, codegen_tag(to), term.local.tag);
}

void locals_flush(Codegen *gen, uint32_t slot)
{
    Local *local = &gen->locals[slot];
    if (local->flags & LOCAL_TAG_DIRTY) {
        locals_store(gen, codegen_slot(slot), locals_term(gen, slot));
    } else if (local->flags & LOCAL_VALUE_DIRTY) {
        store_bits(gen, codegen_slot(slot), locals_term(gen, slot));
    }
    local->flags &= (uint16_t)~DIRTY;
}

void locals_evict(Codegen *gen, uint32_t slot)
{
    locals_flush(gen, slot);
    gen->locals[slot].flags &= (uint16_t)~IN_ANY_REGISTER;
}

/* Evicts any other slot that is in this one's register. */
static void make_way(Codegen *gen, uint32_t slot, bool is_float)
{
    uint32_t step = is_float ? SLOT_XMM_COUNT : SLOT_GPR_COUNT;
    for (uint32_t other = slot % step; other < gen->context.count; other += step) {
        const Local *local = &gen->locals[other];
        if (other != slot && (local->flags & IN_ANY_REGISTER) &&
            (local->tag == TAG_FLOAT) == is_float) {
            locals_evict(gen, other);
        }
    }
}

static void bring_into_register(Codegen *gen, uint32_t slot)
{
    Local *local = &gen->locals[slot];
    if (local->flags & LOCAL_IN_REGISTER) {
        return;
    }
    make_way(gen, slot, local->tag == TAG_FLOAT);
    if (local->tag == TAG_FLOAT) {
        locals_load_float(gen, locals_xmm(slot), locals_term(gen, slot));
    } else {
        locals_load(gen, locals_gpr(slot), locals_term(gen, slot));
    }
    local->flags &= (uint16_t) ~(LOCAL_ROW_IN_REGISTER | LOCAL_CONSTANT);
    local->flags |= LOCAL_IN_REGISTER;
    local->bits = 0;
}

Gpr locals_cache(Codegen *gen, uint32_t slot, Gpr scratch)
{
    ASSERT((gen->locals[slot].flags & LOCAL_KNOWN) && gen->locals[slot].tag != TAG_FLOAT);
    if (!(gen->locals[slot].flags & LOCAL_CONSTANT)) {
        bring_into_register(gen, slot);
    }
    return locals_read(gen, locals_term(gen, slot), scratch);
}

/* `value` says all but how much of it the stack lacks. */
static void redefine(Codegen *gen, uint32_t slot, Local value)
{
    Local *local = local_to_change(gen, slot);
    bool tag_is_stored =
        (local->flags & (LOCAL_KNOWN | LOCAL_TAG_DIRTY)) == LOCAL_KNOWN && local->tag == value.tag;
    value.flags |= LOCAL_KNOWN | (local->flags & LOCAL_PINNED);
    value.flags |= context_has_value(value.tag) ? LOCAL_VALUE_DIRTY : 0;
    value.flags |= tag_is_stored ? 0 : LOCAL_TAG_DIRTY;
    *local = value;
    gen->expected[slot].tag = NO_GUESS;
}

Gpr locals_define(Codegen *gen, uint32_t slot, uint8_t tag)
{
    ASSERT(context_has_value(tag) && tag != TAG_FLOAT);
    make_way(gen, slot, false);
    redefine(gen, slot, (Local){.tag = tag, .flags = LOCAL_IN_REGISTER});
    return locals_gpr(slot);
}

unsigned locals_define_float(Codegen *gen, uint32_t slot)
{
    make_way(gen, slot, true);
    redefine(gen, slot, (Local){.tag = TAG_FLOAT, .flags = LOCAL_IN_REGISTER});
    return locals_xmm(slot);
}

void locals_define_constant(Codegen *gen, uint32_t slot, const LuaValue *value)
{
    locals_move(gen, slot, locals_constant(gen, value));
}

void locals_define_tag(Codegen *gen, uint32_t slot, uint8_t tag)
{
    ASSERT(!context_has_value(tag));
    locals_define_constant(gen, slot, &(LuaValue){.tag = tag});
}

void locals_forget(Codegen *gen, uint32_t slot)
{
    Local *local = local_to_change(gen, slot);
    *local = (Local){.flags = local->flags & LOCAL_PINNED};
    gen->expected[slot].tag = NO_GUESS;
}

void locals_define_stored(Codegen *gen, uint32_t slot, uint8_t tag)
{
    locals_forget(gen, slot);
    gen->locals[slot].tag = tag;
    gen->locals[slot].flags |= LOCAL_KNOWN;
}

void locals_define_from(Codegen *gen, uint32_t slot, X64Operand from, const LuaValue *expected)
{
    LuaValue value = {.bits = expected->bits, .tag = expected->tag};
    if (!context_has_value(value.tag)) {
        locals_define_tag(gen, slot, value.tag);
    } else if (value.tag == TAG_FLOAT) {
        emit(gen, X64_MOVSD, 4, locals_define_float(gen, slot), from);
    } else {
        emit(gen, X64_MOV, 8, locals_define(gen, slot, value.tag), from);
    }
    gen->expected[slot] = value;
}

Gpr locals_take_row_register(Codegen *gen, uint32_t slot)
{
    locals_evict(gen, slot);
    make_way(gen, slot, false);
    gen->locals[slot].flags |= LOCAL_ROW_IN_REGISTER;
    return locals_gpr(slot);
}

void locals_move(Codegen *gen, uint32_t to, Term from)
{
    Local source = from.local;
    if (to == from.slot) {
        return;
    }
    if (!(source.flags & LOCAL_KNOWN)) {
        locals_store(gen, codegen_slot(to), from);
        locals_forget(gen, to);
    } else if (source.flags & LOCAL_ROW_IN_REGISTER) {
        locals_store(gen, codegen_slot(to), from);
        locals_define_stored(gen, to, source.tag);
        emit_move(gen, locals_take_row_register(gen, to), locals_gpr(from.slot));
    } else if (locals_is_constant(from) || !context_has_value(source.tag)) {
        redefine(gen, to,
                 (Local){source.tag, .flags = source.flags & LOCAL_CONSTANT, .bits = source.bits});
    } else if (source.tag == TAG_FLOAT) {
        locals_load_float(gen, locals_define_float(gen, to), from);
    } else {
        locals_load(gen, locals_define(gen, to, source.tag), from);
    }
    Local *local = &gen->locals[to];
    local->kind = source.kind;
    local->detail = source.detail;
    local->components = source.components;
    local->flags |= source.flags & LOCAL_FACTS;
    gen->expected[to] = from.expected;
}

void locals_flush_captured(Codegen *gen)
{
    for (uint32_t slot = 0; slot < gen->context.count; slot++) {
        if (gen->locals[slot].flags & LOCAL_CAPTURED) {
            locals_flush(gen, slot);
        }
    }
}

void locals_flush_all(Codegen *gen)
{
    for (uint32_t slot = 0; slot < gen->context.count; slot++) {
        locals_evict(gen, slot);
    }
}

void locals_prune(Codegen *gen, uint32_t pc)
{
    /* A weak table can tell what a variable holds while it is in scope, read or not. An argument is
     * mostly held by the caller too. */
    const Frame *frame = gen->context.frame;
    const FlowPoint *point = &frame->function->points[pc];
    for (uint32_t i = 0; i < point->variable_count; i++) {
        const Local *local = &gen->locals[frame_base(frame) + i];
        bool is_new_object = (local->tag & TAG_COLLECTABLE) && !(local->flags & LOCAL_CONSTANT) &&
                             i >= frame->function->proto->parameter_count;
        bool lets_go = local->tag == TAG_NIL || point->follows_unread_store;
        if ((is_new_object || lets_go) && !liveness_has(&point->live, i)) {
            locals_flush(gen, frame_base(frame) + i);
        }
    }
    context_prune(&gen->context, pc);
}

void locals_forget_captured(Codegen *gen)
{
    for (uint32_t slot = 0; slot < gen->context.count; slot++) {
        if (gen->locals[slot].flags & LOCAL_CAPTURED) {
            ASSERT(!(gen->locals[slot].flags & DIRTY));
            LuaValue expected = locals_term(gen, slot).expected;
            locals_forget(gen, slot);
            gen->expected[slot] = expected;
        }
    }
}

void locals_conform(Codegen *gen, const Context *target)
{
    static const Local unknown = {0};
    for (uint32_t slot = 0; slot < gen->context.count; slot++) {
        const Local *wanted = slot < target->count ? &target->locals[slot] : &unknown;
        Local *local = &gen->locals[slot];
        gen->expected[slot] = locals_term(gen, slot).expected;
        if (local->flags & ~wanted->flags & DIRTY) {
            locals_flush(gen, slot);
        }
        if (local->flags & ~wanted->flags & IN_ANY_REGISTER) {
            locals_evict(gen, slot);
        }
    }
    for (uint32_t slot = 0; slot < target->count; slot++) {
        if (target->locals[slot].flags & LOCAL_IN_REGISTER) {
            bring_into_register(gen, slot);
        } else if (target->locals[slot].flags & LOCAL_ROW_IN_REGISTER) {
            component_row(gen, slot);
        }
    }
    context_copy(&gen->context, target);
}
