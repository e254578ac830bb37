/* Reads the console's lines: with a prompt and editing on a terminal, and bare from anything else.
 */
#ifndef TESSERA_PROMPT_H
#define TESSERA_PROMPT_H

#include "tessera/tessera.h"

#include <stdio.h>

typedef struct Prompt Prompt;

/* It shows itself on `out`, and Tab completes names from the world. NULL when memory ran out. */
Prompt *prompt_open(tess_world *world, FILE *out);
void prompt_close(Prompt *prompt);

bool prompt_is_interactive(const Prompt *prompt);

typedef enum PromptResult {
    PROMPT_LINE,
    PROMPT_CANCELLED, /* By Ctrl-C. */
    PROMPT_ENDED,
    PROMPT_WAITING, /* For the rest of a line. */
} PromptResult;

/* The line is valid until the next call. */
PromptResult prompt_read(Prompt *prompt, bool continues, const char **line);

/* The same, but it never waits. What is printed meanwhile goes above the line being typed. A prompt
 * is read in only one of the two ways. */
PromptResult prompt_poll(Prompt *prompt, const char *label, const char **line);

#endif
