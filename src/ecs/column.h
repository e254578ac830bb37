/* One field's values, a cell for each row of a pool, each no wider than its type needs. */
#ifndef ECS_COLUMN_H
#define ECS_COLUMN_H

#include "types/catalog.h"

enum {
    CACHE_LINE = 64,
    SPARE_CELLS = 8, /* Past a column's capacity, so that a vector may start at its last row. */
    CHUNK_SHIFT = 6, /* Writes are tracked for this power of two of rows at a time. */
};

typedef struct ChangeLog ChangeLog;

typedef struct Column {
    void *cells; /* At the start of a cache line, so that vectors straddle none. */
    const Type *type;
    TypeKind kind;
    uint32_t cell_size;
    void *allocation; /* The block that holds the cells. */
    uint8_t *written; /* A byte for each chunk of rows, or NULL if unwatched. See changes.h. */
    ChangeLog *log;
} Column;

static inline void column_note_rows(const Column *column, uint32_t first_row, uint32_t count)
{
    uint8_t *written = column->written;
    if (!written || count == 0) {
        return;
    }
    uint32_t last = (first_row + count - 1) >> CHUNK_SHIFT;
    for (uint32_t chunk = first_row >> CHUNK_SHIFT; chunk <= last; chunk++) {
        written[chunk] = 1;
    }
}

static inline void *column_cell(const Column *column, uint32_t row)
{
    return (char *)column->cells + (size_t)row * column->cell_size;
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

#endif
