/* The measures and colors that the overlay's panes and tabs share. */
#ifndef MODULES_VIEW_UI_THEME_H
#define MODULES_VIEW_UI_THEME_H

#include "modules/view/draw_list.h"

enum {
    THEME_FONT_SIZE = 12,
    THEME_LETTER_WIDTH = 7, /* In a font of fixed width at that size. */
    THEME_ROW_HEIGHT = 15,
    THEME_TITLE_HEIGHT = 23,
    THEME_PADDING = 4,
    THEME_MARGIN = 10,
};

#define THEME_PANE_COLOR 0x0d1117f0U
#define THEME_TITLE_COLOR 0x2d3b55ffU
#define THEME_ACCENT_COLOR 0x8fc1ffffU
#define THEME_DIM_COLOR 0x8b98adffU
#define THEME_BRIGHT_COLOR 0xffffffffU

static inline void theme_add_box(DrawList *overlay, Point corner, Point size, uint32_t color)
{
    draw_list_add(overlay, (DrawCommand){.kind = DRAW_BOX,
                                         .color = color,
                                         .at = {corner.x + size.x / 2, corner.y + size.y / 2},
                                         .width = size.x,
                                         .height = size.y});
}

#endif
