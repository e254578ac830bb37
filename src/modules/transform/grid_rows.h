/* A grid's `rows`, each with its place in the file. A wall is usually drawn as #, which YAML is
 * quick to take for a comment, so this also looks at the source for rows that went missing. */
#ifndef MODULES_TRANSFORM_GRID_ROWS_H
#define MODULES_TRANSFORM_GRID_ROWS_H

#include "scene/read/reader.h"

typedef struct GridRow {
    const char *text;
    size_t length;
    SourceLoc place;
    bool verbatim; /* The place is its first character's, and the others follow it in the file. */
} GridRow;

typedef ARRAY(GridRow) GridRows;

GridRows grid_rows_read(Reader *reader, const Node *rows, const Node *legend);

static inline bool grid_is_empty(char character)
{
    return character == '.' || character == ' ';
}

/* The legend's pair for the character, or NOT_FOUND. */
uint32_t grid_legend_find(const Node *legend, const char *character, size_t length);

#endif
