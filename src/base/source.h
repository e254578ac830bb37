/* The text of a file, kept so that a message can show the line that it speaks of. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/memory.h"

typedef struct Source {
    const char *path; /* As messages show it. */
    const char *text; /* UTF-8 with no byte order mark. A NUL follows it. */
    size_t length;
    bool built_in;  /* A module's own declarations, which the author can't open. */
    uint8_t format; /* What a scene's file says of itself, or zero. */
    bool is_data;   /* Another program's file, such as a map. Its text is never a formula. */
    const struct FormulaLocal *local; /* One more name that its formulas see, or NULL. */
} Source;

/* Lines and columns count from 1, and columns count characters. Zero means unknown. */
typedef struct SourceLoc {
    const Source *source;
    uint32_t line;
    uint32_t column;
} SourceLoc;

/* Remembers the last line found, so that asking for lines in rising order reads the text once.
 * Zero it before the first use. */
typedef struct LineCursor {
    const Source *source;
    size_t offset;
    uint32_t line;
} LineCursor;

/* The start of that line, without its line end, or NULL if there is none. */
const char *source_line(LineCursor *cursor, SourceLoc place, size_t *length);

SourceLoc source_place_at(const Source *source, size_t offset);

#endif
