/* Holds `changed`, `order_by`, `when`, `where`, disabling, the rules of links and tweens to naive
 * models, which are in queries/ and fail a tick when they disagree. Lua, kernels, a C system,
 * physics, reloads and restores all write, in an order that the seed decides.
 *
 *     queries_property_test [CASES [FIRST_SEED]] */
#include "base/random.h"
#include "script/internals/layout.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 120
};

#ifdef HAVE_BOX2D
#define USE "physics"
#define FALLS "Body: , Collider: {sensor: true}"
#else
#define USE "transform"
#define FALLS "Velocity: {y: 60}"
#endif

static uint64_t case_count = 6;
static uint64_t first_seed = 1;

/* Without a compiler, kernels are of the other kind. */
static bool refuses_layout;

bool __real_layout_is_known(lua_State *lua);
bool __wrap_layout_is_known(lua_State *lua);

bool __wrap_layout_is_known(lua_State *lua)
{
    return !refuses_layout && __real_layout_is_known(lua);
}

/* The edits: a value, a field more or less, `enabled`, and entities deleted or added. */
static void write_scene(Random *random)
{
    char text[4096];
    const char *spare = random_up_to(random, 1) ? ", spare: string" : "";
    int x = (int)random_up_to(random, 2);
    int count = 10 + (int)random_up_to(random, 20);
    const char *enabled = random_up_to(random, 3) ? "true" : "false";
    snprintf(text, sizeof text,
             "use: " USE "\n"
             "include: %s/tests/property/queries/types.yaml\n"
             "components: {Num: {x: float, small: f32, n: i32%s}}\n"
             "prefabs:\n"
             "  Thing: {Num: {x: %d}, Position: , Worker: , Dial: ,\n"
             "          NumberMemo: , ListMemo: , RollMemo: , DialMemo: }\n"
             "  Ball: {extends: Thing, " FALLS "}\n"
             "entities:\n"
             "  thing: {prefab: Thing, count: %d}\n"
             "  cart: {prefab: Thing, enabled: %s, children: {wheel: {prefab: Thing, Flag: }}}\n",
             getenv("TESSERA_SOURCE"), spare, x, count, enabled);
    remove("scene.yaml");
    write_file("scene.yaml", text);
}

/* It destroys a home that it has only just given, before the block is written back. */
static const char *write_from_c(tess_world *world, const tess_block *block)
{
    double *xs = block->writes[0];
    tess_entity *homes = block->writes[1];
    tess_entity *owners = block->writes[2];
    uint64_t tick = (uint64_t)tess_tick(world);
    size_t lane = tick % block->count;
    tess_entity last = block->entities[block->count - 1];
    xs[lane] = (double)(tick % 3);
    homes[lane] = last;
    if (tick % 4 != 0) {
        return NULL;
    }
    owners[lane] = last;
    if (tess_entity_destroy(world, last) != TESS_OK) {
        return tess_error(world);
    }
    return tess_entity_alive(world, block->entities[lane]) ? "outlived its new owner" : NULL;
}

static void start_world(Fixture *fixture, uint64_t seed, bool no_kernels)
{
    const tess_system system = {
        .size = sizeof system,
        .name = "from_c",
        .each = write_from_c,
        .writes =
            (const char *const[]){"Num.x: float", "Worker.home: entity", "Owned.by: entity", NULL},
        .phase = TESS_PHASE_INPUT,
        .with_entities = true};
    fixture->options.has_seed = true;
    fixture->options.seed = (int64_t)seed;
    fixture->options.no_kernels = no_kernels;
    fixture_load(fixture, "scene.yaml");
    assert_ok(fixture, tess_add_system(fixture->world, &system));
    assert_ok(fixture, tess_save(fixture->world, "old.yaml"));
}

static uint64_t hash_of(Fixture *fixture)
{
    uint64_t hash = 0;
    assert_ok(fixture, tess_hash(fixture->world, &hash));
    return hash;
}

static void save_and_restore(Fixture *fixture)
{
    uint64_t before = hash_of(fixture);
    assert_ok(fixture, tess_save(fixture->world, "old.yaml"));
    assert_ok(fixture, tess_restore(fixture->world, "old.yaml"));
    assert_int_equal(hash_of(fixture), before);
}

static tess_status take_step(Fixture *fixture, Random *random)
{
    switch (random_up_to(random, 19)) {
    case 0:
    case 1:
        write_scene(random);
        return tess_reload(fixture->world);
    case 2:
        save_and_restore(fixture);
        return TESS_OK;
    case 3:
        return tess_restore(fixture->world, "old.yaml");
    default:
        return tess_step(fixture->world);
    }
}

static uint64_t run_case(Fixture *fixture, uint64_t seed, bool no_kernels)
{
    Random random = random_seeded(seed);
    write_scene(&random);
    start_world(fixture, seed, no_kernels);
    for (int step = 0; step < STEPS; step++) {
        buffer_clear(&fixture->said);
        if (take_step(fixture, &random) != TESS_OK) {
            fail_msg("seed %" PRIu64 ", step %d:\n%s", seed, step, tess_error(fixture->world));
        }
    }
    return hash_of(fixture);
}

static void queries_agree_with_their_models(void **state)
{
    static const char *const tallies[] = {"world.Tally.visits", "world.Tally.passed_over",
                                          "world.Tally.found", "world.Tally.cascaded",
                                          "world.Tally.tweened"};
    Fixture *fixture = *state;
    uint64_t totals[COUNT_OF(tallies)] = {0};
    for (uint64_t seed = first_seed; seed < first_seed + case_count; seed++) {
        uint64_t on_the_vm = run_case(fixture, seed, true);
        assert_int_equal(run_case(fixture, seed, false), on_the_vm);
        refuses_layout = true;
        assert_int_equal(run_case(fixture, seed, false), on_the_vm);
        refuses_layout = false;
        for (size_t i = 0; i < COUNT_OF(tallies); i++) {
            totals[i] += strtoull(fixture_eval(fixture, tallies[i]), NULL, 10);
        }
    }
    /* If any of these never happened, the run proved nothing of it. */
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        assert_true(totals[i] > 0);
    }
}

int main(int count, char **arguments)
{
    if (count > 1) {
        case_count = strtoull(arguments[1], NULL, 10);
    }
    if (count > 2) {
        first_seed = strtoull(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {FIXTURE_TEST(queries_agree_with_their_models)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
