#include "modules/view/ui/text_table.h"

#include <string.h>

void listing_begin(Listing *listing, Memory *memory)
{
    listing->rows.count = 0;
    listing->cell_start = 0;
    listing->text.memory = memory;
    buffer_clear(&listing->text);
}

void listing_free(Listing *listing)
{
    mem_free(listing->rows.items);
    buffer_free(&listing->text);
}

/* A tab in an author's text would otherwise start a cell. */
static void end_cell(Listing *listing, const char *separator)
{
    Buffer *text = &listing->text;
    for (size_t i = listing->cell_start; i < text->length; i++) {
        if ((unsigned char)text->bytes[i] < ' ') {
            text->bytes[i] = ' ';
        }
    }
    buffer_add(text, separator);
    listing->cell_start = text->length;
}

Buffer *listing_add_row(Listing *listing, Row row)
{
    end_cell(listing, listing->rows.count > 0 ? "\n" : "");
    row.start = listing->text.length;
    listing->text.failed |= !ARRAY_PUSH(listing->text.memory, listing->rows, row);
    return &listing->text;
}

Buffer *listing_next_cell(Listing *listing)
{
    end_cell(listing, "\t");
    return &listing->text;
}

const char *listing_cell(const Listing *listing, const Row *row, Cell cell, size_t *length)
{
    const char *at = listing->text.failed ? "" : buffer_string(&listing->text) + row->start;
    for (Cell passed = CELL_NAME; passed < cell; passed++) {
        at += strcspn(at, "\t\n");
        at += *at == '\t';
    }
    *length = strcspn(at, "\t\n");
    return at;
}
