#include "ecs/chunk_compare.h"

#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>

static inline __m128i equal_quarters(const char *a, const char *b)
{
    return _mm_cmpeq_epi32(_mm_loadu_si128((const void *)a), _mm_loadu_si128((const void *)b));
}

/* Of 64 consecutive cells, with no branch: which of them differs can't be foreseen. */
static ALWAYS_INLINE uint64_t differing_cells(const char *a, const char *b, size_t size)
{
    uint64_t same = 0;
    for (size_t cell = 0; size == sizeof(uint8_t) && cell < 64; cell += 16) {
        __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(a + cell)),
                                       _mm_loadu_si128((const void *)(b + cell)));
        same |= (uint64_t)_mm_movemask_epi8(equal) << cell;
    }
    for (size_t cell = 0; size != sizeof(uint8_t) && cell < 64; cell += 4) {
        size_t at = cell * size;
        __m128i equal = equal_quarters(a + at, b + at);
        if (size == sizeof(uint64_t)) {
            __m128i halves = _mm_packs_epi32(equal, equal_quarters(a + at + 16, b + at + 16));
            equal = _mm_cmpeq_epi32(halves, _mm_set1_epi32(-1));
        }
        same |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(equal)) << cell;
    }
    return ~same;
}
#else
static ALWAYS_INLINE uint64_t differing_cells(const char *a, const char *b, size_t size)
{
    uint64_t cells = 0;
    for (size_t i = 0; i < 64; i++) {
        cells |= (uint64_t)(memcmp(a + i * size, b + i * size, size) != 0) << i;
    }
    return cells;
}
#endif

/* `size` is a constant in each copy of this. */
static ALWAYS_INLINE uint64_t differing_rows(const Pool *pool, const char *live,
                                             const ChangeScan *scan, const char *copy,
                                             uint32_t capacity, size_t size)
{
    const uint32_t *slots = pool->slots + scan->first_row;
    uint32_t count = scan->end_row - scan->first_row;
    if (count == 64 && scan->end_row <= pool->sorted_rows && slots[63] - slots[0] == 63 &&
        slots[63] < capacity) {
        return differing_cells(live, copy + slots[0] * size, size);
    }
    uint64_t rows = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] < capacity) {
            rows |= (uint64_t)(memcmp(live + i * size, copy + slots[i] * size, size) != 0) << i;
        }
    }
    return rows;
}

uint64_t chunk_differing_rows(const Pool *pool, uint32_t field, const ChangeScan *scan,
                              const void *copy, uint32_t capacity)
{
    const Column *column = &pool->columns[field];
    const char *live = column_cell(column, scan->first_row);
    switch (column->cell_size) {
    case sizeof(uint8_t):
        return differing_rows(pool, live, scan, copy, capacity, sizeof(uint8_t));
    case sizeof(uint32_t):
        return differing_rows(pool, live, scan, copy, capacity, sizeof(uint32_t));
    default:
        return differing_rows(pool, live, scan, copy, capacity, sizeof(uint64_t));
    }
}
