/* Joins the columns' changes, so that a row written in several is visited once. */
#include "modules/view/written_rows.h"

#include "ecs/changes.h"

#include <string.h>

bool written_rows_look(WrittenRows *written, Memory *memory)
{
    Pool *pool = written->pool;
    if (!ARRAY_RESERVE(memory, written->seen, pool->column_count) ||
        !bitset_reserve(&written->chunks, memory, pool->rows >> CHUNK_SHIFT)) {
        return false;
    }
    for (uint32_t field = 0; field < pool->column_count; field++) {
        if (!changes_watch(pool, memory, field)) {
            return false;
        }
    }
    memset(written->chunks.words, 0, written->chunks.word_count * sizeof(uint64_t));
    for (uint32_t field = 0; field < pool->column_count; field++) {
        ChangeScan scan = changes_since(pool, field, &written->seen.items[field]);
        while (changes_next(&scan)) {
            bitset_add(&written->chunks, scan.first_row >> CHUNK_SHIFT);
        }
    }
    return true;
}

void written_rows_free(WrittenRows *written)
{
    mem_free(written->seen.items);
    bitset_free(&written->chunks);
}
