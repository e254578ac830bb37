#include "script/compiler/native/context.h"

#include "script/compiler/native/frames.h"

#include <string.h>

static const Local UNKNOWN = {0};

static const Local *local_at(const Context *context, uint32_t slot)
{
    return slot < context->count ? &context->locals[slot] : &UNKNOWN;
}

static uint32_t larger_count(const Context *a, const Context *b)
{
    return a->count > b->count ? a->count : b->count;
}

const Context *context_keep(Arena *arena, const Context *context)
{
    Context *kept = arena_duplicate(arena, context, 1, sizeof *kept);
    kept->locals = arena_duplicate(arena, context->locals, context->count, sizeof(Local));
    return kept;
}

void context_copy(Context *to, const Context *from)
{
    Local *locals = to->locals;
    context_truncate(to, from->count);
    *to = *from;
    to->locals = memcpy(locals, from->locals, from->count * sizeof(Local));
}

static bool locals_equal(const Local *a, const Local *b)
{
    return a->flags == b->flags && a->tag == b->tag && a->kind == b->kind &&
           a->components == b->components && a->bits == b->bits && a->detail == b->detail;
}

bool context_equal(const Context *a, const Context *b)
{
    if (a->frame != b->frame || a->top != b->top || a->room != b->room || a->count != b->count ||
        a->access != b->access || a->built_ins != b->built_ins) {
        return false;
    }
    for (uint32_t slot = 0; slot < a->count; slot++) {
        if (!locals_equal(&a->locals[slot], &b->locals[slot])) {
            return false;
        }
    }
    return true;
}

void context_prune(Context *context, uint32_t pc)
{
    const RegisterSet *live = &context->frame->function->points[pc].live;
    uint32_t base = frame_base(context->frame);
    uint32_t end = context->top >= 0 ? (uint32_t)context->top : frame_end(context->frame);
    uint32_t used = base;
    for (uint32_t slot = base; slot < context->count; slot++) {
        Local *local = &context->locals[slot];
        /* A call's results may run past the registers. */
        bool is_live =
            slot < end && (slot - base >= MOST_REGISTERS || liveness_has(live, slot - base));
        if (!is_live && !(local->flags & LOCAL_PINNED)) {
            *local = UNKNOWN;
        } else if (local->flags != 0) {
            used = slot + 1;
        }
    }
    if (used < context->count) {
        context->count = used;
    }
}

void context_truncate(Context *context, uint32_t first)
{
    for (; context->count > first; context->count--) {
        context->locals[context->count - 1] = UNKNOWN;
    }
}

void context_forget_structure(Context *context)
{
    for (uint32_t slot = 0; slot < context->count; slot++) {
        context->locals[slot].flags &= (uint16_t) ~(LOCAL_PRESENT | LOCAL_ROW_IN_REGISTER);
        context->locals[slot].components = 0;
    }
}

static void forget_kind(Local *local)
{
    local->kind = LOCAL_PLAIN;
    local->detail = NULL;
    local->components = 0;
    local->flags &= (uint16_t) ~(LOCAL_FACTS | LOCAL_ROW_IN_REGISTER);
}

void context_forget_fields(Context *context)
{
    context->built_ins = 0;
    context_forget_shapes(context);
}

void context_forget_shapes(Context *context)
{
    for (uint32_t slot = 0; slot < context->count; slot++) {
        if (context->locals[slot].kind == LOCAL_SHAPED) {
            forget_kind(&context->locals[slot]);
        }
    }
}

static bool same_type(const Local *a, const Local *b)
{
    return (a->flags & LOCAL_KNOWN) == (b->flags & LOCAL_KNOWN) && a->tag == b->tag;
}

static bool same_kind(const Local *a, const Local *b)
{
    return a->kind == b->kind && a->detail == b->detail;
}

static bool same_constant(const Local *a, const Local *b)
{
    return (a->flags & b->flags & LOCAL_CONSTANT) && a->bits == b->bits;
}

static bool local_implies(const Local *local, const Local *general)
{
    if (local->flags & ~general->flags & LOCAL_PINNED) {
        return false;
    }
    if (!(general->flags & LOCAL_KNOWN)) {
        return true;
    }
    return same_type(local, general) &&
           (general->kind == LOCAL_PLAIN || same_kind(local, general)) &&
           (!(general->flags & LOCAL_CONSTANT) || same_constant(local, general)) &&
           !(general->flags & ~local->flags & LOCAL_FACTS) &&
           !(general->components & ~local->components);
}

bool context_implies(const Context *context, const Context *general)
{
    ASSERT(context->frame == general->frame && context->top == general->top);
    if (context->room < general->room || (general->built_ins & ~context->built_ins) ||
        (general->access != ACCESS_UNKNOWN && general->access != context->access)) {
        return false;
    }
    for (uint32_t slot = 0; slot < larger_count(context, general); slot++) {
        if (!local_implies(local_at(context, slot), local_at(general, slot))) {
            return false;
        }
    }
    return true;
}

bool context_same_types(const Context *a, const Context *b)
{
    for (uint32_t slot = 0; slot < larger_count(a, b); slot++) {
        if (!same_type(local_at(a, slot), local_at(b, slot))) {
            return false;
        }
    }
    return true;
}

uint32_t context_weight(const Context *context)
{
    uint32_t weight =
        (uint32_t)popcount64(context->built_ins) + (context->access != ACCESS_UNKNOWN);
    for (uint32_t slot = 0; slot < context->count; slot++) {
        const Local *local = &context->locals[slot];
        weight += (uint32_t)popcount64(local->flags & (LOCAL_KNOWN | LOCAL_CONSTANT | LOCAL_FACTS));
        weight += (uint32_t)popcount64(local->components) + (local->kind != LOCAL_PLAIN);
    }
    return weight;
}

void context_forget_constant(Local *local)
{
    if (local->flags & LOCAL_CONSTANT) {
        local->flags &= (uint16_t) ~(LOCAL_CONSTANT | LOCAL_PLACE);
        local->bits = 0;
    }
}

static void meet_local(Local *local, const Local *other)
{
    uint16_t pinned = (local->flags | other->flags) & LOCAL_PINNED;
    if (!same_type(local, other)) {
        *local = UNKNOWN;
    }
    if (!same_constant(local, other)) {
        context_forget_constant(local);
    }
    if (!same_kind(local, other) || ((local->flags ^ other->flags) & LOCAL_FRESH)) {
        forget_kind(local);
    }
    if (!(other->flags & LOCAL_PRESENT)) {
        local->flags &= (uint16_t) ~(LOCAL_PRESENT | LOCAL_ROW_IN_REGISTER);
    }
    local->components &= other->components;
    local->flags |= pinned;
}

void context_meet(Context *context, const Context *other)
{
    context->count = larger_count(context, other);
    for (uint32_t slot = 0; slot < context->count; slot++) {
        meet_local(&context->locals[slot], local_at(other, slot));
    }
    if (other->room < context->room) {
        context->room = other->room;
    }
    if (other->access != context->access) {
        context->access = ACCESS_UNKNOWN;
    }
    context->built_ins &= other->built_ins;
}
