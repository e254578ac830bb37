/* Rows of text in three columns. It knows nothing of pixels: pane.h draws it. */
#ifndef MODULES_VIEW_UI_TEXT_TABLE_H
#define MODULES_VIEW_UI_TEXT_TABLE_H

#include "base/buffer.h"
#include "types/value.h"

typedef enum TextStyle {
    STYLE_PLAIN,
    STYLE_HEADING,
    STYLE_MARKED,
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
    Entity link;  /* What a click on it selects, or zero. */
    size_t start; /* In `text`. */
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

/* A cell that the row lacks is empty. */
const char *text_table_cell(const TextTable *table, const Row *row, Cell cell, size_t *length);

#endif
