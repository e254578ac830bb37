/* Lays a table's rows out in a pane, and draws them. */
#include "modules/view/ui/pane.h"

#include <math.h>

enum {
    FONT_SIZE = 12,
    LETTER_WIDTH = 7, /* In a font of fixed width at that size. */
    ROW_HEIGHT = 15,
    TITLE_HEIGHT = 23,
    PADDING = 4,
    MARGIN = 10,
    COLUMNS = 54,
    NAME_COLUMNS = 17,
    BAR_WIDTH = 3,
};

static const uint32_t PANE_COLOR = 0x0d1117f0;
static const uint32_t TITLE_COLOR = 0x2d3b55ff;
static const uint32_t LINK_COLOR = 0x6ee7f0ff;
static const uint32_t BAR_COLOR = 0x8b98adff;
static const uint32_t CELL_COLORS[STYLE_COUNT][CELL_COUNT] = {
    [STYLE_PLAIN] = {0xb8c2d0ff, 0xffffffff, 0x8b98adff},
    [STYLE_HEADING] = {0x8fc1ffff, 0xb8c2d0ff, 0xb8c2d0ff},
    [STYLE_MARKED] = {0xffd479ff, 0xffffffff, 0xffd479ff},
};

static int rows_in(double height)
{
    return (int)fmax((height - TITLE_HEIGHT - 2 * PADDING) / ROW_HEIGHT, 0);
}

Point pane_measure(const Pane *pane, Point room)
{
    double rows = fmin(rows_in(room.y), pane->table.rows.count - 1.0);
    return (Point){fmin(room.x, COLUMNS * LETTER_WIDTH + 2 * MARGIN),
                   TITLE_HEIGHT + (rows > 0 ? rows * ROW_HEIGHT + 2 * PADDING : 0)};
}

static void add_box(DrawList *overlay, Point corner, Point size, uint32_t color)
{
    draw_list_add(overlay, (DrawCommand){.kind = DRAW_BOX,
                                         .color = color,
                                         .at = {corner.x + size.x / 2, corner.y + size.y / 2},
                                         .width = size.x,
                                         .height = size.y});
}

typedef struct Words {
    const char *bytes;
    size_t length;
    int letters;
} Words;

static bool starts_letter(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static Words words_of(const Pane *pane, const Row *row, Cell cell)
{
    Words words = {0};
    words.bytes = text_table_cell(&pane->table, row, cell, &words.length);
    for (size_t i = 0; i < words.length; i++) {
        words.letters += starts_letter(words.bytes[i]);
    }
    return words;
}

/* Words that need more than `room` letters end in an ellipsis. */
static void add_words(DrawList *overlay, DrawCommand command, Words words, int room)
{
    static const char ellipsis[] = "\xe2\x80\xa6";
    if (words.letters > room && room > 0) {
        while (words.letters >= room) {
            words.letters -= starts_letter(words.bytes[--words.length]);
        }
        DrawCommand after = command;
        after.at.x += words.letters * LETTER_WIDTH;
        draw_list_add_text(overlay, after, ellipsis, sizeof ellipsis - 1);
    }
    draw_list_add_text(overlay, command, words.bytes, room > 0 ? words.length : 0);
}

/* The note is set to the right. It gives way to the value, down to half of what the name leaves. */
static void add_row(const Pane *pane, const Row *row, double top, DrawList *overlay)
{
    Words cells[CELL_COUNT];
    for (Cell cell = CELL_NAME; cell < CELL_COUNT; cell++) {
        cells[cell] = words_of(pane, row, cell);
    }
    int columns = (int)(pane->size.x - 2 * MARGIN) / LETTER_WIDTH;
    int name = (int)row->depth;
    int value = (int)fmin(fmax(name + cells[CELL_NAME].letters + 1, NAME_COLUMNS), columns + 1);
    int left = columns - value;
    int note = columns - (int)fmin(cells[CELL_NOTE].letters,
                                   fmax(left - cells[CELL_VALUE].letters - 1, left / 2.0));
    const int starts[] = {name, value, note, columns + 1};
    for (Cell cell = CELL_NAME; cell < CELL_COUNT; cell++) {
        DrawCommand command = {
            .color = row->link && cell == CELL_VALUE ? LINK_COLOR : CELL_COLORS[row->style][cell],
            .at = {pane->corner.x + MARGIN + starts[cell] * LETTER_WIDTH, top},
            .height = FONT_SIZE};
        add_words(overlay, command, cells[cell], starts[cell + 1] - starts[cell] - 1);
    }
}

static void add_scroll_bar(const Pane *pane, int shown, int total, DrawList *overlay)
{
    double track = pane->size.y - TITLE_HEIGHT;
    double length = fmax(track * shown / total, ROW_HEIGHT);
    Point corner = {pane->corner.x + pane->size.x - BAR_WIDTH - 1,
                    pane->corner.y + TITLE_HEIGHT +
                        (track - length) * pane->scrolled / (total - shown)};
    add_box(overlay, corner, (Point){BAR_WIDTH, length}, BAR_COLOR);
}

void pane_draw(Pane *pane, DrawList *overlay)
{
    const Row *rows = pane->table.rows.items;
    int total = (int)pane->table.rows.count - 1;
    if (total < 0) {
        return;
    }
    int shown = (int)fmin(rows_in(pane->size.y), total);
    pane->scrolled = (int)fmax(fmin(pane->scrolled, total - shown), 0);
    add_box(overlay, pane->corner, pane->size, PANE_COLOR);
    add_box(overlay, pane->corner, (Point){pane->size.x, TITLE_HEIGHT}, TITLE_COLOR);
    add_row(pane, &rows[0], pane->corner.y + PADDING, overlay);
    for (int i = 0; i < shown; i++) {
        add_row(pane, &rows[1 + pane->scrolled + i],
                pane->corner.y + TITLE_HEIGHT + PADDING + i * ROW_HEIGHT, overlay);
    }
    if (shown > 0 && shown < total) {
        add_scroll_bar(pane, shown, total, overlay);
    }
}

bool pane_contains(const Pane *pane, Point at)
{
    return at.x >= pane->corner.x && at.x < pane->corner.x + pane->size.x &&
           at.y >= pane->corner.y && at.y < pane->corner.y + pane->size.y;
}

const Row *pane_row_at(const Pane *pane, Point at)
{
    double down = at.y - pane->corner.y - TITLE_HEIGHT;
    double line = floor((down - PADDING) / ROW_HEIGHT);
    double index = down < 0 ? 0 : 1 + pane->scrolled + line;
    bool on_a_row = down < 0 || (line >= 0 && line < rows_in(pane->size.y));
    if (!pane_contains(pane, at) || !on_a_row || index < 0 || index >= pane->table.rows.count) {
        return NULL;
    }
    return &pane->table.rows.items[(size_t)index];
}
