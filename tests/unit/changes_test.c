/* Readers of a watched column, against a naive model of which chunks each has yet to see. */
#include "base/random.h"
#include "ecs/changes.h"
#include "ecs/store.h"
#include "support/support.h"

#include <string.h>

enum {
    SLOTS = 10000, /* More than two groups of chunks. */
    CHUNKS = SLOTS / 64 + 1,
    READERS = 3,
    STEPS = 300,
};

static const Type INT = {.kind = KIND_INT};
static const Field FIELDS[] = {{.name = "watched", .type = &INT}, {.name = "other", .type = &INT}};
static const Schema SCHEMA = {.record = {.kind = KIND_RECORD, .count = 2, .fields = FIELDS}};

typedef struct Trial {
    Memory memory;
    Store store;
    Pool pool;
    uint64_t seen[READERS];
    bool due[READERS][CHUNKS];
} Trial;

static void expect_written(Trial *trial, uint32_t row)
{
    for (int reader = 0; reader < READERS; reader++) {
        trial->due[reader][row / 64] = true;
    }
}

static void add_rows(Trial *trial, uint32_t first_slot, uint32_t end_slot)
{
    for (uint32_t slot = first_slot; slot < end_slot; slot++) {
        expect_written(trial, pool_insert(&trial->pool, &trial->memory, slot));
    }
}

/* Returns how many chunks it was shown. */
static uint32_t check_reader(Trial *trial, int reader)
{
    bool shown[CHUNKS] = {0};
    uint32_t count = 0;
    uint32_t rows = trial->pool.rows;
    for (ChangeScan scan = changes_since(&trial->pool, 0, &trial->seen[reader]);
         changes_next(&scan); count++) {
        assert_int_equal(scan.first_row % 64, 0);
        assert_int_equal(scan.end_row, scan.first_row + 64 < rows ? scan.first_row + 64 : rows);
        shown[scan.first_row / 64] = true;
    }
    assert_memory_equal(shown, trial->due[reader], (rows + 63) / 64);
    memset(trial->due[reader], 0, sizeof shown);
    return count;
}

static void start(Trial *trial, uint32_t rows)
{
    *trial = (Trial){0};
    assert_true(pool_init(&trial->pool, &trial->memory, &SCHEMA));
    add_rows(trial, 0, rows);
}

static void finish(Trial *trial)
{
    pool_free(&trial->pool);
    assert_int_equal(trial->memory.used, 0);
}

static void change_at_random(Trial *trial, Random *random)
{
    Pool *pool = &trial->pool;
    uint32_t slot = (uint32_t)(random_next(random) % pool->rows);
    uint32_t field = (uint32_t)(random_next(random) % 2);
    if (!pool_has(pool, slot)) {
        add_rows(trial, slot, slot + 1);
    } else if (random_next(random) % 3 == 0) {
        expect_written(trial, slot);
        pool_erase(pool, slot);
    } else {
        store_write(&trial->store, pool, field, slot, slot, (Value){.integer = 1});
        if (field == 0) {
            expect_written(trial, slot);
        }
    }
}

static void each_reader_sees_each_write_once_while_the_pool_grows(void **state)
{
    (void)state;
    Trial trial;
    Random random = random_seeded(1);
    start(&trial, 100);
    assert_true(changes_watch(&trial.pool, &trial.memory, 0));
    for (int step = 0; step < STEPS; step++) {
        add_rows(&trial, trial.pool.rows, trial.pool.rows + (SLOTS - 100) / STEPS);
        change_at_random(&trial, &random);
        change_at_random(&trial, &random);
        check_reader(&trial, (int)(random_next(&random) % READERS));
    }
    check_reader(&trial, 0);
    assert_int_equal(check_reader(&trial, 0), 0);
    assert_null(trial.pool.columns[1].written);
    finish(&trial);
}

static void run_of_rows_marks_just_the_chunks_that_it_touches(void **state)
{
    (void)state;
    Trial trial;
    start(&trial, 1000);
    assert_true(changes_watch(&trial.pool, &trial.memory, 0));
    assert_int_equal(check_reader(&trial, 0), 16);
    store_note_rows(&trial.store, &trial.pool, 0, 500, 0);
    store_note_rows(&trial.store, &trial.pool, 0, 63, 129);
    for (uint32_t row = 63; row < 192; row++) {
        expect_written(&trial, row);
    }
    assert_int_equal(check_reader(&trial, 0), 3);
    finish(&trial);
}

static void compaction_writes_every_row(void **state)
{
    (void)state;
    Trial trial;
    start(&trial, 4000);
    assert_true(changes_watch(&trial.pool, &trial.memory, 0));
    for (uint32_t slot = 0; slot < 640; slot++) {
        pool_erase(&trial.pool, slot);
    }
    check_reader(&trial, 0);
    assert_true(pool_compact(&trial.pool, &trial.memory));
    memset(trial.due, true, sizeof trial.due);
    assert_int_equal(check_reader(&trial, 0), 53);
    /* Into the room that compaction made, which is past what the pool had before. */
    add_rows(&trial, 4000, 5600);
    assert_int_equal(check_reader(&trial, 0), 26);
    finish(&trial);
}

static void watching_can_be_tried_again_after_memory_ran_out(void **state)
{
    (void)state;
    Trial trial;
    start(&trial, 100);
    size_t used = trial.memory.used;
    for (trial.memory.limit = used; !changes_watch(&trial.pool, &trial.memory, 0);
         trial.memory.limit += 16) {
        assert_null(trial.pool.columns[0].written);
        assert_int_equal(trial.memory.used, used);
    }
    assert_true(trial.memory.limit > used);
    assert_int_equal(check_reader(&trial, 0), 2);
    finish(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reader_sees_each_write_once_while_the_pool_grows),
        cmocka_unit_test(run_of_rows_marks_just_the_chunks_that_it_touches),
        cmocka_unit_test(compaction_writes_every_row),
        cmocka_unit_test(watching_can_be_tried_again_after_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
