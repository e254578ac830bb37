/* Random scenes with formulas, under random edits, renames and play. Each property compares two
 * ways to the same world. Usage: formulas_property_test [SEEDS [FIRST_SEED]] */
#include "support/random_formulas.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 8,
    DEFAULT_SEEDS = 20,
};

static long seed_count = DEFAULT_SEEDS;
static long first_seed;

/* What the scenes that were accepted, their saves and their reports must have held between them. */
static const char *const IN_SCENES[] = {
    "inherited",  "column",  "=pe_",         "random_int",   "pick(",  "copy",
    "count: \"=", "at: \"=", "enabled: \"=", "default: \"=", "list+",  "list-",
    "stock+",     "modes-",  "{kind = ",     "with: {p",     "[P0_0]", "[e0_0]",
    "[k0_0]",     "[p0_0]",  "[m0_0]",       "[K0_0]",       "[fn_0]"};
static const char *const IN_SAVES[] = {"with: {",  "clone: true", "added: [",      "changed: [",
                                       "given: [", "counts: [",   "enabled: false"};
static const char *const IN_REPORTS[] = {" updated",    " spawned",
                                         " destroyed",  "renamed from",
                                         "was deleted", "kept (changed at run time)"};

typedef struct Trial {
    Fixture *fixture;
    long seed;
    Random random;
    Genome genome;
    Genome accepted; /* What the running world was last given. */
    Buffer scene;
    Buffer earlier_scene;
    Buffer text;
    Buffer expected;
    Buffer script;
    uint32_t in_scenes, in_saves, in_reports; /* A bit for each that has been met. */
    long refusals;
    long changes;
} Trial;

int __wrap_fsync(int descriptor);

/* Thousands of saves are made, and none need outlast a crash. */
int __wrap_fsync(int descriptor)
{
    (void)descriptor;
    return 0;
}

static uint32_t words_within(const char *text, const char *const *words, size_t count)
{
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found |= (uint32_t)(strstr(text, words[i]) != NULL) << i;
    }
    return found;
}

static void assert_met(uint32_t found, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(found >> i & 1)) {
            fail_msg("no case reached \"%s\"", words[i]);
        }
    }
}

static void fail_trial(Trial *trial, const char *what, const char *detail)
{
    fprintf(stderr, "--- before\n%s--- after\n%s--- detail\n%s\n",
            buffer_string(&trial->earlier_scene), buffer_string(&trial->scene), detail);
    fail_msg("seed %ld: %s", trial->seed, what);
}

static void assert_same(Trial *trial, const char *what, const char *actual)
{
    const char *expected = buffer_string(&trial->expected);
    size_t line = 0;
    size_t at = 0;
    for (; expected[at] && expected[at] == actual[at]; at++) {
        line = expected[at] == '\n' ? at + 1 : line;
    }
    if (expected[at] != actual[at]) {
        Buffer detail = {.memory = &trial->fixture->memory};
        buffer_format(&detail, "expected %.*s\nbut found %.*s", (int)strcspn(expected + line, "\n"),
                      expected + line, (int)strcspn(actual + line, "\n"), actual + line);
        fail_trial(trial, what, buffer_string(&detail));
    }
}

static void expect(Trial *trial, const char *text)
{
    buffer_clear(&trial->expected);
    buffer_add(&trial->expected, text);
}

static tess_status try_lua(Trial *trial, tess_world *world, const Genome *genome, const char *lua)
{
    buffer_clear(&trial->text);
    buffer_add(&trial->text, "names = ");
    genome_write_names(genome, &trial->text);
    buffer_format(&trial->text, "\n%s", lua);
    buffer_clear(&trial->fixture->said);
    return tess_eval(world, buffer_string(&trial->text));
}

/* Returns what it printed. */
static const char *run_lua(Trial *trial, tess_world *world, const Genome *genome, const char *lua)
{
    if (try_lua(trial, world, genome, lua) != TESS_OK) {
        fail_trial(trial, "Lua failed", tess_error(world));
    }
    return buffer_string(&trial->fixture->said);
}

