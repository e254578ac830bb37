/* Expands `at` into copies and `grid` into children. */
#include "modules/transform/keywords.h"

#include "base/decimal.h"
#include "base/utf8.h"
#include "modules/transform/grid_rows.h"
#include "scene/formulas/formula.h"
#include "scene/read/value.h"
#include "types/scalar.h"

#include <string.h>

static const Type REAL = {.kind = KIND_FLOAT};

typedef struct Grid {
    Reader *reader;
    const Node *legend;
    double origin[2];
    double cell[2];
    GridCell *cells;
    uint32_t cell_count;
} Grid;

static bool is_pair(const Node *node)
{
    return node->kind == NODE_LIST && node->count == 2;
}

/* What is no number at all is reported when the point is read as a Position. */
static void check_finite(Reader *reader, const Node *node)
{
    Value value;
    if (node->kind == NODE_SCALAR &&
        scalar_parse(&REAL, node->text, node->count, &value) == FIT_OK && !isfinite(value.real)) {
        reader_error(reader, node->place, "a point is two finite numbers, as in [40, 0]");
    }
}

static bool holds_formula(const Node *node)
{
    for (uint32_t i = 0; node->kind == NODE_LIST && i < node->count; i++) {
        if (holds_formula(&node->items[i])) {
            return true;
        }
    }
    return formula_starts(node);
}

static Expansion expand_formulas_in_at(Reader *reader, const Node *value)
{
    SourceLoc place = value->place;
    for (uint32_t i = 0; value->kind == NODE_LIST && i < value->count; i++) {
        const Node *point = &value->items[i];
        if (!is_pair(point) && !formula_starts(point) &&
            !(point->kind == NODE_LIST && point->count > 2)) {
            reader_error(reader, point->place, "a point is two numbers, as in [40, 0]");
            return (Expansion){.invalid = true};
        }
    }
    Node fields[] = {node_word(place, "x"), node_word(place, "0"), node_word(place, "y"),
                     node_word(place, "0")};
    Node *nodes = ARENA_NEW(reader->arena, Node, 2);
    nodes[1] = reader_make_map(reader, place, fields, 2);
    nodes[0] = (Node){.place = place, .items = &nodes[1], .count = 1, .kind = NODE_LIST};
    return (Expansion){.copies = nodes, .points = value, .component = "Position"};
}

Expansion keywords_expand_at(Reader *reader, const Node *body, const Node *value)
{
    (void)body;
    static const char SHAPE[] = "'at' takes a list of points, as in [[0, 0], [40, 0]]";
    if (holds_formula(value)) {
        return expand_formulas_in_at(reader, value);
    }
    if (value->kind != NODE_LIST || (value->count > 0 && value->items[0].kind == NODE_SCALAR)) {
        reader_error(reader, value->place, SHAPE);
        return (Expansion){.invalid = true};
    }
    Node *copies = ARENA_NEW(reader->arena, Node, value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        const Node *point = &value->items[i];
        if (is_pair(point)) {
            check_finite(reader, &point->items[0]);
            check_finite(reader, &point->items[1]);
            Node fields[] = {node_word(point->place, "x"), point->items[0],
                             node_word(point->place, "y"), point->items[1]};
            copies[i] = reader_make_map(reader, point->place, fields, 2);
        } else {
            reader_error(reader, point->place, "a point is two numbers, as in [40, 0]");
            copies[i] = (Node){.place = point->place, .kind = NODE_MAP};
        }
    }
    Node *list = ARENA_NEW(reader->arena, Node, 1);
    *list =
        (Node){.place = value->place, .items = copies, .count = value->count, .kind = NODE_LIST};
    return (Expansion){.copies = list, .component = "Position"};
}

static void read_cell_size(Grid *grid, const Node *node)
{
    for (uint32_t i = 0; i < 2; i++) {
        Value size = {.real = 1};
        bool is_valid = is_pair(node);
        if (is_valid && read_scalar(grid->reader, &REAL, &node->items[i], "cell", &size)) {
            is_valid = size.real > 0 && isfinite(size.real);
        }
        if (!is_valid) {
            reader_error(grid->reader, node->place,
                         "'cell' is a width and a height above zero, as in [40, 40]");
            return;
        }
        grid->cell[i] = size.real;
    }
}

