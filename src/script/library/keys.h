/* The order of a table's keys, which is the same in every run: numbers, strings, entities and
 * booleans, each by value; then tables and functions, which have no value to go by. */
#ifndef SCRIPT_LIBRARY_KEYS_H
#define SCRIPT_LIBRARY_KEYS_H

#include "base/memory.h"
#include "script/internals/layout.h"

typedef enum KeyRank {
    KEY_RANK_NUMBER,
    KEY_RANK_STRING,
    KEY_RANK_HANDLE,
    KEY_RANK_BOOLEAN,
    KEY_RANK_OTHER,
} KeyRank;

/* What a key is compared by. */
typedef struct SortKey {
    KeyRank rank;
    bool is_float;
    double real;
    int64_t integer; /* Or a string's length, or an address. */
    const char *bytes;
} SortKey;

/* A key as Lua stores it, with the node that it was last found in. */
typedef struct MAY_ALIAS KeyCell {
    uint64_t bits;
    uint8_t tag;
    uint32_t node; /* Where a LuaValue has padding. */
} KeyCell;

SortKey key_at(lua_State *lua, int index);
int key_compare(const SortKey *a, const SortKey *b);

bool key_cell_is_less(const KeyCell *a, const KeyCell *b);

/* The keys are distinct. False when memory ran out. */
bool key_cells_sort(Memory *memory, KeyCell *cells, size_t count);

#endif