static void write_scene(Trial *trial, Genome *genome, const char *ballast)
{
    buffer_clear(&trial->scene);
    genome_write_scene(genome, ballast, &trial->scene);
    remove("scene.yaml"); /* Overwriting it could wait for the disk. */
    write_file("scene.yaml", buffer_string(&trial->scene));
}

/* A scene can be refused for only one reason. */
static bool succeeded(Trial *trial, tess_world *world, tess_status status)
{
    if (status != TESS_OK && !strstr(tess_error(world), "by zero")) {
        fail_trial(trial, "a good scene was refused", tess_error(world));
    }
    return status == TESS_OK;
}

/* NULL if a formula fails. */
static tess_world *load(Trial *trial, const char *lua)
{
    tess_world *world = NULL;
    assert_int_equal(tess_world_create(&trial->fixture->options, &world), TESS_OK);
    if (succeeded(trial, world, tess_load(world, "scene.yaml"))) {
        run_lua(trial, world, &trial->genome, buffer_string(&trial->script));
        run_lua(trial, world, &trial->genome, "world.Ballast.n = 1.5");
        if (succeeded(trial, world, try_lua(trial, world, &trial->genome, lua))) {
            return world;
        }
    }
    tess_world_destroy(world);
    return NULL;
}

static void accept(Trial *trial)
{
    trial->accepted = trial->genome;
    buffer_clear(&trial->earlier_scene);
    buffer_add(&trial->earlier_scene, buffer_string(&trial->scene));
    trial->in_scenes |= words_within(buffer_string(&trial->scene), IN_SCENES, COUNT_OF(IN_SCENES));
}

static tess_world *begin(Trial *trial, long seed, bool draws, const char *lua)
{
    tess_world *world = NULL;
    trial->seed = seed;
    trial->random = random_seeded((uint64_t)seed);
    while (!world) {
        genome_init(&trial->genome, &trial->random, draws);
        write_scene(trial, &trial->genome, "float");
        world = load(trial, lua);
    }
    accept(trial);
    return world;
}

static const char *save(Trial *trial, tess_world *world, const char *path)
{
    remove(path);
    assert_int_equal(tess_save(world, path), TESS_OK);
    buffer_clear(&trial->text);
    read_file(path, &trial->text);
    trial->in_saves |= words_within(buffer_string(&trial->text), IN_SAVES, COUNT_OF(IN_SAVES));
    return buffer_string(&trial->text);
}

/* What formulas gave may include a component that a script has added and removed, until they run
 * again. A restore always runs them. */
static const char *save_without_results(Trial *trial, tess_world *world)
{
    save(trial, world, "after.yaml");
    for (char *at = trial->text.bytes; (at = strstr(at, "derived: {")) != NULL;) {
        at = strchr(at, '{') + 1;
        char *end = at;
        for (int depth = 1; depth > 0; end++) {
            depth += (*end == '{') - (*end == '}');
        }
        memmove(at, end - 1, strlen(end - 1) + 1);
    }
    return trial->text.bytes;
}

static uint64_t hash_of(tess_world *world)
{
    uint64_t hash = 0;
    assert_int_equal(tess_hash(world, &hash), TESS_OK);
    return hash;
}

/* It leaves the earlier world in before.yaml. A save shows more than a hash: all that formulas
 * gave. */
static tess_status reload(Trial *trial, tess_world *world)
{
    expect(trial, save(trial, world, "before.yaml"));
    buffer_clear(&trial->fixture->said);
    tess_status status = tess_reload(world);
    if (status == TESS_OK) {
        trial->in_reports |=
            words_within(buffer_string(&trial->fixture->said), IN_REPORTS, COUNT_OF(IN_REPORTS));
    }
    return status;
}

static void assert_unchanged(Trial *trial, tess_world *world)
{
    assert_same(trial, "a refused reload changed the world", save(trial, world, "after.yaml"));
}

