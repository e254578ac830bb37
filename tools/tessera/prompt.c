#include "prompt.h"

#include <ctype.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef HAVE_LIBEDIT
#include <histedit.h>
#endif

struct Prompt {
    tess_world *world;
    bool interactive;
    char text[4];
    char *line;
    size_t capacity;
#ifdef HAVE_LIBEDIT
    EditLine *editor;
    History *history;
    char history_path[4096]; /* Empty if there is nowhere to keep it. */
    size_t word_length;      /* Of the word being completed. */
#endif
};

static const char *read_plain(Prompt *prompt)
{
    if (prompt->interactive) {
        fputs(prompt->text, stdout);
        fflush(stdout);
    }
    clearerr(stdin);
    return getline(&prompt->line, &prompt->capacity, stdin) < 0 ? NULL : prompt->line;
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
        putchar('\n');
        for (size_t i = 0; i < length; i++) {
            putchar(names[i] == '\n' && i + 1 < length ? ' ' : names[i]);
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
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

static void open_editor(Prompt *prompt)
{
    HistEvent event;
    setlocale(LC_CTYPE, "");
    prompt->history = history_init();
    if (prompt->history) {
        prompt->editor = el_init("tessera", stdin, stdout, stderr);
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
    if (prompt->editor) {
        el_end(prompt->editor);
    }
    if (prompt->history) {
        history_end(prompt->history);
    }
}

static const char *read_edited(Prompt *prompt)
{
    if (!prompt->editor) {
        return read_plain(prompt);
    }
    int length;
    HistEvent event;
    const char *line = el_gets(prompt->editor, &length);
    if (line && length > 1) {
        history(prompt->history, &event, H_ENTER, line);
        history(prompt->history, &event, H_SAVE, prompt->history_path);
    }
    return line;
}

#else

static void open_editor(Prompt *prompt)
{
    (void)prompt;
}

#define close_editor open_editor
#define read_edited read_plain

#endif

Prompt *prompt_open(tess_world *world)
{
    Prompt *prompt = calloc(1, sizeof *prompt);
    if (prompt && isatty(STDIN_FILENO)) {
        prompt->interactive = true;
        prompt->world = world;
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

static volatile sig_atomic_t cancelled;

static void on_cancel(int signal_number)
{
    (void)signal_number;
    cancelled = 1;
}

PromptResult prompt_read(Prompt *prompt, bool continues, const char **line)
{
    struct sigaction before;
    struct sigaction action = {.sa_handler = prompt->interactive ? on_cancel : SIG_DFL};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, &before);
    cancelled = 0;
    snprintf(prompt->text, sizeof prompt->text, "%s", continues ? ">> " : "> ");
    *line = read_edited(prompt);
    sigaction(SIGINT, &before, NULL);
    if (!*line && prompt->interactive) {
        putchar('\n');
    }
    if (*line) {
        return PROMPT_LINE;
    }
    return cancelled ? PROMPT_CANCELLED : PROMPT_ENDED;
}
