/* One field's values, a cell for each row of a pool, each no wider than its type needs. */
#ifndef ECS_COLUMN_H
#define ECS_COLUMN_H

#include "types/catalog.h"

enum {
    CACHE_LINE = 64,
    SPARE_CELLS = 8, /* Past a column's capacity, so that a vector may start at its last row. */
};

typedef struct Column {
    void *cells; /* At the start of a cache line, so that vectors straddle none. */
    const Type *type;
    TypeKind kind;
    uint32_t cell_size;
    void *allocation; /* The block that holds the cells. */
} Column;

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