/* Whether the world took the genome. If not, the edit is undone. */
static bool try_edit(Trial *trial, tess_world *world)
{
    uint64_t hash = hash_of(world);
    write_scene(trial, &trial->genome, "float");
    if (succeeded(trial, world, reload(trial, world))) {
        trial->changes += hash_of(world) != hash;
        return true;
    }
    assert_unchanged(trial, world);
    trial->refusals++;
    trial->genome = trial->accepted;
    return false;
}

static void edit_and_rename(Trial *trial)
{
    genome_edit(&trial->genome, &trial->random);
    if (random_next(&trial->random) % 3 == 0) {
        genome_rename(&trial->genome, &trial->random);
    }
}

static void play(Trial *trial, tess_world *world, const Genome *genome, int round)
{
    char lua[64];
    snprintf(lua, sizeof lua, "play(%ld)", trial->seed * ROUNDS + round);
    run_lua(trial, world, genome, lua);
}

static void compare_with_fresh_loads(Trial *trial, long seed)
{
    bool draws = seed % 2 == 0;
    const char *populate = draws ? "populate(true)" : "populate(false)";
    tess_world *world = begin(trial, seed, draws, populate);
    for (int round = 0; round < ROUNDS; round++) {
        edit_and_rename(trial);
        write_scene(trial, &trial->genome, "float");
        tess_world *fresh = load(trial, populate);
        if (try_edit(trial, world) != (fresh != NULL)) {
            fail_trial(trial, "only one of a load and a reload was refused", tess_error(world));
        }
        if (fresh) {
            expect(trial, run_lua(trial, fresh, &trial->genome, "list()"));
            assert_same(trial, "a reload differs from a load",
                        run_lua(trial, world, &trial->genome, "list()"));
            accept(trial);
        }
        tess_world_destroy(fresh);
    }
    tess_world_destroy(world);
}

/* Ballast.n is 1.5, so as an int it refuses a reload once all else has been done. */
static void refuse_at_the_last_step(Trial *trial, tess_world *world)
{
    write_scene(trial, &trial->genome, "int");
    assert_int_equal(reload(trial, world), TESS_ERROR);
    assert_unchanged(trial, world);
}

static void compare_with_restores(Trial *trial, long seed)
{
    tess_world *worlds[] = {begin(trial, seed, true, ""), load(trial, "")};
    for (int round = 0; round < ROUNDS; round++) {
        /* They take turns, so that what a restore made is reloaded too. */
        tess_world *reloaded = worlds[round / 2 % 2];
        tess_world *restored = worlds[1 - round / 2 % 2];
        play(trial, reloaded, &trial->genome, round);
        edit_and_rename(trial);
        refuse_at_the_last_step(trial, reloaded);
        bool was_taken = try_edit(trial, reloaded);
        if (succeeded(trial, restored, tess_restore(restored, "before.yaml")) != was_taken) {
            fail_trial(trial, "only one of a restore and a reload was refused", "");
        }
        if (!was_taken) {
            write_scene(trial, &trial->genome, "float");
            assert_int_equal(tess_restore(restored, "before.yaml"), TESS_OK);
        }
        expect(trial, save_without_results(trial, reloaded));
        assert_same(trial, "a restore differs from a reload",
                    save_without_results(trial, restored));
        assert_int_equal(hash_of(restored), hash_of(reloaded));
        accept(trial);
    }
    tess_world_destroy(worlds[0]);
    tess_world_destroy(worlds[1]);
}

/* The two get the same play and the same edits, but the twin is never renamed. */
static void compare_with_first_names(Trial *trial, long seed)
{
    tess_world *world = begin(trial, seed, true, "");
    tess_world *twin = load(trial, "");
    Genome unrenamed = trial->genome;
    for (int round = 0; round < ROUNDS; round++) {
        play(trial, world, &trial->genome, round);
        play(trial, twin, &unrenamed, round);
        if (round % 2 == 0) {
            genome_rename(&trial->genome, &trial->random);
        } else {
            genome_edit(&trial->genome, &trial->random);
        }
        if (try_edit(trial, world)) {
            memcpy(unrenamed.genes, trial->genome.genes, sizeof unrenamed.genes);
            write_scene(trial, &unrenamed, "float");
            assert_int_equal(round % 2 == 0 ? TESS_OK : tess_reload(twin), TESS_OK);
            write_scene(trial, &trial->genome, "float");
        } else if (round % 2 == 0) {
            fail_trial(trial, "a rename was refused", tess_error(world));
        }
        expect(trial, run_lua(trial, twin, &unrenamed, "list(true)"));
        assert_same(trial, "a rename changed a value",
                    run_lua(trial, world, &trial->genome, "list(true)"));
        accept(trial);
    }
    tess_world_destroy(world);
    tess_world_destroy(twin);
}

