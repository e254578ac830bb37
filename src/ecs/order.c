#include "ecs/order.h"

#include "base/idmap.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEW_ENTRIES = 48,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
};

#define SIGN_BIT ((uint64_t)1 << 63)

struct SortEntry {
    union {
        uint64_t key;
        const String *text;
    };
    uint32_t slot;
};

bool order_takes(const Type *type)
{
    return type->kind != KIND_COLOR && type->kind != KIND_ENTITY && !kind_is_container(type->kind);
}

void order_write(Order order, Buffer *out)
{
    ASSERT(order.kind != ORDER_BY_SLOT);
    if (order.kind == ORDER_BY_FIELD) {
        buffer_add(out, order.descends ? "-" : "");
        field_ref_write(order.field, out);
    } else {
        buffer_add(out, order.kind == ORDER_BY_DEPTH ? "parents" : "random");
    }
}

static void insertion_sort(SortEntry *entries, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        SortEntry entry = entries[i];
        uint32_t at = i;
        for (; at > 0 && entries[at - 1].key > entry.key; at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
}

/* A stable radix sort from the top. Each level spreads the entries over the range that their keys
 * really span, so a few levels do for most keys, and eight for any. */
static void radix_sort(SortEntry *entries, SortEntry *spare, uint32_t count)
{
    if (count <= FEW_ENTRIES) {
        insertion_sort(entries, count);
        return;
    }
    uint64_t least = UINT64_MAX;
    uint64_t greatest = 0;
    for (uint32_t i = 0; i < count; i++) {
        least = entries[i].key < least ? entries[i].key : least;
        greatest = entries[i].key > greatest ? entries[i].key : greatest;
    }
    if (least == greatest) {
        return;
    }
    uint32_t width = 64 - clz64(greatest - least);
    uint32_t shift = width > DIGIT_BITS ? width - DIGIT_BITS : 0;
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[((entries[i].key - least) >> shift) + 1]++;
    }
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (uint32_t i = 0; i < count; i++) {
        spare[starts[(entries[i].key - least) >> shift]++] = entries[i];
    }
    memcpy(entries, spare, count * sizeof *entries);
    for (uint32_t digit = 0, first = 0; shift > 0 && digit < DIGITS; first = starts[digit++]) {
        if (starts[digit] - first > 1) {
            radix_sort(entries + first, spare, starts[digit] - first);
        }
    }
}

static int compare_rising_texts(const void *left, const void *right)
{
    const SortEntry *a = left;
    const SortEntry *b = right;
    int order = string_compare(a->text, b->text);
    return order != 0 ? order : (int)a->slot - (int)b->slot;
}

static int compare_falling_texts(const void *left, const void *right)
{
    const SortEntry *a = left;
    const SortEntry *b = right;
    int order = string_compare(b->text, a->text);
    return order != 0 ? order : (int)a->slot - (int)b->slot;
}

/* As unsigned numbers, keys compare as their values do. The two zeros have one key. */
static inline uint64_t key_of_number(TypeKind kind, Value value)
{
    uint64_t bits = (uint64_t)value.integer;
    if (kind_is_real(kind) && (bits & SIGN_BIT)) {
        return SIGN_BIT - (bits & ~SIGN_BIT);
    }
    return bits ^ SIGN_BIT;
}

static void copy_slots(OrderedSlots *out, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        out->slots.items[i] = out->entries.items[i].slot;
    }
}

