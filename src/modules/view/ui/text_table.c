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
