/* Rows of text in three columns. It knows nothing of pixels: pane.h draws it. */
#ifndef MODULES_VIEW_UI_TEXT_TABLE_H
#define MODULES_VIEW_UI_TEXT_TABLE_H

#include "base/buffer.h"
#include "types/value.h"

typedef enum TextStyle {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_MARKED,
    STYLE_LINK,
    STYLE_BUTTON,
    STYLE_ERROR,
    STYLE_SUCCESS,
    STYLE_COUNT,
} TextStyle;

typedef enum Cell {
    CELL_NAME,
    CELL_VALUE,
    CELL_NOTE,
    CELL_COUNT,
} Cell;

typedef struct Row {
    TextStyle style;
    uint32_t depth;
    Entity link;     /* What a click on it selects, or zero. */
    uint32_t action; /* Its owner's number for what else a click does, or zero. */
    bool has_swatch;
    uint32_t swatch; /* A color to show after the value. */
    size_t start;    /* In `text`. */
} Row;

typedef struct TextTable {
    ARRAY(Row) rows;
    Buffer text; /* Each row is a line, with a tab before its value and before its note. */
    size_t cell_start;
} TextTable;

/* Empties it, and keeps the room. */
void text_table_begin(TextTable *table, Memory *memory);
void text_table_free(TextTable *table);

/* These return the buffer to write the new row's name, or its next cell, to. */
Buffer *text_table_add_row(TextTable *table, Row row);
Buffer *text_table_next_cell(TextTable *table);

/* The end of the first row: the line's end, or else the last space that fits, or else the edge. */
const char *text_table_end_of_row(const char *text, int columns);

/* Adds rows whose names are the lines of the text, broken to fit. */
void text_table_add_wrapped(TextTable *table, Row row, const char *text, int columns,
                            int most_rows);

/* A cell that the row lacks is empty. */
const char *text_table_cell(const TextTable *table, const Row *row, Cell cell, size_t *length);

#endif
