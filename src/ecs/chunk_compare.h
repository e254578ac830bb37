/* Compares a written chunk of a column with a copy that is kept by slot. */
#ifndef ECS_CHUNK_COMPARE_H
#define ECS_CHUNK_COMPARE_H

#include "ecs/changes.h"

/* A bit for each row of the chunk that the scan is at, from the lowest. */
static inline uint64_t chunk_all_rows(const ChangeScan *scan)
{
    _Static_assert(CHUNK_SHIFT == 6, "a chunk's rows are the bits of a word");
    return UINT64_MAX >> (64 - (scan->end_row - scan->first_row));
}

/* Those of them whose cell has other bits than the copy's, holes too. `copy` has cells of the same
 * size for the slots below `capacity`, and other slots' rows count as the same. */
uint64_t chunk_differing_rows(const Pool *pool, uint32_t field, const ChangeScan *scan,
                              const void *copy, uint32_t capacity);

#endif
