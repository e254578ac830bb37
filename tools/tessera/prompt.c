#include "prompt.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef HAVE_LIBEDIT
#include <histedit.h>
#endif

struct Prompt {
    bool interactive;
    char text[4];
    char *line;
    size_t capacity;
#ifdef HAVE_LIBEDIT
    EditLine *editor;
    History *history;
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

static void open_editor(Prompt *prompt)
{
    HistEvent event;
    setlocale(LC_CTYPE, "");
    prompt->history = history_init();
    prompt->editor = prompt->history ? el_init("tessera", stdin, stdout, stderr) : NULL;
    if (prompt->editor) {
        history(prompt->history, &event, H_SETSIZE, HISTORY_LINES);
        history(prompt->history, &event, H_SETUNIQUE, 1);
        el_set(prompt->editor, EL_CLIENTDATA, prompt);
        el_set(prompt->editor, EL_PROMPT, prompt_text);
        el_set(prompt->editor, EL_EDITOR, "emacs");
        el_set(prompt->editor, EL_SIGNAL, 1);
        el_set(prompt->editor, EL_HIST, history, prompt->history);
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

Prompt *prompt_open(void)
{
    Prompt *prompt = calloc(1, sizeof *prompt);
    if (prompt && isatty(STDIN_FILENO)) {
        prompt->interactive = true;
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
    return *line ? PROMPT_LINE : cancelled ? PROMPT_CANCELLED : PROMPT_ENDED;
}
