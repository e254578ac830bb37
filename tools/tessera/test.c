/* `tessera test`: runs test files, and reports for people or in TAP. */
#include "folders.h"
#include "os/folders.h"
#include "os/process.h"
#include "session.h"
#include "terminal.h"
#include "watchdog.h"

#include <stdlib.h>
#include <string.h>

typedef struct Tally {
    const Arguments *arguments;
    const char *file;
    Buffer slots; /* Stands in for the user's data folder, so no test touches a player's saves. */
    int passed;
    int failed;
} Tally;

/* In TAP a line break would end the name, and a # would start a directive. */
static void print_tap_name(const char *text)
{
    for (; *text; text++) {
        if (*text == '#' || *text == '\\') {
            putchar('\\');
        }
        putchar((unsigned char)*text < ' ' ? ' ' : *text);
    }
}

static void print_heading(const Tally *tally, const char *name, bool passed)
{
    if (!tally->arguments->tap) {
        printf("%s %s%s%s\n", passed ? "ok  " : "FAIL", tally->file, name ? ": " : "",
               name ? name : "");
        return;
    }
    printf("%s %d - ", passed ? "ok" : "not ok", tally->passed + tally->failed);
    print_tap_name(tally->file);
    fputs(name ? ": " : "", stdout);
    print_tap_name(name ? name : "");
    putchar('\n');
}

/* `name` is NULL when the whole file failed. */
static bool report(void *user, const char *name, const char *failure)
{
    Tally *tally = user;
    tally->passed += !failure;
    tally->failed += failure != NULL;
    print_heading(tally, name, !failure);
    terminal_print_indented(tally->arguments->tap ? "# " : "    ", failure ? failure : "",
                            failure ? strlen(failure) : 0);
    fflush(stdout);
    folders_empty(tally->slots.bytes);
    return !watchdog_stop_requested();
}

static bool make_slots_folder(Tally *tally)
{
    if (!os_create_temporary_folder(&tally->slots) ||
        !os_process_set_variable("XDG_DATA_HOME", tally->slots.bytes)) {
        perror("error: can't make a folder for the tests' saves");
        return false;
    }
    return true;
}

/* Every other command takes a scene, so giving one here is an easy mistake. */
static bool looks_like_scene(const char *path)
{
    const char *extension = strrchr(path, '.');
    return fs_is_folder(&DISK_FS, path) ||
           (extension && (strcmp(extension, ".yaml") == 0 || strcmp(extension, ".yml") == 0));
}

static void run_files(Tally *tally, tess_world *world)
{
    for (int i = 0; i < tally->arguments->operand_count && !watchdog_stop_requested(); i++) {
        tally->file = tally->arguments->operands[i];
        if (looks_like_scene(tally->file)) {
            report(tally, NULL,
                   "error: 'test' takes Lua files, not a scene or a folder; "
                   "try 'tessera test *_test.lua'\n");
        } else if (tess_test(world, tally->file, report, tally) != TESS_OK) {
            report(tally, NULL, tess_error(world));
        }
    }
}

int command_test(const Arguments *arguments)
{
    Tally tally = {.arguments = arguments, .slots = folders_buffer()};
    if (!make_slots_folder(&tally)) {
        buffer_free(&tally.slots);
        return EXIT_MISTAKE;
    }
    terminal_set_for_tests(arguments->tap ? "# " : "");
    tess_world *world = session_create(arguments, NULL);
    if (world) {
        fputs(arguments->tap ? "TAP version 13\n" : "", stdout);
        watchdog_catch_stop(true);
        run_files(&tally, world);
        session_close(world);
    }
    disk_remove(tally.slots.bytes);
    buffer_free(&tally.slots);
    if (watchdog_stop_requested() || !world) {
        fputs(arguments->tap ? "Bail out!\n" : "", stdout);
        return world ? EXIT_INTERRUPTED : EXIT_MISTAKE;
    }
    if (arguments->tap) {
        printf("1..%d\n", tally.passed + tally.failed);
    } else {
        printf("%d passed, %d failed\n", tally.passed, tally.failed);
    }
    return tally.failed > 0 ? EXIT_MISTAKE : EXIT_SUCCESS;
}
