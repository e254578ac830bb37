/* Which rows of a pool were written, in any column, between one look and the next. */
#ifndef MODULES_VIEW_WRITTEN_ROWS_H
#define MODULES_VIEW_WRITTEN_ROWS_H

#include "ecs/pool.h"

/* Set `pool` and zero the rest. Until the first look, writes to the pool cost nothing more. */
typedef struct WrittenRows {
    Pool *pool;
    ARRAY(uint64_t) seen; /* By column. */
    Bitset chunks;        /* What the last look found. The first finds all. */
} WrittenRows;

/* False when memory ran out, and the next look then finds what this one would have. */
bool written_rows_look(WrittenRows *written, Memory *memory);
void written_rows_free(WrittenRows *written);

static inline uint32_t written_rows_first(uint32_t chunk)
{
    return chunk << CHUNK_SHIFT;
}

/* The rows from the first to this may have holes. */
static inline uint32_t written_rows_end(const WrittenRows *written, uint32_t chunk)
{
    uint32_t end = written_rows_first(chunk + 1);
    return end < written->pool->rows ? end : written->pool->rows;
}

#endif
