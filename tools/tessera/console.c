/* `tessera console`: gathers lines into statements and runs them. */
#include "prompt.h"
#include "session.h"
#include "statement.h"
#include "terminal.h"
#include "watchdog.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Console {
    const Arguments *arguments;
    tess_world *world;
    Prompt *prompt;
    Statement statement;
    bool failed;
    bool stopped;
} Console;

static void run_statement(Console *console)
{
    watchdog_catch_stop(true);
    tess_status status = tess_eval(console->world, console->statement.text);
    console->stopped = watchdog_stop_requested() && !prompt_is_interactive(console->prompt);
    if (watchdog_stop_requested() && !console->stopped) {
        terminal_say("\n"); /* After the ^C that the terminal echoed. */
    }
    watchdog_catch_stop(false);
    if (status != TESS_INCOMPLETE) {
        console->failed |= !session_check(console->arguments, console->world, status);
        console->statement.length = 0;
        fflush(stdout);
    }
}

static void greet(void)
{
    terminal_say("Lua, with world, step(n), reload(), save(path), restore(path) and hash().\n"
                 "Tab completes, and Ctrl-D leaves.\n");
}

static void converse(Console *console)
{
    while (!console->stopped && !tess_quit_requested(console->world, NULL)) {
        const char *line;
        PromptResult result = prompt_read(console->prompt, console->statement.length > 0, &line);
        if (result == PROMPT_CANCELLED) {
            console->statement.length = 0;
        } else if (result == PROMPT_LINE && prompt_is_interactive(console->prompt) &&
                   statement_asks_the_way(&console->statement, line)) {
            greet();
        } else if (result == PROMPT_ENDED || !statement_add_line(&console->statement, line)) {
            break;
        } else {
            run_statement(console);
        }
    }
    if (console->statement.length > 0) {
        terminal_say("error: the input ended in the middle of a statement\n");
        console->failed = true;
    }
}

int command_console(const Arguments *arguments)
{
    Console console = {.arguments = arguments, .world = session_open(arguments)};
    if (console.world) {
        console.prompt = prompt_open(console.world, stdout);
    }
    int status = EXIT_MISTAKE;
    if (console.prompt) {
        bool interactive = prompt_is_interactive(console.prompt);
        if (interactive) {
            greet();
        }
        converse(&console);
        status = console.stopped ? EXIT_INTERRUPTED : EXIT_SUCCESS;
        tess_quit_requested(console.world, &status);
        if (status == EXIT_SUCCESS && console.failed && !interactive) {
            status = EXIT_MISTAKE;
        }
    }
    free(console.statement.text);
    prompt_close(console.prompt);
    session_close(console.world);
    return status;
}
