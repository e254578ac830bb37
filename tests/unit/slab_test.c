#include "base/random.h"
#include "base/slab.h"
#include "support/support.h"

#include <stdalign.h>
#include <string.h>

enum {
    BLOCKS = 20000
};

static unsigned char *blocks[BLOCKS];

static void fill(Slabs *slabs, size_t size)
{
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = slab_alloc(slabs, size);
        assert_non_null(blocks[i]);
    }
}

static void empty(Slabs *slabs)
{
    for (size_t i = 0; i < BLOCKS; i++) {
        if (blocks[i]) {
            slab_free(slabs, blocks[i]);
        }
        blocks[i] = NULL;
    }
}

static void blocks_are_aligned_and_never_overlap(void **state)
{
    (void)state;
    static size_t sizes[BLOCKS];
    Slabs slabs = {0};
    Random random = random_seeded(1);
    for (int step = 0; step < 10 * BLOCKS; step++) {
        size_t i = random_up_to(&random, BLOCKS - 1);
        unsigned char expected[SLAB_LARGEST_BLOCK];
        memset(expected, (int)(i % 251), sizeof expected);
        if (blocks[i]) {
            assert_int_equal(memcmp(blocks[i], expected, sizes[i]), 0);
            slab_free(&slabs, blocks[i]);
            blocks[i] = NULL;
            continue;
        }
        sizes[i] = 1 + random_up_to(&random, SLAB_LARGEST_BLOCK - 1);
        blocks[i] = slab_alloc(&slabs, sizes[i]);
        assert_int_equal((uintptr_t)blocks[i] % alignof(max_align_t), 0);
        memcpy(blocks[i], expected, sizes[i]);
    }
    empty(&slabs);
    slab_release_all(&slabs);
    assert_int_equal(slabs.used_count + slabs.spare_count, 0);
}

static void emptied_slabs_serve_other_sizes(void **state)
{
    (void)state;
    Slabs slabs = {0};
    fill(&slabs, 64);
    size_t peak = slabs.used_count;
    empty(&slabs);
    fill(&slabs, 48);
    assert_int_equal(slabs.used_count + slabs.spare_count, peak);
    empty(&slabs);
    slab_release_all(&slabs);
}

static void many_emptied_slabs_go_back_to_the_system(void **state)
{
    (void)state;
    Slabs slabs = {0};
    fill(&slabs, SLAB_LARGEST_BLOCK);
    size_t peak = slabs.used_count;
    empty(&slabs);
    assert_true(slabs.used_count + slabs.spare_count < peak / 2);
    slab_release_all(&slabs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_and_never_overlap),
        cmocka_unit_test(emptied_slabs_serve_other_sizes),
        cmocka_unit_test(many_emptied_slabs_go_back_to_the_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
