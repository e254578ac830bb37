/* Lays a table's rows out in a pane, and draws them. */
#include "modules/view/ui/pane.h"

#include "modules/view/ui/theme.h"

#include <math.h>

enum {
    COLUMNS = 54,
    NAME_COLUMNS = 17,
    LEAST_TYPED_COLUMNS = 12,
    SWATCH_COLUMNS = 3,
    BAR_WIDTH = 3,
};

static const uint32_t LINK_COLOR = 0x6ee7f0ff;
static const uint32_t FOCUS_COLOR = 0x22304aff;
static const uint32_t FIELD_COLOR = 0x000000ff;
static const uint32_t SELECTED_COLOR = 0x2f5fa8ff;
static const uint32_t BUTTON_COLOR = 0x24508fff;
static const uint32_t CELL_COLORS[STYLE_COUNT][CELL_COUNT] = {
    [STYLE_PLAIN] = {0xb8c2d0ff, 0xffffffff, 0x8b98adff},
    [STYLE_HEADING] = {0x8fc1ffff, 0xb8c2d0ff, 0xb8c2d0ff},
    [STYLE_MARKED] = {0xffd479ff, 0xffffffff, 0xffd479ff},
    [STYLE_LINK] = {0x6ee7f0ff, 0x8b98adff, 0x8b98adff},
    [STYLE_BUTTON] = {0xffffffff, 0xffffffff, 0xc3d6f2ff},
    [STYLE_ERROR] = {0xff8f87ff},
    [STYLE_SUCCESS] = {0x7ee2a0ff},
};

static int rows_in(double height)
{
    return (int)fmax((height - THEME_TITLE_HEIGHT - 2 * THEME_PADDING) / THEME_ROW_HEIGHT, 0);
}

Point pane_measure(const Pane *pane, Point room)
{
    double rows = fmin(rows_in(room.y), pane->table.rows.count - 1.0);
    return (Point){fmin(room.x, COLUMNS * THEME_LETTER_WIDTH + 2 * THEME_MARGIN),
                   THEME_TITLE_HEIGHT +
                       (rows > 0 ? rows * THEME_ROW_HEIGHT + 2 * THEME_PADDING : 0)};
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
        after.at.x += words.letters * THEME_LETTER_WIDTH;
        draw_list_add_text(overlay, after, ellipsis, sizeof ellipsis - 1);
    }
    draw_list_add_text(overlay, command, words.bytes, room > 0 ? words.length : 0);
}

int pane_columns(double width)
{
    return (int)(width - 2 * THEME_MARGIN) / THEME_LETTER_WIDTH;
}

static double left_of_column(const Pane *pane, int column)
{
    return pane->corner.x + THEME_MARGIN + column * THEME_LETTER_WIDTH;
}

static int column_of_value(const Pane *pane, const Row *row)
{
    int after_name = (int)row->depth + words_of(pane, row, CELL_NAME).letters + 1;
    return (int)fmin(fmax(after_name, NAME_COLUMNS), pane_columns(pane->size.x) + 1);
}

/* It slides so that the cursor stays in sight. A line break is shown as one letter. */
static void add_typed(const TextField *field, Point corner, int room, DrawList *overlay)
{
    const Buffer *text = &field->text;
    int cursor = 0;
    for (size_t i = 0; i < field->cursor; i++) {
        cursor += starts_letter(text->bytes[i]);
    }
    int hidden = cursor > room ? cursor - room : 0;
    int letters = 0;
    Buffer shown = {.memory = overlay->memory};
    for (size_t i = 0; i < text->length; i++) {
        letters += starts_letter(text->bytes[i]);
        if (letters > hidden && letters <= hidden + room && (unsigned char)text->bytes[i] < ' ') {
            buffer_add(&shown, text->bytes[i] == '\n' ? "\xc2\xb6" : " ");
        } else if (letters > hidden && letters <= hidden + room) {
            buffer_append(&shown, text->bytes + i, 1);
        }
    }
    theme_add_box(overlay, (Point){corner.x - 3, corner.y - 1},
                  (Point){room * THEME_LETTER_WIDTH + 6, THEME_ROW_HEIGHT + 2}, THEME_ACCENT_COLOR);
    theme_add_box(overlay, (Point){corner.x - 2, corner.y},
                  (Point){room * THEME_LETTER_WIDTH + 4, THEME_ROW_HEIGHT}, FIELD_COLOR);
    if (field->is_selected && letters > 0) {
        theme_add_box(overlay, corner,
                      (Point){fmin(letters, room) * THEME_LETTER_WIDTH, THEME_ROW_HEIGHT},
                      SELECTED_COLOR);
    }
    draw_list_add_text(
        overlay,
        (DrawCommand){.color = THEME_BRIGHT_COLOR, .at = corner, .height = THEME_FONT_SIZE},
        buffer_string(&shown), shown.length);
    theme_add_box(overlay, (Point){corner.x + (cursor - hidden) * THEME_LETTER_WIDTH, corner.y + 1},
                  (Point){1, THEME_ROW_HEIGHT - 2}, THEME_BRIGHT_COLOR);
    buffer_free(&shown);
}

static bool has_focus(const Pane *pane, const Row *row)
{
    return row->action != 0 && row->action == pane->focus;
}

