/* The watcher, on a clock of the test's own, against the ways in which editors save. */
#include "os/disk.h"
#include "runtime/runtime.h"
#include "support/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char ORCS[] = "parts/orcs.yaml";

static double now;

static void write_orcs(const char *path, int hp)
{
    char text[80];
    snprintf(text, sizeof text, "prefabs: {Orc: {Health: {hp: %d}}}\n", hp);
    write_file(path, text);
}

static bool poll_after(Fixture *fixture, double seconds)
{
    now += seconds;
    return watcher_poll(&fixture->world->watcher, now);
}

static Fixture *start(void **state)
{
    write_file("scene.yaml", "include: [parts]\ncomponents: {Health: {hp: int}}\n");
    write_orcs(ORCS, 1);
    fixture_load(*state, "scene.yaml");
    fixture_eval(*state, "orc = world:spawn('Orc')");
    assert_false(poll_after(*state, 1));
    return *state;
}

static void assert_seen_once_still(Fixture *fixture)
{
    assert_false(poll_after(fixture, 0.01));
    assert_true(poll_after(fixture, 0.05));
}

static void assert_reloads_to(Fixture *fixture, const char *hp)
{
    assert_seen_once_still(fixture);
    assert_ok(fixture, tess_reload(fixture->world));
    assert_string_equal(fixture_eval(fixture, "orc.Health.hp"), hp);
    assert_false(poll_after(fixture, 1));
    assert_false(poll_after(fixture, 1));
}

static void each_save_by_rename_is_seen(void **state)
{
    Fixture *fixture = start(state);
    write_orcs("parts/.orcs.tmp", 2);
    assert_int_equal(rename("parts/.orcs.tmp", ORCS), 0);
    assert_reloads_to(fixture, "2");
    write_orcs("parts/.orcs.tmp", 3);
    assert_int_equal(rename("parts/.orcs.tmp", ORCS), 0);
    assert_reloads_to(fixture, "3");
}

static void save_by_delete_and_create_is_seen_as_one_edit(void **state)
{
    Fixture *fixture = start(state);
    assert_int_equal(remove(ORCS), 0);
    assert_false(poll_after(fixture, 0.01));
    assert_false(poll_after(fixture, 0.2));
    write_orcs(ORCS, 2);
    assert_reloads_to(fixture, "2");
}

static void second_save_of_the_same_size_and_time_is_seen(void **state)
{
    Fixture *fixture = start(state);
    struct stat first;
    write_orcs(ORCS, 2);
    assert_int_equal(stat(ORCS, &first), 0);
    assert_reloads_to(fixture, "2");
    write_orcs(ORCS, 3);
    assert_int_equal(
        utimensat(AT_FDCWD, ORCS, (struct timespec[]){first.st_atim, first.st_mtim}, 0), 0);
    assert_reloads_to(fixture, "3");
}

static void new_file_in_an_included_folder_is_seen(void **state)
{
    Fixture *fixture = start(state);
    write_file("parts/more/tough.yaml", "patch: {Orc: {Health: {hp: 2}}}\n");
    assert_reloads_to(fixture, "2");
    write_file("parts/more/tougher.yaml", "patch: {Orc: {Health: {hp: 3}}}\n");
    assert_reloads_to(fixture, "3");
}

static void editors_own_files_and_unchanged_saves_are_not_edits(void **state)
{
    Fixture *fixture = start(state);
    write_orcs("parts/.orcs.yaml", 2);
    write_orcs("parts/orcs.yaml~", 2);
    write_orcs("parts/#orcs.yaml#", 2);
    write_orcs(ORCS, 1);
    assert_false(poll_after(fixture, 1));
    assert_false(poll_after(fixture, 1));
}

static void truncated_file_costs_no_instance_anything(void **state)
{
    Fixture *fixture = start(state);
    write_file(ORCS, "");
    assert_false(poll_after(fixture, 0.01));
    assert_false(poll_after(fixture, 0.2));
    assert_true(poll_after(fixture, 1));
    assert_int_equal(tess_reload(fixture->world), TESS_ERROR);
    assert_false(poll_after(fixture, 1));
    assert_false(poll_after(fixture, 1));
    write_orcs(ORCS, 1);
    assert_reloads_to(fixture, "1");
    write_orcs(ORCS, 2);
    assert_reloads_to(fixture, "2");
}

static void file_that_only_a_refused_edit_names_is_watched(void **state)
{
    Fixture *fixture = start(state);
    write_file("scene.yaml", "include: [parts, later.yaml]\ncomponents: {Health: {hp: int}}\n");
    assert_seen_once_still(fixture);
    assert_int_equal(tess_reload(fixture->world), TESS_ERROR);
    write_file("later.yaml", "patch: {Orc: {Health: {hp: 2}}}\n");
    assert_reloads_to(fixture, "2");
}