double keywords_written_coordinate(Reader *reader, const Node *body, uint32_t axis)
{
    const Node *position = node_get(body, "Position");
    const Node *node = position ? node_get(position, axis == 0 ? "x" : "y") : NULL;
    if (position && position->kind == NODE_LIST && axis < position->count) {
        node = &position->items[axis];
    }
    Value value = {0};
    if (node && formula_starts(node)) {
        read_scalar(reader, &REAL, node,
                    node_get(body, "grid") ? "a grid's corner" : "a map's corner", &value);
        return value.real;
    }
    if (!node || node->kind != NODE_SCALAR ||
        scalar_parse(&REAL, node->text, node->count, &value) != FIT_OK) {
        return 0;
    }
    return value.real;
}

static void check_legend_entry(Reader *reader, const Node *key, const Node *value)
{
    if (key->count == 0 || utf8_step(key->text, key->count) != key->count) {
        reader_error(reader, key->place, "a legend's key is one character, not '%s'", key->text);
    } else if (grid_is_empty(key->text[0])) {
        reader_error(reader, key->place, "'%s' is always an empty cell", key->text);
    }
    if (node_is_null(value)) {
        reader_error(reader, key->place, "'%s' needs a prefab, a list of them or a body",
                     key->text);
        return;
    }
    const Node *position = node_get(value, "Position");
    if (node_get(value, "at") ||
        (position &&
         (position->kind == NODE_LIST || node_get(position, "x") || node_get(position, "y")))) {
        reader_error(reader, value->place, "a cell's x and y come from its place in the grid");
    }
    /* Those of a character that no row has yet would otherwise go unchecked. */
    const Node *prefabs = value->kind == NODE_MAP ? node_get(value, "prefab") : value;
    if (!prefabs) {
        return;
    }
    NodeSpan names = reader_items(reader, prefabs, "'prefab'");
    for (uint32_t i = 0; i < names.count; i++) {
        reader_find_prefab(reader, &names.items[i]);
    }
}

/* The map's pairs, if it is one, with `pairs` in place of their namesakes. */
static Node map_with(Reader *reader, const Node *map, SourceLoc place, const Node *pairs,
                     uint32_t count)
{
    const Node added = {.items = pairs, .count = count, .kind = NODE_MAP};
    uint32_t given = map && map->kind == NODE_MAP ? map->count : 0;
    Node *items = ARENA_NEW(reader->arena, Node, ((size_t)given + count) * 2);
    memcpy(items, pairs, (size_t)count * 2 * sizeof *items);
    for (uint32_t i = 0; i < given; i++) {
        if (!node_get(&added, node_key(map, i)->text)) {
            memcpy(&items[(size_t)count++ * 2], node_key(map, i), 2 * sizeof *items);
        }
    }
    return (Node){.place = place, .items = items, .count = count, .kind = NODE_MAP};
}

static Node cell_name(Reader *reader, SourceLoc place, uint32_t column, uint32_t row)
{
    char text[2 * DECIMAL_TEXT_SIZE];
    size_t length = decimal_print_integer(column, text);
    text[length++] = ',';
    length += decimal_print_integer(row, text + length);
    return node_word(place, arena_string(reader->arena, text, length));
}

/* The entry as a body, with a place that each of its cells replaces. */
static Node body_of_entry(Reader *reader, const Node *entry)
{
    SourceLoc place = entry->place;
    const Node *written = node_get(entry, "Position");
    Node fields[] = {node_word(place, "x"), node_word(place, "0"), node_word(place, "y"),
                     node_word(place, "0")};
    bool misshapen = written && written->kind != NODE_MAP && !node_is_null(written);
    Node pairs[] = {node_word(place, "Position"),
                    misshapen ? *written : map_with(reader, written, place, fields, 2),
                    node_word(place, "prefab"), *entry};
    return map_with(reader, entry, place, pairs, entry->kind == NODE_MAP ? 1 : 2);
}

