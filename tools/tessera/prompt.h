/* Reads the console's lines: with a prompt and editing on a terminal, and bare from anything else.
 */
#ifndef TESSERA_PROMPT_H
#define TESSERA_PROMPT_H

#include "tessera/tessera.h"

typedef struct Prompt Prompt;

/* Tab completes names from the world. NULL when memory ran out. */
Prompt *prompt_open(tess_world *world);
void prompt_close(Prompt *prompt);

bool prompt_is_interactive(const Prompt *prompt);

typedef enum PromptResult {
    PROMPT_LINE,
    PROMPT_CANCELLED, /* By Ctrl-C. */
    PROMPT_ENDED,
} PromptResult;

/* The line is valid until the next call. */
PromptResult prompt_read(Prompt *prompt, bool continues, const char **line);

#endif
