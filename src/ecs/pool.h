/* The sparse set of one component: a presence bitset, a paged index from slot to row, a dense array
 * from row to slot, and a column for each field.
 *
 * Removal leaves a hole that the same slot gets back, so a row keeps its number until pool_compact,
 * which runs between ticks. The first `sorted_rows` rows are in ascending slot order. Cells of
 * holes and of unused rows own nothing. */
#ifndef ECS_POOL_H
#define ECS_POOL_H

#include "base/bitset.h"
#include "ecs/column.h"

enum {
    PAGE_SLOTS = 1024
};

/* Why a reload must leave something alone. A row has one byte of these for each field. */
enum {
    FIELD_FLAG_GIVEN = 1,   /* `spawn` or `add` gave the field. */
    FIELD_FLAG_CHANGED = 2, /* A reload found the field changed at run time. */
    FIELD_FLAG_INVALID = 4, /* Within a reload only: the value didn't survive a change of type. */
};

typedef struct Pool {
    Bitset present;
    uint32_t **pages; /* An entry is a row plus one, or zero. */
    uint32_t page_count;
    uint32_t column_count;
    Column *columns;
    uint32_t *slots;
    uint8_t *field_flags;
    Bitset added; /* Slots whose component came from a script, not from a body. */
    uint32_t count;
    uint32_t rows;
    uint32_t sorted_rows;
    uint32_t capacity;
    uint32_t compactions; /* Rises whenever rows are renumbered. */
    bool owns_memory;
    bool tracked; /* Some system's `added` or `removed` depends on it. */
    bool watched; /* One of its columns is. */
    const Schema *schema;
    struct Pool *twin; /* The other pool that holds these very rows, or NULL. See pool_share. */
} Pool;

static inline bool pool_has(const Pool *pool, uint32_t slot)
{
    return bitset_has(&pool->present, slot);
}

/* The slot must be present, or have left a hole. */
static inline uint32_t pool_row(const Pool *pool, uint32_t slot)
{
    ASSERT(slot / PAGE_SLOTS < pool->page_count && pool->pages[slot / PAGE_SLOTS]);
    ASSERT(pool->pages[slot / PAGE_SLOTS][slot % PAGE_SLOTS] != 0);
    return pool->pages[slot / PAGE_SLOTS][slot % PAGE_SLOTS] - 1;
}

/* For any slot. Always inlined, or gcc finds that the call has no effect and drops it. */
static ALWAYS_INLINE void pool_prefetch_row(const Pool *pool, uint32_t slot)
{
    const uint32_t *page =
        slot / PAGE_SLOTS < pool->page_count ? pool->pages[slot / PAGE_SLOTS] : NULL;
    if (page) {
        PREFETCH(page + slot % PAGE_SLOTS);
    }
}

static inline uint8_t *pool_field_flags(const Pool *pool, uint32_t row)
{
    return pool->field_flags + (size_t)row * pool->column_count;
}

/* The pool still owns the result. */
static inline Value pool_get(const Pool *pool, uint32_t slot, uint32_t field)
{
    return column_get(&pool->columns[field], pool_row(pool, slot));
}

/* Counts those rows as written, in every column that is watched. */
static inline void pool_note_rows(const Pool *pool, uint32_t first_row, uint32_t count)
{
    for (uint32_t i = 0; pool->watched && i < pool->column_count; i++) {
        column_note_rows(&pool->columns[i], first_row, count);
    }
}

uint32_t pool_cell_size(TypeKind kind);

bool pool_init(Pool *pool, Memory *memory, const Schema *schema);
void pool_free(Pool *pool);

/* Makes room in one step for that many more than it has. */
bool pool_reserve(Pool *pool, Memory *memory, uint32_t more);

/* For pool_insert: gives a slot that has no hole a row, and returns that plus one, or zero. */
uint32_t pool_append(Pool *pool, Memory *memory, uint32_t slot);

/* Gives an absent slot a row, whose cells the caller must fill. NOT_FOUND when memory ran out. */
static inline uint32_t pool_insert(Pool *pool, Memory *memory, uint32_t slot)
{
    ASSERT(!pool_has(pool, slot));
    uint32_t page = slot / PAGE_SLOTS;
    uint32_t entry =
        page < pool->page_count && pool->pages[page] ? pool->pages[page][slot % PAGE_SLOTS] : 0;
    if (entry == 0) {
        entry = pool_append(pool, memory, slot);
    }
    if (entry == 0) {
        return NOT_FOUND;
    }
    bitset_add(&pool->present, slot);
    pool->count++;
    pool_note_rows(pool, entry - 1, 1);
    return entry - 1;
}

void pool_erase(Pool *pool, uint32_t slot);

/* Moves a column's cells to a new block. The caller owns the old one, which is returned. NULL when
 * memory ran out. */
void *pool_move_column(const Pool *pool, Memory *memory, Column *column);

/* Gives an empty pool the same slots in the same rows as `from`, with zeroed cells and flags. */
bool pool_copy_rows(Pool *pool, Memory *memory, const Pool *from);

/* Gives an empty pool the storage of `from`, whose fields have the same layout, and copies nothing.
 * Whichever of the two is freed first leaves the storage to the other. Until then a write to one is
 * a write to both, and neither may gain or lose a row. */
void pool_share(Pool *pool, Pool *from);

/* Gives the pool a copy of its own, if it shares its storage. Rows keep their numbers, and the two
 * still share strings and containers. After a failure the pool can only be freed. */
bool pool_unshare(Pool *pool, Memory *memory);

/* For a pool with the same rows as that of `from`, a column with the same layout. */
void pool_copy_column(const Pool *pool, uint32_t field, const Column *from);

/* Rebuilds in slot order, if enough rows are holes or out of order and there is memory to. True if
 * it did. */
bool pool_compact(Pool *pool, Memory *memory);

/* A new record of a row's values. */
bool pool_copy_record(const Pool *pool, Memory *memory, uint32_t row, Value *out);

#endif
