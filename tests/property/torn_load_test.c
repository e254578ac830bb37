/* Files change between the reads of a load. Whatever is applied must have existed all together. */
#include "base/random.h"
#include "os/clock.h"
#include "os/disk.h"
#include "runtime/runtime.h"
#include "support/support.h"

#include <stdio.h>

enum {
    SEEDS = 40,
    PARTS = 3,
    VERSIONS = 3,
};

/* The disk, with checkouts that fall just before chosen calls. */
typedef struct ShiftingFs {
    Fs fs;
    uint64_t checkouts; /* A bit for each of the next calls. */
    bool endless;
    int version;
    int count;
    Random random;
} ShiftingFs;

static ShiftingFs shifting;

/* Each version has the hero in another file, and its number in all of them and in its script. Only
 * odd ones have a last part, which the folder's listing alone tells of. */
static void check_out(int version)
{
    char path[32];
    char text[200];
    for (int part = 0; part < PARTS; part++) {
        snprintf(path, sizeof path, "parts/%d.yaml", part);
        snprintf(text, sizeof text, "entities:\n  mark%d: {N: {n: %d}}\n%s", part, version,
                 part == version ? "  hero: {N: {n: 0}}\n" : "");
        write_file(path, text);
    }
    if (version % 2 == 1) {
        write_file("parts/odd.yaml", "entities: {odd: {N: }}\n");
    } else {
        remove("parts/odd.yaml");
    }
    snprintf(text, sizeof text, "return {update = function() world.Script.n = %d end}\n", version);
    write_file("tell.lua", text);
    shifting.version = version;
    shifting.count++;
}

static void shift(void)
{
    bool is_due = shifting.endless || (shifting.checkouts & 1);
    shifting.checkouts >>= 1;
    if (is_due) {
        check_out((shifting.version + 1 + (int)(random_next(&shifting.random) % 2)) % VERSIONS);
    }
}

static int read_shifting(const Fs *fs, const char *path, size_t limit, Buffer *bytes)
{
    (void)fs;
    shift();
    return fs_read(&DISK_FS, path, limit, bytes);
}

static int stat_shifting(const Fs *fs, const char *path, FileStatus *status)
{
    (void)fs;
    shift();
    int error = fs_stat(&DISK_FS, path, status);
    if (error == 0) {
        /* The disk's clock may not tick between two checkouts, as it would between real ones. */
        status->modified = shifting.count;
    }
    return error;
}

static int list_shifting(const Fs *fs, const char *folder, Buffer *names)
{
    (void)fs;
    shift();
    return fs_list(&DISK_FS, folder, names);
}

static Fixture *start(void **state)
{
    Fixture *fixture = *state;
    shifting =
        (ShiftingFs){.fs = {.read = read_shifting, .stat = stat_shifting, .list = list_shifting}};
    write_file("scene.yaml", "include: [parts]\nsystems: [tell.lua]\ncomponents: {N: {n: int}}\n"
                             "resources: {Script: {n: int}}\n");
    check_out(0);
    fixture_load(fixture, "scene.yaml");
    fixture->world->vm_config.test_edits.beneath = &shifting.fs;
    fixture_eval(fixture, "hero = world:find('hero'); hero.N.n = 77");
    return fixture;
}

static void assert_one_version(Fixture *fixture)
{
    fixture_eval(fixture, "step(); n = world.Script.n");
    assert_string_equal(
        fixture_eval(fixture,
                     "print(world:find('mark0').N.n - n, world:find('mark1').N.n - n, "
                     "world:find('mark2').N.n - n, (world:find('odd') and 1 or 0) - n % 2)"),
        "0\t0\t0\t0");
    assert_string_equal(fixture_eval(fixture, "print(world:find('hero') == hero, hero.N.n)"),
                        "true\t77");
}

static void reload_applies_files_that_existed_together(void **state)
{
    Fixture *fixture = start(state);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        int count_before = shifting.count;
        shifting.random = random_seeded(seed);
        shifting.checkouts = UINT64_C(1) << seed % 20;
        for (uint64_t i = 0; i < seed % 4; i++) {
            shifting.checkouts |= UINT64_C(1) << random_next(&shifting.random) % 40;
        }
        assert_ok(fixture, tess_reload(fixture->world));
        shifting.checkouts = 0;
        assert_true(shifting.count > count_before); /* Without a checkout this proves nothing. */
        assert_one_version(fixture);
    }
}

static void files_that_never_keep_still_are_refused_and_offered_again(void **state)
{
    Fixture *fixture = start(state);
    shifting.random = random_seeded(1);
    shifting.endless = true;
    assert_int_equal(tess_reload(fixture->world), TESS_ERROR);
    assert_contains(tess_error(fixture->world), "kept changing while the scene was being read");
    shifting.endless = false;
    assert_one_version(fixture);
    check_out(1);
    assert_false(watcher_poll(&fixture->world->watcher, 1));
    assert_true(watcher_poll(&fixture->world->watcher, 2));
}

/* The watcher found version 1 still. The reload then meets half of a checkout, which goes on only
 * after a while. */
static double resumes_at;

static int stat_until_resumed(const Fs *fs, const char *path, FileStatus *status)
{
    if (resumes_at > 0 && os_clock_seconds() >= resumes_at) {
        resumes_at = 0;
        check_out(2);
    }
    return stat_shifting(fs, path, status);
}

static void checkout_that_begins_after_the_watcher_spoke_is_waited_for(void **state)
{
    Fixture *fixture = start(state);
    check_out(1);
    assert_false(watcher_poll(&fixture->world->watcher, 1));
    assert_true(watcher_poll(&fixture->world->watcher, 2));
    write_file("parts/1.yaml", "entities:\n  mark1: {N: {n: 2}}\n");
    shifting.fs.stat = stat_until_resumed;
    resumes_at = os_clock_seconds() + WATCHER_SETTLE_SECONDS * 0.9;
    assert_ok(fixture, tess_reload(fixture->world));
    assert_one_version(fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(reload_applies_files_that_existed_together),
        FIXTURE_TEST(files_that_never_keep_still_are_refused_and_offered_again),
        FIXTURE_TEST(checkout_that_begins_after_the_watcher_spoke_is_waited_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
