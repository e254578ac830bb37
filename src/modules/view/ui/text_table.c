/* Keeps a table's cells in one buffer. */
#include "modules/view/ui/text_table.h"

#include <string.h>

void text_table_begin(TextTable *table, Memory *memory)
{
    table->rows.count = 0;
    table->cell_start = 0;
    table->text.memory = memory;
    buffer_clear(&table->text);
}

void text_table_free(TextTable *table)
{
    mem_free(table->rows.items);
    buffer_free(&table->text);
}

/* A tab in an author's text would otherwise start a cell. */
static void end_cell(TextTable *table, const char *separator)
{
    Buffer *text = &table->text;
    for (size_t i = table->cell_start; i < text->length; i++) {
        if ((unsigned char)text->bytes[i] < ' ') {
            text->bytes[i] = ' ';
        }
    }
    buffer_add(text, separator);
    table->cell_start = text->length;
}

Buffer *text_table_add_row(TextTable *table, Row row)
{
    end_cell(table, table->rows.count > 0 ? "\n" : "");
    row.start = table->text.length;
    table->text.failed |= !ARRAY_PUSH(table->text.memory, table->rows, row);
    return &table->text;
}

Buffer *text_table_next_cell(TextTable *table)
{
    end_cell(table, "\t");
    return &table->text;
}

const char *text_table_end_of_row(const char *text, int columns)
{
    const char *space = NULL;
    const char *at = text;
    for (int used = 0; *at != '\0' && *at != '\n'; at++) {
        bool starts_letter = (*at & 0xc0) != 0x80;
        if (*at == ' ' && used > columns / 2) {
            space = at;
        }
        if (starts_letter && ++used > columns) {
            return space ? space : at;
        }
    }
    return at;
}

void text_table_add_wrapped(TextTable *table, Row row, const char *text, int columns, int most_rows)
{
    for (int rows = 0; *text != '\0' && rows < most_rows; rows++) {
        const char *end = text_table_end_of_row(text, columns > 1 ? columns : 1);
        buffer_append(text_table_add_row(table, row), text, (size_t)(end - text));
        text = end + (*end == '\n' || *end == ' ');
    }
}

const char *text_table_cell(const TextTable *table, const Row *row, Cell cell, size_t *length)
{
    const char *at = table->text.failed ? "" : buffer_string(&table->text) + row->start;
    for (Cell passed = CELL_NAME; passed < cell; passed++) {
        at += strcspn(at, "\t\n");
        at += *at == '\t';
    }
    *length = strcspn(at, "\t\n");
    return at;
}
