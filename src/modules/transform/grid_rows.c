/* Reads a grid's rows in each way that YAML can write them. */
#include "modules/transform/grid_rows.h"

#include "base/utf8.h"

#include <string.h>

typedef struct Line {
    const char *text; /* NULL past the file's end. */
    size_t length;
} Line;

static Line line_at(LineCursor *cursor, SourceLoc place)
{
    Line line = {0};
    if (place.source) {
        line.text = source_line(cursor, place, &line.length);
    }
    return line;
}

uint32_t grid_legend_find(const Node *legend, const char *character, size_t length)
{
    for (uint32_t i = 0; legend->kind == NODE_MAP && i < legend->count; i++) {
        const Node *key = node_key(legend, i);
        if (key->count == length && memcmp(key->text, character, length) == 0) {
            return i;
        }
    }
    return NOT_FOUND;
}

/* What the node's line has from the node on. */
static Line source_from(LineCursor *cursor, const Node *node)
{
    Line line = line_at(cursor, node->place);
    for (uint32_t column = 1; column < node->place.column && line.length > 0; column++) {
        size_t size = utf8_step(line.text, line.length);
        line = (Line){line.text + size, line.length - size};
    }
    return line;
}

static bool spells_at(Line line, size_t offset, const char *text, size_t length)
{
    return line.text && offset + length <= line.length &&
           memcmp(line.text + offset, text, length) == 0;
}

static GridRow read_line(Reader *reader, LineCursor *cursor, const Node *node)
{
    GridRow row = {"", 0, node->place, false};
    if (node->kind != NODE_SCALAR || node_is_blank(node)) {
        reader_error(reader, node->place,
                     node->kind == NODE_SCALAR
                         ? "this row is empty, since YAML takes # for a comment; put it in quotes"
                         : "a row is text; put it in quotes");
        return row;
    }
    Line source = source_from(cursor, node);
    uint32_t quote = node->plain ? 0 : 1;
    row = (GridRow){node->text, node->count, node->place,
                    spells_at(source, quote, node->text, node->count)};
    row.place.column += row.verbatim ? quote : 0;
    if (node->plain && !node->in_flow && row.verbatim &&
        memchr(source.text + node->count, '#', source.length - node->count)) {
        reader_error(
            reader, node->place,
            "YAML takes the end of this row, from #, for a comment; put the row in quotes");
    }
    return row;
}

static bool is_drawn_with(Line line, const Node *legend)
{
    for (size_t at = 0, size; at < line.length; at += size) {
        size = utf8_step(line.text + at, line.length - at);
        if (!grid_is_empty(line.text[at]) &&
            grid_legend_find(legend, line.text + at, size) == NOT_FOUND) {
            return false;
        }
    }
    return true;
}

static const char LOST_FROM_BLOCK[] =
    "indent each row as far as the first, and further than 'rows'";
static const char LOST_FROM_LINE[] = "write 'rows: |' above the rows";
static const char LOST_FROM_LIST[] = "start it with '- ' and put it in quotes";

/* Goes through the comments that come `lines_on` after a node. One that has only the legend's
 * characters, or is indented past the node's line with no space after its #, was meant as a row. */
static void find_lost_rows(Reader *reader, LineCursor cursor, const Node *node, uint32_t lines_on,
                           const Node *legend, const char *hint)
{
    Line header = line_at(&cursor, node->place);
    size_t own_indent = header.text ? strspn(header.text, " ") : 0;
    for (SourceLoc place = {node->place.source, node->place.line + lines_on, 1};; place.line++) {
        Line line = line_at(&cursor, place);
        size_t indent = line.text ? strspn(line.text, " ") : 0;
        if (!line.text || (indent < line.length && line.text[indent] != '#')) {
            return;
        }
        bool is_solid =
            indent > own_indent && indent + 1 < line.length && line.text[indent + 1] != ' ';
        if (indent < line.length && (is_solid || is_drawn_with(line, legend))) {
            place.column = (uint32_t)indent + 1;
            reader_error(reader, place, "YAML takes this row for a comment; %s", hint);
        }
    }
}

static GridRows split_text(Reader *reader, LineCursor cursor, const Node *node, bool is_block)
{
    GridRows rows = {0};
    for (const char *text = node->text, *end = text + node->count; text < end;) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        GridRow row = {text, (size_t)((line_end ? line_end : end) - text), node->place, false};
        SourceLoc place = {node->place.source, node->place.line + rows.count + 1, 1};
        Line line = is_block ? line_at(&cursor, place) : (Line){0};
        row.verbatim = line.length >= row.length &&
                       spells_at(line, line.length - row.length, text, row.length);
        if (row.verbatim) {
            row.place =
                (SourceLoc){place.source, place.line, (uint32_t)(line.length - row.length) + 1};
        }
        ARENA_PUSH(reader->arena, rows, row);
        text += row.length + 1;
    }
    return rows;
}

static GridRows read_text(Reader *reader, const Node *node, const Node *legend)
{
    GridRows rows = {0};
    LineCursor cursor = {0};
    Line source = source_from(&cursor, node);
    bool is_quoted = spells_at(source, 0, "\"", 1) || spells_at(source, 0, "'", 1);
    if (!node->plain && !is_quoted && source.text && memchr(source.text, '|', source.length)) {
        rows = split_text(reader, cursor, node, true);
        find_lost_rows(reader, cursor, node, rows.count + 1, legend, LOST_FROM_BLOCK);
    } else if (is_quoted && memchr(node->text, '\n', node->count)) {
        rows = split_text(reader, cursor, node, false);
    } else if (!node_is_blank(node) && spells_at(source, is_quoted, node->text, node->count)) {
        ARENA_PUSH(reader->arena, rows, read_line(reader, &cursor, node));
        find_lost_rows(reader, cursor, node, 1, legend, LOST_FROM_LINE);
    } else {
        reader_error(reader, node->place, "%s, so that YAML keeps each as it is", LOST_FROM_LINE);
    }
    return rows;
}

GridRows grid_rows_read(Reader *reader, const Node *rows, const Node *legend)
{
    if (rows->kind == NODE_SCALAR) {
        return read_text(reader, rows, legend);
    }
    GridRows result = {0};
    LineCursor cursor = {0};
    if (rows->kind == NODE_MAP) {
        reader_error(reader, rows->place, "'rows' is text, after 'rows: |', or a list of lines");
    }
    for (uint32_t i = 0; rows->kind == NODE_LIST && i < rows->count; i++) {
        ARENA_PUSH(reader->arena, result, read_line(reader, &cursor, &rows->items[i]));
        find_lost_rows(reader, cursor, &rows->items[i], 1, legend, LOST_FROM_LIST);
    }
    return result;
}
