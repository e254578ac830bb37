#include "ecs/changes.h"

#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

enum {
    CHUNK_ROWS = 1 << CHUNK_SHIFT,
    GROUP_CHUNKS = 64,
    GROUP_ROWS = GROUP_CHUNKS * CHUNK_ROWS,
};

/* Both folding and walking pass over a whole group at a glance. */
typedef struct GroupStamps {
    uint64_t latest;
    uint64_t latest_chunks; /* A bit for each whose stamp is `latest`. */
    uint64_t before_latest; /* No other's stamp is above this. */
    uint64_t chunks[GROUP_CHUNKS];
} GroupStamps;

struct ChangeLog {
    uint64_t version; /* That of the last fold that found a write. */
    GroupStamps *groups;
    uint32_t group_count;
};

static uint32_t groups_for(uint32_t rows)
{
    return (rows + GROUP_ROWS - 1) / GROUP_ROWS;
}

bool changes_reserve(Column *column, Memory *memory, uint32_t rows)
{
    ChangeLog *log = column->log;
    uint32_t needed = rows / GROUP_ROWS + 1;
    if (!log || needed <= log->group_count) {
        return true;
    }
    GroupStamps *groups = mem_resize(memory, log->groups, needed * sizeof *groups);
    if (!groups) {
        return false;
    }
    log->groups = groups;
    uint8_t *written = mem_resize(memory, column->written, (size_t)needed * GROUP_CHUNKS);
    if (!written) {
        return false;
    }
    size_t added = needed - log->group_count;
    memset(groups + log->group_count, 0, added * sizeof *groups);
    memset(written + (size_t)log->group_count * GROUP_CHUNKS, 0, added * GROUP_CHUNKS);
    column->written = written;
    log->group_count = needed;
    return true;
}

void changes_free(Column *column)
{
    if (column->log) {
        mem_free(column->log->groups);
    }
    mem_free(column->log);
    mem_free(column->written);
    column->log = NULL;
    column->written = NULL;
}

bool changes_watch(Pool *pool, Memory *memory, uint32_t field)
{
    ASSERT(field < pool->column_count);
    Column *column = &pool->columns[field];
    if (column->log) {
        return true;
    }
    column->log = mem_zeroed(memory, 1, sizeof(ChangeLog));
    if (!column->log || !changes_reserve(column, memory, pool->capacity)) {
        changes_free(column);
        return false;
    }
    column_note_rows(column, 0, pool->rows);
    pool->watched = true;
    return true;
}

#ifdef __SSE2__
static inline uint64_t nonzero_bytes(__m128i bytes)
{
    return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) ^ 0xffff;
}

/* A bit for each of a group's chunks. Every question passes over every group, and few have any. */
static inline uint64_t written_chunks(const uint8_t *written)
{
    __m128i a = _mm_loadu_si128((const void *)written);
    __m128i b = _mm_loadu_si128((const void *)(written + 16));
    __m128i c = _mm_loadu_si128((const void *)(written + 32));
    __m128i d = _mm_loadu_si128((const void *)(written + 48));
    if (nonzero_bytes(_mm_or_si128(_mm_or_si128(a, b), _mm_or_si128(c, d))) == 0) {
        return 0;
    }
    return nonzero_bytes(a) | nonzero_bytes(b) << 16 | nonzero_bytes(c) << 32 |
           nonzero_bytes(d) << 48;
}
#else
static uint64_t written_chunks(const uint8_t *written)
{
    static const uint8_t none[GROUP_CHUNKS];
    if (memcmp(written, none, sizeof none) == 0) {
        return 0;
    }
    uint64_t chunks = 0;
    for (uint32_t chunk = 0; chunk < GROUP_CHUNKS; chunk++) {
        chunks |= (uint64_t)(written[chunk] != 0) << chunk;
    }
    return chunks;
}
#endif

static void fold(const Column *column, uint32_t rows)
{
    ChangeLog *log = column->log;
    uint64_t version = log->version + 1;
    uint8_t *written = column->written;
    for (uint32_t i = 0, count = groups_for(rows); i < count; i++, written += GROUP_CHUNKS) {
        uint64_t chunks = written_chunks(written);
        if (chunks == 0) {
            continue;
        }
        GroupStamps *group = &log->groups[i];
        group->latest_chunks = chunks;
        for (uint64_t bits = chunks; bits != 0; bits &= bits - 1) {
            group->chunks[ctz64(bits)] = version;
        }
        memset(written, 0, GROUP_CHUNKS);
        group->before_latest = group->latest;
        log->version = group->latest = version;
    }
}

ChangeScan changes_since(const Pool *pool, uint32_t field, uint64_t *seen)
{
    const Column *column = &pool->columns[field];
    ASSERT(field < pool->column_count && column->log && *seen <= column->log->version);
    fold(column, pool->rows);
    ChangeScan scan = {.log = column->log, .since = *seen};
    if (*seen != column->log->version) {
        scan.rows = pool->rows;
    }
    *seen = column->log->version;
    return scan;
}

static uint64_t chunks_since(const GroupStamps *group, uint64_t since)
{
    if (group->latest <= since) {
        return 0;
    }
    if (group->before_latest <= since) {
        return group->latest_chunks;
    }
    uint64_t chunks = 0;
    for (uint32_t chunk = 0; chunk < GROUP_CHUNKS; chunk++) {
        chunks |= (uint64_t)(group->chunks[chunk] > since) << chunk;
    }
    return chunks;
}

bool changes_next(ChangeScan *scan)
{
    while (scan->chunks == 0) {
        if (scan->groups_begun * GROUP_ROWS >= scan->rows) {
            return false;
        }
        scan->chunks = chunks_since(&scan->log->groups[scan->groups_begun++], scan->since);
    }
    uint32_t first = (scan->groups_begun - 1) * GROUP_ROWS + ctz64(scan->chunks) * CHUNK_ROWS;
    scan->chunks &= scan->chunks - 1;
    if (first >= scan->rows) {
        return false;
    }
    scan->first_row = first;
    scan->end_row = first + CHUNK_ROWS < scan->rows ? first + CHUNK_ROWS : scan->rows;
    return true;
}
