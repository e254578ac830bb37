/* A save that goes wrong halfway harms neither the save before it nor the running world. */
#include "support/support.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t hash_of(Fixture *fixture)
{
    uint64_t hash = 0;
    assert_ok(fixture, tess_hash(fixture->world, &hash));
    return hash;
}

/* Returns the hash of save.yaml, and leaves the world different from it. */
static uint64_t save_and_play_on(Fixture *fixture, const char *play)
{
    write_file("scene.yaml", "components: {Note: {text: string}}\n"
                             "entities: {e: {Note: {text: \"\\ncomplete: true\\n\"}}}\n");
    fixture_load(fixture, "scene.yaml");
    assert_ok(fixture, tess_save(fixture->world, "save.yaml"));
    uint64_t saved = hash_of(fixture);
    fixture_eval(fixture, play);
    assert_int_not_equal(hash_of(fixture), saved);
    return saved;
}

static const char GROW[] = "for _ = 1, 2000 do world:spawn{Note = {text = 'more'}} end";

/* Saves in a child process that has room for only so many bytes, and returns how it ended. */
static int save_with_room_for(Fixture *fixture, rlim_t bytes, void (*when_full)(int))
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        bool refused =
            signal(SIGXFSZ, when_full) != SIG_ERR &&
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes}) == 0 &&
            tess_save(fixture->world, "save.yaml") == TESS_ERROR &&
            strstr(tess_error(fixture->world), "can't save to 'save.yaml': File too large");
        _exit(refused ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void die(int signal_number)
{
    (void)signal_number;
    raise(SIGKILL);
}

static void previous_save_opens_after_a_kill_during_the_next(void **state)
{
    Fixture *fixture = *state;
    uint64_t saved = save_and_play_on(fixture, GROW);
    int status = save_with_room_for(fixture, 20000, die);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_ok(fixture, tess_restore(fixture->world, "save.yaml"));
    assert_int_equal(hash_of(fixture), saved);
}

static void previous_save_opens_after_the_disk_fills(void **state)
{
    Fixture *fixture = *state;
    uint64_t saved = save_and_play_on(fixture, GROW);
    struct stat whole;
    assert_ok(fixture, tess_save(fixture->world, "whole.yaml"));
    assert_int_equal(stat("whole.yaml", &whole), 0);
    assert_int_equal(save_with_room_for(fixture, 0, SIG_IGN), 0);
    assert_int_equal(save_with_room_for(fixture, 20000, SIG_IGN), 0);
    assert_int_equal(save_with_room_for(fixture, (rlim_t)whole.st_size - 1, SIG_IGN), 0);
    glob_t litter = {0};
    assert_int_equal(glob(".*.tmp", 0, NULL, &litter), GLOB_NOMATCH);
    globfree(&litter);
    assert_ok(fixture, tess_restore(fixture->world, "save.yaml"));
    assert_int_equal(hash_of(fixture), saved);
}

static void save_cut_off_at_any_byte_is_refused(void **state)
{
    Fixture *fixture = *state;
    uint64_t saved = save_and_play_on(fixture, "step(1)");
    uint64_t running = hash_of(fixture);
    Buffer whole = {.memory = &fixture->memory};
    read_file("save.yaml", &whole);
    for (size_t length = 0; length < whole.length; length++) {
        write_bytes("cut.yaml", whole.bytes, length);
        assert_int_equal(tess_restore(fixture->world, "cut.yaml"), TESS_ERROR);
        assert_contains(tess_error(fixture->world), length < strlen("format: 1\ntessera: save")
                                                        ? "isn't a Tessera save"
                                                        : "cut off");
        assert_int_equal(hash_of(fixture), running);
    }
    buffer_free(&whole);
    assert_ok(fixture, tess_restore(fixture->world, "save.yaml"));
    assert_int_equal(hash_of(fixture), saved);
}

static void save_keeps_a_symbolic_link_and_the_files_mode(void **state)
{
    Fixture *fixture = *state;
    struct stat status;
    save_and_play_on(fixture, "step(1)");
    assert_int_equal(chmod("save.yaml", 0600), 0);
    assert_int_equal(symlink("save.yaml", "link.yaml"), 0);
    assert_ok(fixture, tess_save(fixture->world, "link.yaml"));
    assert_int_equal(stat("save.yaml", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_ok(fixture, tess_restore(fixture->world, "save.yaml"));
    assert_int_equal(tess_tick(fixture->world), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(previous_save_opens_after_a_kill_during_the_next),
        FIXTURE_TEST(previous_save_opens_after_the_disk_fills),
        FIXTURE_TEST(save_cut_off_at_any_byte_is_refused),
        FIXTURE_TEST(save_keeps_a_symbolic_link_and_the_files_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
