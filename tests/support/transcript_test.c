/* Replays the transcripts in the folders or files that it is given. A transcript is one small file
 * that carries its inputs and all that they must print:
 *
 *     Anything before the first heading is a comment.
 *     === scene.yaml      The lines that follow are written to that file, again for an edit.
 *     === console         Lines that start with "> " or ">> " are typed at a console on scene.yaml,
 *                         which stays open until the end. The other lines are what it answers.
 *     === shell           Lines that start with "$ " are run by sh, with tessera on the PATH. The
 *                         other lines are their stdout and stderr, then "[status N]" unless N is 0.
 *
 * One whose first line is "Needs the compiler." is skipped if TRANSCRIPTS_UNCOMPILED is set.
 * With TRANSCRIPTS_THROUGH_COMMAND set, the console is `tessera console`, and not this program's
 * own. After --update, it rewrites each transcript with what was printed, instead of comparing.
 */
#include "os/disk.h"
#include "os/path.h"
#include "support/support.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Replay {
    Fixture *fixture; /* Its `said` grows into the transcript as it really went. */
    Buffer heading;
    Buffer body;
    int commands;
    FILE *console; /* What `tessera console` prints, */
    int keyboard;  /* and what it reads. */
} Replay;

static bool updating;

static const char *after(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

static void type_at_console(Replay *replay, const char *line)
{
    Fixture *fixture = replay->fixture;
    buffer_add(&replay->body, line);
    tess_status status = TESS_OK;
    if (!fixture->world) {
        fixture->options.history_seconds = 30; /* As the console has. */
        status = fixture_try_load(fixture, "scene.yaml");
    }
    if (status == TESS_OK) {
        status = tess_eval(fixture->world, buffer_string(&replay->body));
    }
    if (status != TESS_INCOMPLETE) {
        buffer_clear(&replay->body);
        buffer_add(&fixture->said, status == TESS_OK ? "" : tess_error(fixture->world));
    }
}

static void open_command(Replay *replay)
{
    int ends[2];
    char command[80];
    assert_int_equal(pipe(ends), 0);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    snprintf(command, sizeof command, "exec tessera console scene.yaml 2>&1 </dev/fd/%d", ends[0]);
    replay->console = popen(command, "r"); /* NOLINT(cert-env33-c): its job */
    assert_non_null(replay->console);
    replay->keyboard = ends[1];
    close(ends[0]);
}

static void close_command(Replay *replay)
{
    if (replay->console) {
        close(replay->keyboard);
        pclose(replay->console);
        replay->console = NULL;
    }
}

/* A mark is printed after each statement, to tell where its answer ends. */
static void type_at_command(Replay *replay, const char *line, bool ends_statement)
{
    static const char mark[] = "\1\2\3\n";
    Buffer *said = &replay->fixture->said;
    if (!replay->console) {
        open_command(replay);
    }
    void (*handler)(int) = signal(SIGPIPE, SIG_IGN);
    dprintf(replay->keyboard, "%s%s", line, ends_statement ? "print'\\1\\2\\3'\n" : "");
    signal(SIGPIPE, handler);
    for (int c; ends_statement && (c = fgetc(replay->console)) != EOF;) {
        buffer_append(said, &(char){(char)c}, 1);
        if (strcmp(said->bytes + said->length - strlen(mark), mark) == 0) {
            said->length -= strlen(mark);
            said->bytes[said->length] = '\0';
            return;
        }
    }
    if (ends_statement) {
        close_command(replay);
    }
}

static void run_in_shell(Replay *replay, const char *line)
{
    Buffer *said = &replay->fixture->said;
    buffer_clear(&replay->body);
    buffer_format(&replay->body, "exec 2>&1 </dev/null\n%s", line);
    FILE *pipe = popen(buffer_string(&replay->body), "r"); /* NOLINT(cert-env33-c): its job */
    assert_non_null(pipe);
    char bytes[4096];
    for (size_t length; (length = fread(bytes, 1, sizeof bytes, pipe)) > 0;) {
        buffer_append(said, bytes, length);
    }
    int status = pclose(pipe);
    if (status != 0) {
        buffer_format(said, "[status %d]\n",
                      WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    }
}

static bool is_session(const char *heading)
{
    return strcmp(heading, "console") == 0 || strcmp(heading, "shell") == 0;
}

static void end_section(Replay *replay)
{
    const char *heading = buffer_string(&replay->heading);
    if (heading[0] != '\0' && !is_session(heading)) {
        write_bytes(heading, buffer_string(&replay->body), replay->body.length);
    }
    buffer_clear(&replay->heading);
    buffer_clear(&replay->body);
}

static void replay_line(Replay *replay, const char *line, const char *next)
{
    const char *heading = buffer_string(&replay->heading);
    bool at_console = strcmp(heading, "console") == 0;
    const char *command = after(line, at_console ? "> " : "$ ");
    if (at_console && !command) {
        command = after(line, ">> ");
    }
    if (after(line, "=== ")) {
        end_section(replay);
        buffer_append(&replay->heading, line + 4, strcspn(line + 4, "\n"));
        buffer_add(&replay->fixture->said, line);
    } else if (!is_session(heading)) {
        buffer_add(&replay->body, line);
        buffer_add(&replay->fixture->said, line);
    } else if (command) {
        buffer_add(&replay->fixture->said, line);
        if (at_console && getenv("TRANSCRIPTS_THROUGH_COMMAND")) {
            type_at_command(replay, command, !after(next, ">> "));
        } else if (at_console) {
            type_at_console(replay, command);
        } else {
            run_in_shell(replay, command);
        }
        replay->commands++;
    }
}

static void show_difference(const char *path, const char *actual)
{
    write_file(".actual", actual);
    assert_int_equal(setenv("EXPECTED", path, true), 0);
    fflush(stdout);
    /* NOLINTNEXTLINE(cert-env33-c): the command is fixed */
    assert_int_not_equal(system("diff -u \"$EXPECTED\" .actual >&2"), -1);
}

static void transcript_replays_exactly(void **state)
{
    Fixture *fixture = *state;
    Replay replay = {fixture, .heading = {.memory = &fixture->memory},
                     .body = {.memory = &fixture->memory}};
    Buffer line = {.memory = &fixture->memory};
    Buffer *expected = &fixture->answer;
    buffer_clear(expected);
    read_file(fixture->given, expected);
    if (getenv("TRANSCRIPTS_UNCOMPILED") && after(buffer_string(expected), "Needs the compiler.")) {
        skip();
    }
    for (const char *at = buffer_string(expected); *at; at += line.length) {
        size_t length = strcspn(at, "\n");
        buffer_clear(&line);
        buffer_append(&line, at, length + (at[length] == '\n'));
        replay_line(&replay, buffer_string(&line), at + line.length);
    }
    close_command(&replay);
    buffer_free(&line);
    buffer_free(&replay.heading);
    buffer_free(&replay.body);
    assert_true(replay.commands > 0);
    if (strcmp(buffer_string(&fixture->said), buffer_string(expected)) == 0) {
        return;
    }
    show_difference(fixture->given, buffer_string(&fixture->said));
    if (updating) {
        write_file(fixture->given, buffer_string(&fixture->said));
    } else {
        fail_msg("%s went otherwise", (const char *)fixture->given);
    }
}

int main(int count, char **arguments)
{
    glob_t found = {0};
    updating = count > 1 && strcmp(arguments[1], "--update") == 0;
    int first = updating ? 2 : 1;
    for (int i = first; i < count; i++) {
        char pattern[4200];
        char *path = realpath(arguments[i], NULL);
        snprintf(pattern, sizeof pattern, "%s%s", path ? path : arguments[i],
                 fs_is_folder(&DISK_FS, arguments[i]) ? "/*.txt" : "");
        free(path);
        if (glob(pattern, i > first ? GLOB_APPEND : 0, NULL, &found) != 0) {
            fprintf(stderr, "there is no transcript at %s\n", pattern);
            return EXIT_FAILURE;
        }
    }
    struct CMUnitTest *tests = calloc(found.gl_pathc + 1, sizeof *tests);
    for (size_t i = 0; tests && i < found.gl_pathc; i++) {
        char *path = found.gl_pathv[i];
        tests[i] = (struct CMUnitTest){path + path_folder_length(path), transcript_replays_exactly,
                                       fixture_set_up, fixture_tear_down, path};
    }
    int failed = !tests || found.gl_pathc == 0 ||
                 _cmocka_run_group_tests("transcripts", tests, found.gl_pathc, NULL, NULL) != 0;
    free(tests);
    globfree(&found);
    return failed;
}
