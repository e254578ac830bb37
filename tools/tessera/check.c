/* `tessera check`, for people or, as JSON, for editors and CI. */
#include "session.h"
#include "terminal.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *found;

/* A path or a message may hold bytes that JSON can't. */
static json_t *json_of_text(const char *text)
{
    json_t *string = json_string(text);
    if (string) {
        return string;
    }
    char *plain = strdup(text);
    for (char *at = plain; at && *at; at++) {
        *at = (char)((unsigned char)*at < 0x80 ? *at : '?');
    }
    string = json_string(plain);
    free(plain);
    return string;
}

static json_t *number_or_null(uint32_t number)
{
    return number > 0 ? json_integer(number) : json_null();
}

static void gather(void *user, bool is_error, const char *path, uint32_t line, uint32_t column,
                   const char *message)
{
    (void)user;
    json_array_append_new(found, json_pack("{s:s, s:o, s:o, s:o, s:o}", "severity",
                                           is_error ? "error" : "warning", "file",
                                           path ? json_of_text(path) : json_null(), "line",
                                           number_or_null(line), "column", number_or_null(column),
                                           "message", json_of_text(message)));
}

static bool check(const Arguments *arguments)
{
    tess_world *world = session_open(arguments);
    if (!world) {
        return false;
    }
    bool checked = session_check(arguments, world, tess_check(world));
    session_close(world);
    return checked;
}

int command_check(const Arguments *arguments)
{
    if (arguments->json) {
        found = json_array();
        terminal_mute_scripts();
        terminal_divert_diagnostics(gather);
    }
    bool ok = check(arguments);
    if (arguments->json) {
        json_t *report = json_pack("{s:b, s:o}", "ok", ok, "diagnostics", found);
        ok &= json_dumpf(report, stdout, JSON_INDENT(2)) == 0;
        putchar('\n');
        json_decref(report);
    } else if (ok) {
        fflush(stdout);
        fprintf(stderr, "%s: ok\n", arguments->operands[0]);
    }
    return ok ? EXIT_SUCCESS : EXIT_MISTAKE;
}
