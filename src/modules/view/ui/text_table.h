/* Rows of text in three columns. It knows nothing of pixels: pane.h draws it. */
#ifndef MODULES_VIEW_UI_TEXT_TABLE_H
#define MODULES_VIEW_UI_TEXT_TABLE_H

#include "base/buffer.h"
#include "types/value.h"

typedef enum Tone {
    TONE_PLAIN,
    TONE_HEADING,
    TONE_MARKED,
    TONE_COUNT,
} Tone;

typedef enum Cell {
    CELL_NAME,
    CELL_VALUE,
    CELL_NOTE,
    CELL_COUNT,
} Cell;

typedef struct Row {
    Tone tone;
    uint32_t depth;
    Entity link;  /* What a click on it selects, or zero. */
    size_t start; /* In `text`. */
} Row;

typedef struct Listing {
    ARRAY(Row) rows;
    Buffer text; /* Each row is a line, with a tab before its value and before its note. */
    size_t cell_start;
} Listing;

/* Empties it, and keeps the room. */
void listing_begin(Listing *listing, Memory *memory);
void listing_free(Listing *listing);

/* These return the buffer to write the new row's name, or its next cell, to. */
Buffer *listing_add_row(Listing *listing, Row row);
Buffer *listing_next_cell(Listing *listing);

/* A cell that the row lacks is empty. */
const char *listing_cell(const Listing *listing, const Row *row, Cell cell, size_t *length);

#endif
