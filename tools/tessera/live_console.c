#include "live_console.h"

#include "os/clock.h"
#include "os/standard_input.h"
#include "prompt.h"
#include "statement.h"
#include "terminal.h"
#include "watchdog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double POLL_SECONDS = 0.01;

/* So that a flood of statements still lets ticks and frames through. It is processor time, so a
 * busy machine doesn't put a tick between two quick statements of a file. */
static const double LONGEST_SERVING = 0.25;

static struct {
    const Arguments *arguments;
    tess_world *world;
    Prompt *prompt; /* NULL unless it is open. */
    StopFrame frame;
    void *user;
    Statement statement;
    Statement shown; /* Errors, gathered in the same way. */
    bool is_at_stop;
    bool ended;
    bool has_left;
} console;

static void greet(void)
{
    terminal_say(tess_stopped(console.world)
                     ? "Lua, with the stopped function's locals. continue() goes on.\n"
                     : "Lua, between ticks, with world and log_changes(e, \"Component.field\").\n"
                       "Tab completes, and Ctrl-D leaves.\n");
}

bool live_console_open(const Arguments *arguments, tess_world *world, StopFrame frame, void *user)
{
    if (!arguments->console) {
        return true;
    }
    console.arguments = arguments;
    console.world = world;
    console.frame = frame;
    console.user = user;
    console.prompt = prompt_open(world, stderr);
    if (!console.prompt) {
        terminal_say("error: out of memory\n");
    } else if (prompt_is_interactive(console.prompt)) {
        greet();
    }
    return console.prompt != NULL;
}

void live_console_close(void)
{
    prompt_close(console.prompt);
    free(console.statement.text);
    free(console.shown.text);
    memset(&console, 0, sizeof console);
}

/* It may call step(), and so come to a stop, whose statements are gathered afresh. */
static void run_statement(void)
{
    Statement statement = console.statement;
    console.statement = (Statement){0};
    tess_status status = tess_eval(console.world, statement.text);
    if (status == TESS_INCOMPLETE) {
        console.statement = statement;
        return;
    }
    free(statement.text);
    if (status == TESS_INTERRUPTED && prompt_is_interactive(console.prompt)) {
        watchdog_catch_stop(true); /* That Ctrl-C was for the statement, not for the game. */
    }
    session_check(console.arguments, console.world, status);
    fflush(stdout);
}

static void end_input(void)
{
    console.ended = true;
    console.has_left = prompt_is_interactive(console.prompt);
    if (console.statement.length > 0) {
        terminal_say("error: the input ended in the middle of a statement\n");
    }
}

/* False if no line has arrived. */
static bool serve_line(void)
{
    const char *label = tess_stopped(console.world) ? "stopped> " : "> ";
    const char *line;
    PromptResult result =
        prompt_poll(console.prompt, console.statement.length > 0 ? ">> " : label, &line);
    if (result == PROMPT_ENDED) {
        end_input();
    }
    if (result != PROMPT_LINE) {
        return false;
    }
    if (prompt_is_interactive(console.prompt) && statement_asks_the_way(&console.statement, line)) {
        greet();
    } else if (statement_add_line(&console.statement, line)) {
        run_statement();
    } else {
        terminal_say("error: out of memory\n");
        console.statement.length = 0;
    }
    return true;
}

static bool listens(void)
{
    return console.prompt && !console.ended && !console.has_left && !watchdog_stop_requested() &&
           !tess_quit_requested(console.world, NULL);
}

void live_console_serve(void)
{
    double until = console.prompt ? os_clock_worked() + LONGEST_SERVING : 0;
    while (listens() && serve_line() && os_clock_worked() < until) {
    }
}

bool live_console_has_left(void)
{
    return console.has_left;
}

bool live_console_has_shown(const char *errors)
{
    if (console.is_at_stop) {
        return false; /* These are a statement's, and the tick's are still to come. */
    }
    bool has_shown = console.shown.length > 0 && strcmp(console.shown.text, errors) == 0;
    console.shown.length = 0;
    return has_shown;
}

/* A save may have mended the error or taken the breakpoint out, and waits for the tick to end. */
static bool has_edit(void)
{
    const Arguments *arguments = console.arguments;
    bool watches = console.frame ? !arguments->no_watch : arguments->watch;
    return watches && tess_files_changed(console.world);
}

void live_console_stop(void *user, const char *error, const char *report)
{
    (void)user;
    if (!listens() || has_edit() ||
        (console.frame && !console.frame(console.user, error, report))) {
        return;
    }
    if (error) {
        terminal_say(error);
        statement_add_line(&console.shown, error);
    }
    terminal_say(report);
    console.is_at_stop = true;
    while (listens() && tess_stopped(console.world)) {
        if (serve_line()) {
            continue;
        }
        if (has_edit() || (console.frame && !console.frame(console.user, error, report))) {
            break;
        }
        standard_input_await(console.frame ? 0 : POLL_SECONDS);
    }
    console.is_at_stop = false;
}