static void sort_by_field(OrderedSlots *out, const Store *store, Order order)
{
    const Pool *pool = store_pool(store, order.field.schema);
    const Column *column = &pool->columns[order.field.field];
    TypeKind kind = column->kind;
    SortEntry *entries = out->entries.items;
    uint32_t *slots = out->slots.items;
    uint64_t flip = order.descends ? UINT64_MAX : 0;
    uint32_t count = 0;
    uint32_t unordered = 0;
    for (uint32_t i = 0; i < out->slots.count; i++) {
        uint32_t slot = slots[i];
        bool has = pool_has(pool, slot);
        Value value = has ? column_get(column, pool_row(pool, slot)) : (Value){0};
        if (!has || (kind_is_real(kind) && isnan(value.real))) {
            slots[unordered++] = slot;
        } else if (kind_is_text(kind)) {
            entries[count++] = (SortEntry){.text = value.text, .slot = slot};
        } else {
            entries[count++] = (SortEntry){.key = key_of_number(kind, value) ^ flip, .slot = slot};
        }
    }
    memmove(slots + count, slots, unordered * sizeof *slots);
    if (kind_is_text(kind)) {
        qsort(entries, count, sizeof *entries,
              order.descends ? compare_falling_texts : compare_rising_texts);
    } else {
        radix_sort(entries, entries + count, count);
    }
    copy_slots(out, count);
}

/* Notes the depth of each ancestor, from 1, so that a long chain is climbed once. NOT_FOUND when
 * memory ran out. */
static uint32_t count_ancestors(const Store *store, IdMap *depths, uint32_t slot)
{
    const Hierarchy *hierarchy = &store->hierarchy;
    uint32_t parent = hierarchy_node(hierarchy, slot).parent;
    uint32_t top = parent;
    uint32_t count = 0;
    for (; top != 0 && idmap_get(depths, top) == 0; top = hierarchy->nodes[top].parent) {
        count++;
    }
    count += top != 0 ? idmap_get(depths, top) : 0;
    uint32_t depth = count;
    for (uint32_t at = parent; at != top; at = hierarchy->nodes[at].parent) {
        if (!idmap_put(depths, store->memory, at, depth--)) {
            return NOT_FOUND;
        }
    }
    return count;
}

static bool sort_by_depth(OrderedSlots *out, const Store *store)
{
    IdMap depths = {0};
    uint32_t count = out->slots.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = out->slots.items[i];
        uint32_t depth = count_ancestors(store, &depths, slot);
        if (depth == NOT_FOUND) {
            idmap_free(&depths);
            return false;
        }
        out->entries.items[i] = (SortEntry){.key = depth, .slot = slot};
    }
    idmap_free(&depths);
    radix_sort(out->entries.items, out->entries.items + count, count);
    copy_slots(out, count);
    return true;
}

/* Recordings depend on which numbers this draws, so the algorithm can never change. */
static void shuffle(uint32_t *slots, uint32_t count, Random *random)
{
    for (uint32_t last = count - 1; last > 0; last--) {
        uint64_t chosen = random_up_to(random, last);
        uint32_t slot = slots[chosen];
        slots[chosen] = slots[last];
        slots[last] = slot;
    }
}

static bool take_slots(OrderedSlots *out, Cursor *cursor)
{
    out->slots.count = 0;
    while (cursor_load_word(cursor)) {
        if (!ARRAY_RESERVE(cursor->store->memory, out->slots, (size_t)out->slots.count + 64)) {
            return false;
        }
        uint32_t *end = out->slots.items + out->slots.count;
        for (uint64_t bits = cursor->bits; bits != 0; bits &= bits - 1) {
            *end++ = cursor->base + ctz64(bits);
        }
        out->slots.count = (uint32_t)(end - out->slots.items);
        cursor->bits = 0;
    }
    return true;
}

bool order_list(OrderedSlots *out, Cursor *cursor, Order order, Random *random)
{
    const Store *store = cursor->store;
    if (!take_slots(out, cursor)) {
        return false;
    }
    if (order.kind == ORDER_BY_SLOT || out->slots.count < 2) {
        return true;
    }
    if (order.kind == ORDER_AT_RANDOM) {
        shuffle(out->slots.items, out->slots.count, random);
        return true;
    }
    if (!ARRAY_RESERVE(store->memory, out->entries, 2 * (size_t)out->slots.count)) {
        return false;
    }
    if (order.kind == ORDER_BY_DEPTH) {
        return sort_by_depth(out, store);
    }
    sort_by_field(out, store, order);
    return true;
}

void order_free(OrderedSlots *ordered)
{
    mem_free(ordered->slots.items);
    mem_free(ordered->entries.items);
    *ordered = (OrderedSlots){0};
}
