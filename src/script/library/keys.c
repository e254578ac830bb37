/* Keys are sorted by radix. At each level a key has a 64-bit code: its rank, then its value, or
 * each eight bytes of a string. Keys are dealt into buckets that span the range of their codes, and
 * those whose codes are all equal go on to the next level. */
#include "script/library/keys.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_INSERTED = 12,
    BUCKET_BITS = 9,
    STRING_LEVELS = 4,
    MOST_ON_STACK = 64,
};

typedef struct Coded {
    uint64_t code;
    const KeyCell *cell;
} Coded;

_Static_assert(sizeof(KeyCell) == sizeof(LuaValue) && sizeof(KeyCell) == sizeof(Coded),
               "cells are kept in a table's array, and gathered in spare codes");

SortKey key_at(lua_State *lua, int index)
{
    size_t length;
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return (SortKey){KEY_RANK_NUMBER, !lua_isinteger(lua, index), lua_tonumber(lua, index),
                         lua_tointeger(lua, index), NULL};
    case LUA_TSTRING: {
        const char *bytes = lua_tolstring(lua, index, &length);
        return (SortKey){.rank = KEY_RANK_STRING, .integer = (int64_t)length, .bytes = bytes};
    }
    case LUA_TBOOLEAN:
        return (SortKey){.rank = KEY_RANK_BOOLEAN, .integer = lua_toboolean(lua, index)};
    default:
        return (SortKey){.rank = lua_islightuserdata(lua, index) ? KEY_RANK_HANDLE : KEY_RANK_OTHER,
                         .integer = (int64_t)(uintptr_t)lua_topointer(lua, index)};
    }
}

static ALWAYS_INLINE SortKey key_in(const KeyCell *cell)
{
    const LuaValue *value = (const LuaValue *)cell;
    switch (value->tag) {
    case TAG_INTEGER:
        return (SortKey){KEY_RANK_NUMBER, false, (double)value->integer, value->integer, NULL};
    case TAG_FLOAT:
        return (SortKey){KEY_RANK_NUMBER, true, value->real, 0, NULL};
    case TAG_SHORT_STRING:
    case TAG_LONG_STRING:
        return (SortKey){.rank = KEY_RANK_STRING,
                         .integer = (int64_t)layout_string_length(value),
                         .bytes = value->string->bytes};
    case TAG_HANDLE:
        return (SortKey){.rank = KEY_RANK_HANDLE, .integer = value->integer};
    case TAG_FALSE:
    case TAG_TRUE:
        return (SortKey){.rank = KEY_RANK_BOOLEAN, .integer = value->tag == TAG_TRUE};
    default:
        /* A userdata's bytes are within it, so this order is that of lua_topointer. */
        return (SortKey){.rank = KEY_RANK_OTHER, .integer = value->integer};
    }
}

int key_compare(const SortKey *a, const SortKey *b)
{
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    if (a->rank == KEY_RANK_STRING) {
        return bytes_compare(a->bytes, (size_t)a->integer, b->bytes, (size_t)b->integer);
    }
    if (a->is_float || b->is_float) {
        /* Only 2^63, which no integer reaches, can seem equal to one. */
        return a->real != b->real ? (a->real > b->real) - (a->real < b->real)
                                  : a->is_float - b->is_float;
    }
    return (a->integer > b->integer) - (a->integer < b->integer);
}

static int compare_cells(const KeyCell *a, const KeyCell *b)
{
    SortKey first = key_in(a);
    SortKey second = key_in(b);
    return key_compare(&first, &second);
}

bool key_cell_is_less(const KeyCell *a, const KeyCell *b)
{
    if (a->tag == b->tag && (a->tag == TAG_INTEGER || a->tag == TAG_HANDLE)) {
        return (int64_t)a->bits < (int64_t)b->bits;
    }
    return compare_cells(a, b) < 0;
}

static int compare_coded(const void *a, const void *b)
{
    return compare_cells(((const Coded *)a)->cell, ((const Coded *)b)->cell);
}

/* False if the key has no code at that level. */
static bool encode(Coded *item, size_t level)
{
    SortKey key = key_in(item->cell);
    if (level == 0) {
        item->code = key.rank;
        return true;
    }
    if (key.rank != KEY_RANK_STRING) {
        item->code = (uint64_t)key.integer - (uint64_t)INT64_MIN;
        return level == 1 && !key.is_float;
    }
    uint64_t code = 0;
    size_t start = (level - 1) * sizeof code;
    for (size_t i = 0; i < sizeof code && start + i < (size_t)key.integer; i++) {
        code |= (uint64_t)(unsigned char)key.bytes[start + i] << (56 - 8 * i);
    }
    item->code = code;
    return level <= STRING_LEVELS;
}

static bool goes_before(Coded a, Coded b)
{
    return a.code == b.code ? key_cell_is_less(a.cell, b.cell) : a.code < b.code;
}

static void sort_by_insertion(Coded *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        Coded item = items[i];
        size_t at = i;
        for (; at > 0 && goes_before(item, items[at - 1]); at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

static void sort_level(Coded *items, Coded *spare, size_t count, size_t level);

static void sort_by_codes(Coded *items, Coded *spare, size_t count, size_t level)
{
    if (count <= MOST_INSERTED) {
        sort_by_insertion(items, count);
        return;
    }
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        least = items[i].code < least ? items[i].code : least;
        most = items[i].code > most ? items[i].code : most;
    }
    if (least == most) {
        sort_level(items, spare, count, level + 1);
        return;
    }
    uint32_t bits = count >> BUCKET_BITS ? BUCKET_BITS : 64 - clz64(count);
    uint32_t range_bits = 64 - clz64(most - least);
    uint32_t shift = range_bits > bits ? range_bits - bits : 0;
    size_t bucket_count = ((most - least) >> shift) + 1;
    uint32_t ends[(1 << BUCKET_BITS) + 1];
    memset(ends, 0, (bucket_count + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        ends[((items[i].code - least) >> shift) + 1]++;
    }
    for (size_t i = 1; i < bucket_count; i++) {
        ends[i] += ends[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        spare[ends[(items[i].code - least) >> shift]++] = items[i];
    }
    memcpy(items, spare, count * sizeof *items);
    for (size_t i = 0, start = 0; i < bucket_count; start = ends[i++]) {
        if (ends[i] - start > 1) {
            sort_by_codes(items + start, spare, ends[i] - start, level);
        }
    }
}

static void sort_level(Coded *items, Coded *spare, size_t count, size_t level)
{
    for (size_t i = 0; i < count; i++) {
        if (!encode(&items[i], level)) {
            qsort(items, count, sizeof *items, compare_coded);
            return;
        }
    }
    sort_by_codes(items, spare, count, level);
}

bool key_cells_sort(Memory *memory, KeyCell *cells, size_t count)
{
    if (count < 2) {
        return true;
    }
    Coded few[2 * MOST_ON_STACK];
    Coded *items = count <= MOST_ON_STACK ? few : mem_alloc(memory, 2 * count * sizeof *items);
    if (!items) {
        return false;
    }
    bool is_one_kind = true;
    for (size_t i = 0; i < count; i++) {
        items[i].cell = &cells[i];
        is_one_kind &= cells[i].tag == cells[0].tag;
    }
    sort_level(items, items + count, count, is_one_kind ? 1 : 0);
    KeyCell *sorted = (KeyCell *)(items + count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = *items[i].cell;
    }
    memcpy(cells, sorted, count * sizeof *cells);
    if (items != few) {
        mem_free(items);
    }
    return true;
}
