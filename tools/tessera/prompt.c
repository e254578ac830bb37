#include "prompt.h"

#include "os/disk.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/standard_input.h"
#include "terminal.h"

#include <ctype.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBEDIT
#include <histedit.h>
#endif

struct Prompt {
    tess_world *world;
    FILE *out;
    bool interactive;
    bool is_begun; /* Of a polled one: its label is up. */
    char text[16];
    char *line;
    size_t capacity;
    size_t length;      /* Of the line that is being polled for. */
    char arrived[4096]; /* What has been read, */
    size_t next;        /* and from here on isn't in a line yet. */
    size_t end;
    bool has_ended;
#ifdef HAVE_LIBEDIT
    EditLine *editor;
    History *history;
    char history_path[4096]; /* Empty if there is nowhere to keep it. */
    size_t word_length;      /* Of the word being completed. */
#endif
};

static const double POLL_SECONDS = 0.1;

static volatile sig_atomic_t cancelled;

static bool add_to_line(Prompt *prompt, const char *bytes, size_t length)
{
    if (prompt->length + length >= prompt->capacity) {
        size_t capacity = 2 * (prompt->length + length) + 1;
        char *grown = realloc(prompt->line, capacity);
        if (!grown) {
            return false;
        }
        prompt->line = grown;
        prompt->capacity = capacity;
    }
    memcpy(prompt->line + prompt->length, bytes, length);
    prompt->length += length;
    prompt->line[prompt->length] = '\0';
    return true;
}

static PromptResult take_line(Prompt *prompt, const char **line)
{
    *line = prompt->line;
    prompt->length = 0;
    prompt->is_begun = false;
    return PROMPT_LINE;
}

static PromptResult take_arrived(Prompt *prompt, const char **line)
{
    while (!prompt->has_ended) {
        const char *start = prompt->arrived + prompt->next;
        const char *newline = memchr(start, '\n', prompt->end - prompt->next);
        size_t length = newline ? (size_t)(newline + 1 - start) : prompt->end - prompt->next;
        prompt->next += length;
        if (!add_to_line(prompt, start, length)) {
            return PROMPT_ENDED;
        }
        if (newline) {
            return take_line(prompt, line);
        }
        if (!standard_input_await(0)) {
            return PROMPT_WAITING;
        }
        prompt->next = 0;
        prompt->end = standard_input_read(prompt->arrived, sizeof prompt->arrived);
        prompt->has_ended = prompt->end == 0;
    }
    return prompt->length > 0 ? take_line(prompt, line) : PROMPT_ENDED;
}

static PromptResult poll_plain(Prompt *prompt, const char **line)
{
    if (prompt->interactive && !prompt->is_begun) {
        terminal_say(prompt->text);
        prompt->is_begun = true;
    }
    return take_arrived(prompt, line);
}

static const char *read_plain(Prompt *prompt)
{
    if (prompt->interactive) {
        fputs(prompt->text, prompt->out);
        fflush(prompt->out);
    }
    const char *line = NULL;
    while (take_arrived(prompt, &line) == PROMPT_WAITING && !cancelled) {
        standard_input_await(POLL_SECONDS);
    }
    return line;
}

#ifdef HAVE_LIBEDIT

enum {
    HISTORY_LINES = 1000
};

static char *prompt_text(EditLine *editor)
{
    Prompt *prompt;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt->text;
}

/* Types what all the names share. If that is nothing new, lists them. */
static bool offer_names(void *user, const char *names, size_t length)
{
    const Prompt *prompt = user;
    size_t shared = strcspn(names, "\n");
    for (const char *name = names; name < names + length; name += strcspn(name, "\n") + 1) {
        while (strncmp(name, names, shared) != 0) {
            shared--;
        }
    }
    char rest[256];
    if (shared > prompt->word_length) {
        snprintf(rest, sizeof rest, "%.*s", (int)(shared - prompt->word_length),
                 names + prompt->word_length);
        el_insertstr(prompt->editor, rest);
    } else if (length > shared + 1) {
        fputc('\n', prompt->out);
        for (size_t i = 0; i < length; i++) {
            fputc(names[i] == '\n' && i + 1 < length ? ' ' : names[i], prompt->out);
        }
    }
    return true;
}

static unsigned char complete(EditLine *editor, int key)
{
    (void)key;
    Prompt *prompt;
    el_get(editor, EL_CLIENTDATA, &prompt);
    const LineInfo *line = el_line(editor);
    const char *word = line->cursor;
    while (word > line->buffer && (isalnum((unsigned char)word[-1]) || word[-1] == '_')) {
        word--;
    }
    prompt->word_length = (size_t)(line->cursor - word);
    char *typed = strndup(line->buffer, (size_t)(line->cursor - line->buffer));
    tess_status status = tess_complete(prompt->world, typed, offer_names, prompt);
    free(typed);
    return status == TESS_OK ? CC_REDISPLAY : CC_ERROR;
}

static void find_history(Prompt *prompt)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    char *path = prompt->history_path;
    bool has_state = state && state[0] == '/';
    if (!has_state && !(home && home[0] == '/')) {
        return;
    }
    snprintf(path, sizeof prompt->history_path, "%s%s/tessera/history", has_state ? state : home,
             has_state ? "" : "/.local/state");
    disk_create_private_folders_for(&(Memory){0}, path);
}