static void failed_switch_does_not_swallow_an_edit(void **state)
{
    Fixture *fixture = start(state);
    write_file("broken.yaml", "nonsense: 1\n");
    write_orcs(ORCS, 2);
    assert_false(poll_after(fixture, 0.01));
    assert_int_equal(tess_eval(fixture->world, "world:switch('broken.yaml')"), TESS_ERROR);
    assert_reloads_to(fixture, "2");
}

static int stats;

static int count_stat(const Fs *fs, const char *path, FileStatus *status)
{
    (void)fs;
    stats++;
    return fs_stat(&DISK_FS, path, status);
}

/* So many that the sweep alone would take seconds to find an edit. */
static Fixture *start_among_many(void **state)
{
    for (int i = 0; i < 300; i++) {
        char path[32];
        snprintf(path, sizeof path, "parts/a%d.yaml", i);
        write_file(path, "# nothing\n");
    }
    return start(state);
}

static void idle_poll_looks_at_few_files_and_an_edit_is_still_seen_at_once(void **state)
{
    Fixture *fixture = start_among_many(state);
    if (fixture->world->watcher.unnotified) {
        skip();
    }
    static Fs counting;
    counting = DISK_FS;
    counting.stat = count_stat;
    fixture->world->vm_config.test_edits.beneath = &counting;
    write_file("log.txt", "begun\n");
    assert_false(poll_after(fixture, 0.01));
    stats = 0;
    for (int i = 0; i < 10; i++) {
        write_file("log.txt", "a log beside the scene grows\n");
        assert_false(poll_after(fixture, 0.01));
    }
    assert_in_range(stats, 1, 30);
    write_orcs(ORCS, 2);
    assert_reloads_to(fixture, "2");
    write_orcs("parts/.orcs.tmp", 3);
    assert_int_equal(rename("parts/.orcs.tmp", ORCS), 0);
    assert_reloads_to(fixture, "3");
}

static void edit_through_a_link_is_seen_at_once(void **state)
{
    write_file("elsewhere/tough.yaml", "# nothing\n");
    write_file("parts/a0.yaml", "");
    assert_int_equal(symlink("../elsewhere/tough.yaml", "parts/tough.yaml"), 0);
    Fixture *fixture = start_among_many(state);
    if (fixture->world->watcher.unnotified) {
        skip();
    }
    write_file("elsewhere/new", "patch: {Orc: {Health: {hp: 2}}}\n");
    assert_int_equal(rename("elsewhere/new", "elsewhere/tough.yaml"), 0);
    assert_reloads_to(fixture, "2");
}

static void edit_of_which_no_word_comes_is_found_by_the_sweep(void **state)
{
    Fixture *fixture = start_among_many(state);
    write_orcs(ORCS, 2);
    os_notifier_drain(&fixture->world->watcher.notifier);
    assert_false(poll_after(fixture, 4));
    assert_true(poll_after(fixture, 0.05));
}

/* A closed descriptor refuses every subscription, as a system that has none left does. */
static void with_no_notifications_every_kind_of_edit_is_found_by_polling(void **state)
{
    Fixture *fixture = start_among_many(state);
    Watcher *watcher = &fixture->world->watcher;
    os_notifier_close(&watcher->notifier);
    watcher->notifier = (OsNotifier){.descriptor = -1, .is_open = true};
    assert_ok(fixture, tess_reload(fixture->world));
    assert_false(poll_after(fixture, 1));
    assert_true(watcher->unnotified);
    const char *const paths[] = {ORCS, "parts/new.yaml", "parts/a150.yaml"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char text[80];
        snprintf(text, sizeof text, "prefabs: {Orc%zu: {Health: {hp: 2}}}\n", i);
        write_file(paths[i], text);
        assert_false(poll_after(fixture, 0.1));
        assert_true(poll_after(fixture, 0.05));
        assert_ok(fixture, tess_reload(fixture->world));
        assert_false(poll_after(fixture, 1));
        snprintf(text, sizeof text, "world:prefab('Orc%zu').Health.hp", i);
        assert_string_equal(fixture_eval(fixture, text), "2");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_save_by_rename_is_seen),
        FIXTURE_TEST(save_by_delete_and_create_is_seen_as_one_edit),
        FIXTURE_TEST(second_save_of_the_same_size_and_time_is_seen),
        FIXTURE_TEST(new_file_in_an_included_folder_is_seen),
        FIXTURE_TEST(editors_own_files_and_unchanged_saves_are_not_edits),
        FIXTURE_TEST(truncated_file_costs_no_instance_anything),
        FIXTURE_TEST(file_that_only_a_refused_edit_names_is_watched),
        FIXTURE_TEST(failed_switch_does_not_swallow_an_edit),
        FIXTURE_TEST(idle_poll_looks_at_few_files_and_an_edit_is_still_seen_at_once),
        FIXTURE_TEST(edit_through_a_link_is_seen_at_once),
        FIXTURE_TEST(edit_of_which_no_word_comes_is_found_by_the_sweep),
        FIXTURE_TEST(with_no_notifications_every_kind_of_edit_is_found_by_polling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
