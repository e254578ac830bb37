/* Cuts a line into runs that SDL_ttf can shape, which it does for one script and one direction at a
 * time. A run also ends with each word, so that lines which differ share most of theirs. */
#ifndef MODULES_VIEW_SDL_TEXT_RUNS_H
#define MODULES_VIEW_SDL_TEXT_RUNS_H

#include "base/buffer.h"

typedef struct TextRun {
    const char *text; /* Well-formed UTF-8 with no control characters, in the order of reading. */
    uint32_t script;  /* Its four letters in ISO 15924, the first in the top byte. */
    uint8_t level;    /* Of embedding, as in Unicode's bidirectional algorithm. */
} TextRun;

/* Empty when zeroed. */
typedef struct TextRuns {
    ARRAY(TextRun) all; /* From left to right. */
    ARRAY(struct Letter) letters;
    Buffer texts;
} TextRuns;

static inline bool text_run_is_right_to_left(const TextRun *run)
{
    return run->level % 2 == 1;
}

/* Replaces the runs with those of a line, which may hold any bytes. False when memory ran out. */
bool text_runs_split(TextRuns *runs, Memory *memory, const char *line, size_t length);
void text_runs_free(TextRuns *runs);

#endif
