/* Kernels change nothing but the speed. Each random `each` runs on the Lua VM and on every set
 * of loops that this processor has, and all must give the same hashes, output and errors.
 *
 *     kernel_property_test [COUNT [FIRST_SEED]]
 */
#include "kernel/simd/loops.h"
#include "runtime/runtime.h"
#include "support/random_each.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_CASES = 500,
    FEWEST_CASES_TO_JUDGE = 100,
    TICKS = 3,
};

typedef struct Trial {
    uint64_t count;
    uint64_t first_seed;
    uint64_t compiled;
    uint64_t mostly_in_kernel;
    uint64_t bailing;
    uint64_t failing;
    uint64_t several_blocks;
    Buffer script;
    Buffer expected;
} Trial;

/* With no loops it runs on the VM. Leaves in `said` all that can be seen of the run. */
static void run(Fixture *fixture, uint64_t seed, const LoopSet *loops)
{
    fixture->options.has_seed = true;
    fixture->options.seed = (int64_t)seed;
    fixture->options.no_kernels = !loops;
    buffer_clear(&fixture->said);
    fixture_load(fixture, "scene.yaml");
    fixture->world->vm_config.loops = loops;
    for (int tick = 0; tick < TICKS; tick++) {
        uint64_t hash = 0;
        if (tess_step(fixture->world) != TESS_OK) {
            buffer_add(&fixture->said, tess_error(fixture->world));
        }
        assert_ok(fixture, tess_hash(fixture->world, &hash));
        buffer_format(&fixture->said, "hash %016" PRIx64 "\n", hash);
    }
}

static void tally(const Fixture *fixture, Trial *trial)
{
    const System *subject = fixture->world->current.instance->ecs.schedule.order[1];
    const SystemProfile *profile = &subject->profile;
    assert_string_equal(subject->spec->name, "subject");
    trial->compiled += profile->kernel_lanes > 0;
    trial->mostly_in_kernel += profile->kernel_lanes - profile->bailed_lanes > profile->visits / 2;
    trial->bailing += profile->bailed_lanes > 0;
    trial->several_blocks += profile->kernel_lanes > (uint64_t)TICKS * BLOCK_LANES;
    trial->failing += strstr(buffer_string(&trial->expected), "error: ") != NULL;
}

static void try_seed(Fixture *fixture, Trial *trial, uint64_t seed)
{
    buffer_clear(&trial->script);
    random_each_script(seed, &trial->script);
    remove("subject.lua"); /* Some file systems flush a file that is overwritten. */
    write_file("subject.lua", buffer_string(&trial->script));
    run(fixture, seed, NULL);
    buffer_clear(&trial->expected);
    buffer_append(&trial->expected, fixture->said.bytes, fixture->said.length);
    for (unsigned rank = 0; loops_ranked(rank); rank++) {
        run(fixture, seed, loops_ranked(rank));
        if (strcmp(buffer_string(&trial->expected), buffer_string(&fixture->said)) != 0) {
            fprintf(stderr, "%s\nOn the VM:\n%s\nWith kernels:\n%s\n",
                    buffer_string(&trial->script), buffer_string(&trial->expected),
                    buffer_string(&fixture->said));
            fail_msg("seed %" PRIu64 " differs on the loops of rank %u", seed, rank);
        }
    }
    tally(fixture, trial);
}

static void random_functions_do_the_same_with_kernels_as_without(void **state)
{
    Fixture *fixture = *state;
    Trial *trial = fixture->given;
    trial->script = trial->expected = (Buffer){.memory = &fixture->memory};
    random_each_write_scene();
    for (uint64_t i = 0; i < trial->count; i++) {
        try_seed(fixture, trial, trial->first_seed + i);
    }
    buffer_free(&trial->script);
    buffer_free(&trial->expected);
    print_message("%" PRIu64 " functions: %" PRIu64 " finished a turn as a kernel, %" PRIu64
                  " ran most lanes there, %" PRIu64 " bailed, %" PRIu64 " raised errors, %" PRIu64
                  " took several blocks\n",
                  trial->count, trial->compiled, trial->mostly_in_kernel, trial->bailing,
                  trial->failing, trial->several_blocks);
    /* Without these, agreement would prove nothing. */
    if (trial->count >= FEWEST_CASES_TO_JUDGE) {
        assert_true(trial->compiled > trial->count * 3 / 4);
        assert_true(trial->mostly_in_kernel > trial->count * 2 / 3);
        assert_true(trial->bailing > trial->count / 10);
        assert_true(trial->failing > trial->count / 50);
    }
    assert_true(trial->count < DEFAULT_CASES || trial->several_blocks > 0);
}

int main(int argc, char **argv)
{
    Trial trial = {.count = argc > 1 ? strtoull(argv[1], NULL, 10) : DEFAULT_CASES,
                   .first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(
            random_functions_do_the_same_with_kernels_as_without, fixture_set_up, fixture_tear_down,
            &trial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
