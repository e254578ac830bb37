/* `tessera console`: gathers lines into statements and runs them. */
#include "prompt.h"
#include "session.h"
#include "watchdog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Console {
    const Arguments *arguments;
    tess_world *world;
    Prompt *prompt;
    char *statement;
    size_t length;
    bool failed;
    bool stopped;
} Console;

static bool add_line(Console *console, const char *line)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0) {
        line += strlen(byte_order_mark);
    }
    size_t length = strlen(line);
    char *grown = realloc(console->statement, console->length + length + 1);
    if (grown) {
        memcpy(grown + console->length, line, length + 1);
        console->statement = grown;
        console->length += length;
    }
    return grown != NULL;
}

static void run_statement(Console *console)
{
    watchdog_catch_stop(true);
    tess_status status = tess_eval(console->world, console->statement);
    console->stopped = watchdog_stop_requested() && !prompt_is_interactive(console->prompt);
    if (watchdog_stop_requested() && !console->stopped) {
        session_say("\n"); /* After the ^C that the terminal echoed. */
    }
    watchdog_catch_stop(false);
    if (status != TESS_INCOMPLETE) {
        console->failed |= !session_check(console->arguments, console->world, status);
        console->length = 0;
        fflush(stdout);
    }
}

static void greet(void)
{
    session_say("Lua, with world, step(n), reload(), save(path), restore(path) and hash().\n"
                "Tab completes, and Ctrl-D leaves.\n");
}

/* To Lua these are unset globals, and "nil" is no answer to someone who is lost. */
static bool asks_the_way(const Console *console, const char *line)
{
    return prompt_is_interactive(console->prompt) && console->length == 0 &&
           (strcmp(line, "help\n") == 0 || strcmp(line, "exit\n") == 0 ||
            strcmp(line, "quit\n") == 0);
}

static void converse(Console *console)
{
    while (!console->stopped && !tess_quit_requested(console->world, NULL)) {
        const char *line;
        PromptResult result = prompt_read(console->prompt, console->length > 0, &line);
        if (result == PROMPT_CANCELLED) {
            console->length = 0;
        } else if (result == PROMPT_LINE && asks_the_way(console, line)) {
            greet();
        } else if (result == PROMPT_ENDED || !add_line(console, line)) {
            break;
        } else {
            run_statement(console);
        }
    }
    if (console->length > 0) {
        session_say("error: the input ended in the middle of a statement\n");
        console->failed = true;
    }
}

int command_console(const Arguments *arguments)
{
    Console console = {.arguments = arguments, .world = session_open(arguments)};
    if (console.world) {
        console.prompt = prompt_open(console.world);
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
    free(console.statement);
    prompt_close(console.prompt);
    session_close(console.world);
    return status;
}