static void add_cell(Grid *grid, uint32_t entry, SourceLoc place, uint32_t column, uint32_t row)
{
    grid->cells[grid->cell_count++] =
        (GridCell){.name = cell_name(grid->reader, place, column, row),
                   .column = column,
                   .row = row,
                   .body = entry,
                   .place = {{.real = grid->origin[0] + (column - 0.5) * grid->cell[0]},
                             {.real = grid->origin[1] + (row - 0.5) * grid->cell[1]}}};
}

/* Each character is reported once, at its first place. */
static void report_unknown(Grid *grid, NameTable *reported, const char *text, size_t length,
                           SourceLoc place)
{
    if (names_add(reported, grid->reader->arena, text, length, grid)) {
        return;
    }
    if (text[0] == '\t') {
        reader_error(grid->reader, place, "a row can't hold a tab; use spaces or '.'");
    } else {
        reader_error(grid->reader, place, "the legend has no '%.*s'%s", (int)length, text,
                     text[0] == '#'
                         ? "; write its key in quotes, as \"#\", or YAML takes it for a comment"
                         : "");
    }
}

static void add_cells(Grid *grid, const GridRows *rows)
{
    NameTable reported = {0};
    size_t cells = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        for (size_t at = 0; at < rows->items[i].length; at++) {
            cells += !grid_is_empty(rows->items[i].text[at]);
        }
    }
    grid->cells = ARENA_NEW(grid->reader->arena, GridCell, cells);
    for (uint32_t i = 0; i < rows->count; i++) {
        const GridRow *row = &rows->items[i];
        SourceLoc place = row->place;
        uint32_t column = 1;
        for (size_t at = 0, size; at < row->length; at += size, column++) {
            size = utf8_step(row->text + at, row->length - at);
            bool is_empty = grid_is_empty(row->text[at]);
            uint32_t pair =
                is_empty ? NOT_FOUND : grid_legend_find(grid->legend, row->text + at, size);
            if (pair != NOT_FOUND) {
                add_cell(grid, pair, place, column, i + 1);
            } else if (!is_empty) {
                report_unknown(grid, &reported, row->text + at, size, place);
            }
            place.column += row->verbatim;
        }
    }
}

static bool has_grid_keys(Reader *reader, const Node *value)
{
    static const char *const KEYS[] = {"cell", "legend", "rows"};
    bool known = true;
    for (uint32_t i = 0; value->kind == NODE_MAP && i < value->count; i++) {
        known &= reader_key_among(reader, value, i, "grid key", KEYS, COUNT_OF(KEYS)) != NOT_FOUND;
    }
    bool complete = node_get(value, "cell") && node_get(value, "legend") && node_get(value, "rows");
    if (known && !complete) {
        reader_error(reader, value->place, "'grid' needs 'cell', 'legend' and 'rows'");
    }
    return complete;
}

Expansion keywords_expand_grid(Reader *reader, const Node *body, const Node *value)
{
    uint32_t errors_before = reader->diagnostics->error_count;
    if (!has_grid_keys(reader, value)) {
        return (Expansion){.invalid = true};
    }
    Grid grid = {.reader = reader,
                 .legend = node_get(value, "legend"),
                 .origin = {keywords_written_coordinate(reader, body, 0),
                            keywords_written_coordinate(reader, body, 1)}};
    read_cell_size(&grid, node_get(value, "cell"));
    if (!reader_expect_map(reader, grid.legend, "'legend'") && !node_is_null(grid.legend)) {
        return (Expansion){.invalid = true};
    }
    for (uint32_t i = 0; grid.legend->kind == NODE_MAP && i < grid.legend->count; i++) {
        check_legend_entry(reader, node_key(grid.legend, i), node_value(grid.legend, i));
    }
    GridRows rows = grid_rows_read(reader, node_get(value, "rows"), grid.legend);
    add_cells(&grid, &rows);
    uint32_t entries = grid.legend->kind == NODE_MAP ? grid.legend->count : 0;
    Node *bodies = ARENA_NEW(reader->arena, Node, entries);
    for (uint32_t i = 0; i < entries; i++) {
        bodies[i] = body_of_entry(reader, node_value(grid.legend, i));
    }
    return (Expansion){.cells = grid.cells,
                       .cell_count = grid.cell_count,
                       .bodies = {bodies, entries},
                       .component = "Position",
                       .invalid = reader->diagnostics->error_count != errors_before};
}
