/* The sparse set of one component: a presence bitset, a paged index from slot to row, a dense array
 * from row to slot, and a column for each field.
 *
 * Removal leaves a hole that the same slot gets back, so a row keeps its number until pool_compact,
 * which runs between ticks. The first `sorted_rows` rows are in ascending slot order. Cells of
 * holes and of unused rows own nothing. */
#ifndef ECS_POOL_H
#define ECS_POOL_H

#include "base/bitset.h"
#include "types/catalog.h"

enum {
    PAGE_SLOTS = 1024,
    CACHE_LINE = 64,
    SPARE_CELLS = 8, /* Past a column's capacity, so that a vector may start at its last row. */
};

/* Why a reload must leave something alone. A row has one byte of these for each field. */
enum {
    FIELD_FLAG_GIVEN = 1,   /* `spawn` or `add` gave the field. */
    FIELD_FLAG_CHANGED = 2, /* A reload found the field changed at run time. */
    FIELD_FLAG_INVALID = 4, /* Within a reload only: the value didn't survive a change of type. */
};

typedef struct Column {
    void *cells; /* At the start of a cache line, so that vectors straddle none. */
    const Type *type;
    TypeKind kind;
    uint32_t cell_size;
    void *allocation; /* The block that holds the cells. */
} Column;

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
    bool owns_memory;
    bool tracked; /* Some system's `added` or `removed` depends on it. */
    const Schema *schema;
} Pool;

static inline bool pool_has(const Pool *pool, uint32_t slot)
{
    return bitset_has(&pool->present, slot);
}

/* The slot must be present. */
static inline uint32_t pool_row(const Pool *pool, uint32_t slot)
{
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

/* The column still owns the result. */
static inline Value column_get(const Column *column, uint32_t row)
{
    if (column->kind == KIND_F32) {
        return (Value){.real = ((const float *)column->cells)[row]};
    }
    if (column->cell_size == sizeof(Value)) {
        return ((const Value *)column->cells)[row];
    }
    if (column->kind == KIND_BOOL) {
        return (Value){.integer = ((const uint8_t *)column->cells)[row]};
    }
    if (column->kind == KIND_COLOR) {
        return (Value){.integer = ((const uint32_t *)column->cells)[row]};
    }
    return (Value){.integer = ((const int32_t *)column->cells)[row]};
}

/* Only for a new row, whose cells own nothing: store_write is for the rest. The column takes the
 * value over. */
static inline void column_fill(const Column *column, uint32_t row, Value value)
{
    if (column->kind == KIND_F32) {
        ((float *)column->cells)[row] = (float)value.real;
    } else if (column->cell_size == sizeof(Value)) {
        ((Value *)column->cells)[row] = value;
    } else if (column->kind == KIND_BOOL) {
        ((uint8_t *)column->cells)[row] = (uint8_t)value.integer;
    } else {
        ((uint32_t *)column->cells)[row] = (uint32_t)value.integer;
    }
}

/* The cell must be filled again before anything reads it. */
static inline void column_release(const Column *column, uint32_t row)
{
    if (kind_owns_memory(column->kind)) {
        value_release(column->type, column_get(column, row));
    }
}

bool pool_init(Pool *pool, Memory *memory, const Schema *schema);
void pool_free(Pool *pool);

/* Makes room in one step for that many more than it has. */
bool pool_reserve(Pool *pool, Memory *memory, uint32_t more);

/* For pool_insert: gives a slot that has no hole a row, and returns that plus one, or zero. */
uint32_t pool_append(Pool *pool, Memory *memory, uint32_t slot);

/* Gives an absent slot a row, whose cells the caller must fill. NOT_FOUND when memory ran out. */
static inline uint32_t pool_insert(Pool *pool, Memory *memory, uint32_t slot)
{
    uint32_t page = slot / PAGE_SLOTS;
    uint32_t entry =
        page < pool->page_count && pool->pages[page] ? pool->pages[page][slot % PAGE_SLOTS] : 0;
    entry = entry != 0 ? entry : pool_append(pool, memory, slot);
    if (entry == 0) {
        return NOT_FOUND;
    }
    bitset_add(&pool->present, slot);
    pool->count++;
    return entry - 1;
}

void pool_erase(Pool *pool, uint32_t slot);

/* Moves a column's cells to a new block. The caller owns the old one, which is returned. NULL when
 * memory ran out. */
void *pool_move_column(const Pool *pool, Memory *memory, Column *column);

/* Gives an empty pool the same slots in the same rows as `from`, with zeroed cells and marks. */
bool pool_copy_rows(Pool *pool, Memory *memory, const Pool *from);

/* Rebuilds in slot order, if enough rows are holes or out of order and there is memory to. True if
 * it did. */
bool pool_compact(Pool *pool, Memory *memory);

/* A live record of a row's values. */
bool pool_copy_record(const Pool *pool, Memory *memory, uint32_t row, Value *out);

#endif
