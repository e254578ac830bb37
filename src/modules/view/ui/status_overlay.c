/* Wraps errors and notices into panels. */
#include "modules/view/ui/status_overlay.h"

#include "modules/view/ui/text_table.h"

#include <string.h>

enum {
    TEXT_SIZE = 13,
    LETTER_WIDTH = 8, /* In a font of fixed width at that size. */
    LINE_HEIGHT = 16,
    MARGIN = 8,
    MOST_NOTICE_LINES = 4,
};

static const uint32_t ERROR_COLOR = 0x8c1414ff;
static const uint32_t NOTICE_COLOR = 0x14283cff;
static const uint32_t TEXT_COLOR = 0xffffffff;

int status_overlay_wrap(const char *text, int columns, int most_rows, Buffer *out)
{
    int rows = 0;
    while (*text != '\0' && rows < most_rows) {
        const char *end = text_table_end_of_row(text, columns);
        if (rows > 0) {
            buffer_add(out, "\n");
        }
        rows++;
        buffer_append(out, text, (size_t)(end - text));
        text = end + (*end == '\n' || *end == ' ');
    }
    if (*text != '\0') {
        buffer_add(out, " ...");
    }
    return rows;
}

static double add_panel(DrawList *overlay, const char *text, uint32_t color, int most_rows,
                        bool at_top, double above)
{
    if (!text || text[0] == '\0') {
        return 0;
    }
    Buffer wrapped = {.memory = overlay->memory};
    int columns = (overlay->width - 2 * MARGIN) / LETTER_WIDTH;
    int rows = status_overlay_wrap(text, columns > 1 ? columns : 1, most_rows, &wrapped);
    double height = rows * LINE_HEIGHT + 2 * MARGIN;
    double top = at_top ? above : overlay->height - height;
    draw_list_add(overlay, (DrawCommand){.kind = DRAW_BOX,
                                         .color = color,
                                         .at = {overlay->width / 2.0, top + height / 2},
                                         .width = overlay->width,
                                         .height = height});
    draw_list_add_text(
        overlay,
        (DrawCommand){.color = TEXT_COLOR, .at = {MARGIN, top + MARGIN}, .height = TEXT_SIZE},
        buffer_string(&wrapped), wrapped.length);
    buffer_free(&wrapped);
    return height;
}

double status_overlay_add_error(DrawList *overlay, const char *text)
{
    return add_panel(overlay, text, ERROR_COLOR, overlay->height / 2 / LINE_HEIGHT + 1, true, 0);
}

double status_overlay_add_notice(DrawList *overlay, const char *text)
{
    return add_panel(overlay, text, NOTICE_COLOR, MOST_NOTICE_LINES, false, 0);
}

double status_overlay_add_notice_at_top(DrawList *overlay, const char *text, double above)
{
    return add_panel(overlay, text, NOTICE_COLOR, MOST_NOTICE_LINES, true, above);
}
