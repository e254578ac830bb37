/* Tells any number of readers which rows of a column were written since each last asked, 64 rows at
 * a time. A row that is added or removed counts as written, and so does every row when the pool is
 * compacted. Rows that compaction drops from the end aren't shown: compare with `pool->rows`.
 *
 * A write only sets its chunk's byte in `column->written`. Asking folds those bytes into a version
 * stamp for each chunk, so a reader keeps one number and the column knows nothing of its readers.
 */
#ifndef ECS_CHANGES_H
#define ECS_CHANGES_H

#include "ecs/pool.h"

/* The column is watched from now on, for as long as its pool lives. Watching it again does nothing.
 * False when memory ran out. */
bool changes_watch(Pool *pool, Memory *memory, uint32_t field);

typedef struct ChangeScan {
    const ChangeLog *log;
    uint64_t since;
    uint64_t chunks; /* Those of the group in hand that are yet to be shown. */
    uint32_t groups_begun;
    uint32_t rows;
    uint32_t first_row; /* The chunk that changes_next found. It may have holes. */
    uint32_t end_row;
} ChangeScan;

/* Starts a walk over what was written since `*seen`, and moves that up to now. A reader starts with
 * zero, and is then shown every row. What is written during the walk is shown next time. */
ChangeScan changes_since(const Pool *pool, uint32_t field, uint64_t *seen);

/* Goes on to the next written chunk, in ascending order. False at the end. */
bool changes_next(ChangeScan *scan);

/* For the pool: makes room for that many rows, if the column is watched. */
bool changes_reserve(Column *column, Memory *memory, uint32_t rows);
void changes_free(Column *column);

#endif