static void open_editor(Prompt *prompt)
{
    HistEvent event;
    setlocale(LC_CTYPE, "");
    prompt->history = history_init();
    if (prompt->history) {
        prompt->editor = el_init("tessera", stdin, prompt->out, stderr);
    }
    if (prompt->editor) {
        history(prompt->history, &event, H_SETSIZE, HISTORY_LINES);
        history(prompt->history, &event, H_SETUNIQUE, 1);
        el_set(prompt->editor, EL_CLIENTDATA, prompt);
        el_set(prompt->editor, EL_PROMPT, prompt_text);
        el_set(prompt->editor, EL_EDITOR, "emacs");
        el_set(prompt->editor, EL_SIGNAL, 1);
        el_set(prompt->editor, EL_ADDFN, "complete", "Complete a name", complete);
        el_set(prompt->editor, EL_BIND, "^I", "complete", NULL);
        find_history(prompt);
        history(prompt->history, &event, H_LOAD, prompt->history_path);
        el_set(prompt->editor, EL_HIST, history, prompt->history);
        el_source(prompt->editor, NULL); /* ~/.editrc comes last, so that it wins. */
    }
}

static void close_editor(Prompt *prompt)
{
    if (prompt->editor && prompt->is_begun) {
        terminal_clear_progress();
        el_set(prompt->editor, EL_UNBUFFERED, 0);
    }
    if (prompt->editor) {
        el_end(prompt->editor);
    }
    if (prompt->history) {
        history_end(prompt->history);
    }
}

static void remember(Prompt *prompt, const char *line)
{
    HistEvent event;
    if (strlen(line) > 1) {
        history(prompt->history, &event, H_ENTER, line);
        history(prompt->history, &event, H_SAVE, prompt->history_path);
    }
}

static const char *read_edited(Prompt *prompt)
{
    if (!prompt->editor) {
        return read_plain(prompt);
    }
    int length;
    const char *line = el_gets(prompt->editor, &length);
    if (line) {
        remember(prompt, line);
    }
    return line;
}

static void end_editing(Prompt *prompt)
{
    terminal_hold_line(false);
    el_set(prompt->editor, EL_UNBUFFERED, 0);
    prompt->is_begun = false;
}

/* Unbuffered, the editor takes one key at each call, and returns the line as it then stands. */
static PromptResult poll_edited(Prompt *prompt, const char **line)
{
    static const char ctrl_d[] = "\x04";
    if (!prompt->editor || !os_process_is_terminal(prompt->out)) {
        return poll_plain(prompt, line);
    }
    if (!prompt->is_begun) {
        fflush(stdout);
        el_set(prompt->editor, EL_UNBUFFERED, 1);
        prompt->is_begun = true;
    } else if (!terminal_line_is_held()) {
        fflush(stdout);
        el_set(prompt->editor, EL_REFRESH);
    }
    terminal_hold_line(true);
    while (standard_input_await(0)) {
        int length;
        const char *typed = el_gets(prompt->editor, &length);
        if (length < 0 || (typed && strcmp(typed, ctrl_d) == 0)) {
            terminal_clear_progress();
            end_editing(prompt);
            return PROMPT_ENDED;
        }
        if (typed && length > 0 && typed[length - 1] == '\n') {
            bool is_copied = add_to_line(prompt, typed, (size_t)length);
            remember(prompt, typed);
            end_editing(prompt);
            return is_copied ? take_line(prompt, line) : PROMPT_ENDED;
        }
    }
    return PROMPT_WAITING;
}

#else

static void open_editor(Prompt *prompt)
{
    (void)prompt;
}

#define close_editor open_editor
#define read_edited read_plain
#define poll_edited poll_plain

#endif

Prompt *prompt_open(tess_world *world, FILE *out)
{
    Prompt *prompt = calloc(1, sizeof *prompt);
    if (prompt && os_process_is_terminal(stdin)) {
        prompt->interactive = true;
        prompt->world = world;
        prompt->out = out;
        open_editor(prompt);
    }
    return prompt;
}

void prompt_close(Prompt *prompt)
{
    if (prompt) {
        close_editor(prompt);
        free(prompt->line);
        free(prompt);
    }
}

bool prompt_is_interactive(const Prompt *prompt)
{
    return prompt->interactive;
}

static void on_cancel(void)
{
    cancelled = 1;
}

PromptResult prompt_read(Prompt *prompt, bool continues, const char **line)
{
    os_signals_catch_cancel(prompt->interactive ? on_cancel : NULL);
    cancelled = 0;
    snprintf(prompt->text, sizeof prompt->text, "%s", continues ? ">> " : "> ");
    *line = read_edited(prompt);
    os_signals_release_cancel();
    if (!*line && prompt->interactive) {
        putchar('\n');
    }
    if (*line) {
        return PROMPT_LINE;
    }
    return cancelled ? PROMPT_CANCELLED : PROMPT_ENDED;
}

PromptResult prompt_poll(Prompt *prompt, const char *label, const char **line)
{
    if (strcmp(prompt->text, label) != 0) {
        snprintf(prompt->text, sizeof prompt->text, "%s", label);
        terminal_clear_progress();
    }
    return poll_edited(prompt, line);
}
