/* Kernels change nothing but the speed. Each random `each` runs on the Lua VM, as a fused loop and
 * by blocks, and all must give the same hashes, output and errors.
 *
 *     kernel_property_test [COUNT [FIRST_SEED]]
 */
#include "kernel/blocks/mask.h"
#include "kernel/fused/fused.h"
#include "runtime/runtime.h"
#include "script/internals/layout.h"
#include "script/vm.h"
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

typedef enum Way {
    BY_BLOCKS,
    FUSED,
    ON_THE_VM,
} Way;

static const char *const WAY_NAMES[] = {"by blocks", "as a fused loop"};

typedef struct Tally {
    uint64_t compiled;
    uint64_t mostly_in_kernel;
    uint64_t bailing;
    uint64_t failing;
    uint64_t several_blocks;
} Tally;

typedef struct Trial {
    uint64_t count;
    uint64_t first_seed;
    Tally tallies[ON_THE_VM];
    Buffer script;
    Buffer expected;
} Trial;

/* Blocks are for states with no compiled code, such as one whose Lua has an unknown layout. */
static bool hides_layout;

bool __real_layout_is_known(lua_State *lua);
bool __wrap_layout_is_known(lua_State *lua);

bool __wrap_layout_is_known(lua_State *lua)
{
    return !hides_layout && __real_layout_is_known(lua);
}

static Way last_way(void)
{
    return fused_is_supported() ? FUSED : BY_BLOCKS;
}

/* Leaves in `said` all that can be seen of the run. */
static void run(Fixture *fixture, uint64_t seed, Way way)
{
    fixture->options.has_seed = true;
    fixture->options.seed = (int64_t)seed;
    fixture->options.no_kernels = way == ON_THE_VM;
    hides_layout = way == BY_BLOCKS;
    buffer_clear(&fixture->said);
    fixture_load(fixture, "scene.yaml");
    fixture->world->vm_config.eager_kernels = true;
    assert_int_equal(fixture->world->current.scripts->native != NULL, way == FUSED);
    for (int tick = 0; tick < TICKS; tick++) {
        uint64_t hash = 0;
        if (tess_step(fixture->world) != TESS_OK) {
            buffer_add(&fixture->said, tess_error(fixture->world));
        }
        assert_ok(fixture, tess_hash(fixture->world, &hash));
        buffer_format(&fixture->said, "hash %016" PRIx64 "\n", hash);
    }
}

static void add_up(const Fixture *fixture, Tally *tally)
{
    const System *subject = fixture->world->current.instance->ecs.schedule.order[1];
    const SystemProfile *profile = &subject->profile;
    assert_string_equal(subject->spec->name, "subject");
    tally->compiled += profile->kernel_lanes > 0;
    tally->mostly_in_kernel += profile->kernel_lanes - profile->bailed_lanes > profile->visits / 2;
    tally->bailing += profile->bailed_lanes > 0;
    tally->several_blocks += profile->kernel_lanes > (uint64_t)TICKS * BLOCK_LANES;
    tally->failing += strstr(buffer_string(&fixture->said), "error: ") != NULL;
}

static void try_seed(Fixture *fixture, Trial *trial, uint64_t seed)
{
    buffer_clear(&trial->script);
    random_each_script(seed, &trial->script);
    remove("subject.lua"); /* Some file systems flush a file that is overwritten. */
    write_file("subject.lua", buffer_string(&trial->script));
    run(fixture, seed, ON_THE_VM);
    buffer_clear(&trial->expected);
    buffer_append(&trial->expected, fixture->said.bytes, fixture->said.length);
    for (Way way = BY_BLOCKS; way <= last_way(); way++) {
        run(fixture, seed, way);
        if (strcmp(buffer_string(&trial->expected), buffer_string(&fixture->said)) != 0) {
            fprintf(stderr, "%s\nOn the VM:\n%s\nWith kernels:\n%s\n",
                    buffer_string(&trial->script), buffer_string(&trial->expected),
                    buffer_string(&fixture->said));
            fail_msg("seed %" PRIu64 " differs %s", seed, WAY_NAMES[way]);
        }
        add_up(fixture, &trial->tallies[way]);
    }
}

/* Without these, agreement would prove nothing. */
static void check_coverage(const Trial *trial, Way way)
{
    const Tally *tally = &trial->tallies[way];
    print_message("%" PRIu64 " functions %s: %" PRIu64 " finished a turn as a kernel, %" PRIu64
                  " ran most lanes there, %" PRIu64 " bailed, %" PRIu64 " raised errors, %" PRIu64
                  " took several blocks\n",
                  trial->count, WAY_NAMES[way], tally->compiled, tally->mostly_in_kernel,
                  tally->bailing, tally->failing, tally->several_blocks);
    if (trial->count >= FEWEST_CASES_TO_JUDGE) {
        assert_true(tally->compiled > trial->count * 3 / 4);
        assert_true(tally->mostly_in_kernel > trial->count * 2 / 3);
        assert_true(tally->bailing > trial->count / 10);
        assert_true(tally->failing > trial->count / 50);
    }
    assert_true(trial->count < DEFAULT_CASES || tally->several_blocks > 0);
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
    for (Way way = BY_BLOCKS; way <= last_way(); way++) {
        check_coverage(trial, way);
    }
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