static void add_background(const Pane *pane, const Row *row, double top, DrawList *overlay)
{
    Point corner = {pane->corner.x + THEME_PADDING, top};
    Point size = {pane->size.x - 2 * THEME_PADDING, THEME_ROW_HEIGHT};
    if (row->style == STYLE_BUTTON) {
        theme_add_box(overlay, corner, (Point){size.x, size.y - 1}, BUTTON_COLOR);
    } else if (has_focus(pane, row) && row != pane->table.rows.items) {
        theme_add_box(overlay, corner, size, FOCUS_COLOR);
    }
}

/* The note is set to the right. It gives way to the value, down to half of what the name leaves. */
static void add_row(const Pane *pane, const Row *row, double top, DrawList *overlay)
{
    Words cells[CELL_COUNT];
    for (Cell cell = CELL_NAME; cell < CELL_COUNT; cell++) {
        cells[cell] = words_of(pane, row, cell);
    }
    int columns = pane_columns(pane->size.x);
    int value = column_of_value(pane, row);
    int left = columns - value;
    int after_value = cells[CELL_VALUE].letters + (row->has_swatch ? SWATCH_COLUMNS : 0);
    int note = columns - (int)fmin(cells[CELL_NOTE].letters,
                                   fmax(left - after_value - (after_value > 0), left / 2.0));
    const int starts[] = {(int)row->depth, value, note, columns + 1};
    bool is_typed = pane->typed && has_focus(pane, row);
    add_background(pane, row, top, overlay);
    for (Cell cell = CELL_NAME; cell < (is_typed ? CELL_VALUE : CELL_COUNT); cell++) {
        bool is_link = row->link && cell == CELL_VALUE && row->style != STYLE_LINK;
        DrawCommand command = {.color = is_link ? LINK_COLOR : CELL_COLORS[row->style][cell],
                               .at = {left_of_column(pane, starts[cell]), top},
                               .height = THEME_FONT_SIZE};
        add_words(overlay, command, cells[cell], starts[cell + 1] - starts[cell] - 1);
    }
    if (is_typed) {
        /* A long name gives way. */
        int start = (int)fmin(value, columns - LEAST_TYPED_COLUMNS);
        add_typed(pane->typed, (Point){left_of_column(pane, start), top}, columns - start, overlay);
        if (pane->typed->text.length == 0 && row == pane->table.rows.items) {
            add_words(overlay,
                      (DrawCommand){.color = THEME_DIM_COLOR,
                                    .at = {left_of_column(pane, start) + THEME_PADDING, top},
                                    .height = THEME_FONT_SIZE},
                      cells[CELL_NOTE], columns - start - 1);
        }
    } else if (row->has_swatch && value + after_value < note) {
        theme_add_box(overlay, (Point){left_of_column(pane, value + after_value - 2), top + 3},
                      (Point){2 * THEME_LETTER_WIDTH, THEME_ROW_HEIGHT - 5}, row->swatch);
    }
}

static void add_scroll_bar(const Pane *pane, int shown, int total, DrawList *overlay)
{
    double track = pane->size.y - THEME_TITLE_HEIGHT;
    double length = fmax(track * shown / total, THEME_ROW_HEIGHT);
    Point corner = {pane->corner.x + pane->size.x - BAR_WIDTH - 1,
                    pane->corner.y + THEME_TITLE_HEIGHT +
                        (track - length) * pane->scrolled / (total - shown)};
    theme_add_box(overlay, corner, (Point){BAR_WIDTH, length}, THEME_DIM_COLOR);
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
    theme_add_box(overlay, pane->corner, pane->size, THEME_PANE_COLOR);
    theme_add_box(overlay, pane->corner, (Point){pane->size.x, THEME_TITLE_HEIGHT},
                  THEME_TITLE_COLOR);
    add_row(pane, &rows[0], pane->corner.y + THEME_PADDING, overlay);
    for (int i = 0; i < shown; i++) {
        add_row(pane, &rows[1 + pane->scrolled + i],
                pane->corner.y + THEME_TITLE_HEIGHT + THEME_PADDING + i * THEME_ROW_HEIGHT,
                overlay);
    }
    if (shown > 0 && shown < total) {
        add_scroll_bar(pane, shown, total, overlay);
    }
}

void pane_scroll_to_focus(Pane *pane)
{
    for (uint32_t i = 1; i < pane->table.rows.count; i++) {
        if (has_focus(pane, &pane->table.rows.items[i])) {
            pane->scrolled = (int)fmin(fmax(pane->scrolled, (int)i - rows_in(pane->size.y)), i - 1);
        }
    }
}

bool pane_is_on_value(const Pane *pane, const Row *row, Point at)
{
    return at.x >= left_of_column(pane, column_of_value(pane, row) - 1);
}

bool pane_contains(const Pane *pane, Point at)
{
    return at.x >= pane->corner.x && at.x < pane->corner.x + pane->size.x &&
           at.y >= pane->corner.y && at.y < pane->corner.y + pane->size.y;
}

const Row *pane_row_at(const Pane *pane, Point at)
{
    double down = at.y - pane->corner.y - THEME_TITLE_HEIGHT;
    double line = floor((down - THEME_PADDING) / THEME_ROW_HEIGHT);
    double index = down < 0 ? 0 : 1 + pane->scrolled + line;
    bool on_a_row = down < 0 || (line >= 0 && line < rows_in(pane->size.y));
    if (!pane_contains(pane, at) || !on_a_row || index < 0 || index >= pane->table.rows.count) {
        return NULL;
    }
    return &pane->table.rows.items[(size_t)index];
}