static void edit_constants_under_play(Trial *trial, long seed)
{
    tess_world *world = begin(trial, seed, true, "");
    for (int round = 0; round < ROUNDS / 2; round++) {
        play(trial, world, &trial->genome, round);
        run_lua(trial, world, &trial->genome, "mark()");
        genome_edit_constants(&trial->genome, &trial->random);
        try_edit(trial, world);
        run_lua(trial, world, &trial->genome, "check_marks()");
    }
    tess_world_destroy(world);
}

/* What it returns is good only for its tallies. */
static Trial run_seeds(Fixture *fixture, void (*property)(Trial *, long))
{
    Buffer empty = {.memory = &fixture->memory};
    Trial trial = {.fixture = fixture,
                   .scene = empty,
                   .earlier_scene = empty,
                   .text = empty,
                   .expected = empty,
                   .script = empty};
    buffer_format(&trial.text, "%s/tests/property/formulas_play.lua", getenv("TESSERA_SOURCE"));
    read_file(buffer_string(&trial.text), &trial.script);
    for (long seed = first_seed; seed < first_seed + seed_count; seed++) {
        property(&trial, seed);
    }
    buffer_free(&trial.scene);
    buffer_free(&trial.earlier_scene);
    buffer_free(&trial.text);
    buffer_free(&trial.expected);
    buffer_free(&trial.script);
    return trial;
}

/* A run of a few seeds, to look into a failure, can't be expected to reach everything. */
static void assert_reached_enough(const Trial *trial)
{
    if (seed_count >= DEFAULT_SEEDS) {
        assert_met(trial->in_scenes, IN_SCENES, COUNT_OF(IN_SCENES));
        assert_true(trial->changes > seed_count * ROUNDS / 3);
    }
}

static void reload_of_an_untouched_world_equals_a_fresh_load(void **state)
{
    Trial trial = run_seeds(*state, compare_with_fresh_loads);
    assert_reached_enough(&trial);
    assert_true(trial.refusals > 0 || seed_count < DEFAULT_SEEDS);
}

static void restore_under_edited_files_equals_the_reload(void **state)
{
    Trial trial = run_seeds(*state, compare_with_restores);
    assert_reached_enough(&trial);
    if (seed_count >= DEFAULT_SEEDS) {
        assert_true(trial.refusals > 0);
        assert_met(trial.in_saves, IN_SAVES, COUNT_OF(IN_SAVES));
        assert_met(trial.in_reports, IN_REPORTS, COUNT_OF(IN_REPORTS));
    }
}

static void a_rename_changes_no_value_now_or_later(void **state)
{
    Trial trial = run_seeds(*state, compare_with_first_names);
    assert_reached_enough(&trial);
}

static void an_edit_to_a_constant_never_overrules_play(void **state)
{
    Trial trial = run_seeds(*state, edit_constants_under_play);
    assert_true(trial.changes >= seed_count);
}

int main(int count, char **arguments)
{
    seed_count = count > 1 ? strtol(arguments[1], NULL, 10) : seed_count;
    first_seed = count > 2 ? strtol(arguments[2], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(reload_of_an_untouched_world_equals_a_fresh_load),
        FIXTURE_TEST(restore_under_edited_files_equals_the_reload),
        FIXTURE_TEST(a_rename_changes_no_value_now_or_later),
        FIXTURE_TEST(an_edit_to_a_constant_never_overrules_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
