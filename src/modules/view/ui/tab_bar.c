#include "modules/view/ui/tab_bar.h"

#include "modules/view/ui/theme.h"

#include <math.h>
#include <string.h>

enum {
    UNDERLINE = 2
};

void tab_bar_draw(const TabBar *bar, int current, DrawList *overlay)
{
    double width = bar->size.x / bar->count;
    theme_add_box(overlay, bar->corner, bar->size, THEME_TITLE_COLOR);
    theme_add_box(overlay, (Point){bar->corner.x, bar->corner.y + bar->size.y - 1},
                  (Point){bar->size.x, 1}, THEME_PANE_COLOR);
    for (int i = 0; i < bar->count; i++) {
        double left = bar->corner.x + i * width;
        double letters =
            fmin((double)strlen(bar->labels[i]), fmax(floor(width / THEME_LETTER_WIDTH) - 1, 0));
        DrawCommand label = {.color = i == current ? THEME_BRIGHT_COLOR : THEME_DIM_COLOR,
                             .at = {round(left + (width - letters * THEME_LETTER_WIDTH) / 2),
                                    bar->corner.y + THEME_PADDING},
                             .height = THEME_FONT_SIZE};
        draw_list_add_text(overlay, label, bar->labels[i], (size_t)letters);
        if (i == current) {
            theme_add_box(overlay, (Point){left, bar->corner.y + bar->size.y - UNDERLINE},
                          (Point){width, UNDERLINE}, THEME_ACCENT_COLOR);
        }
    }
}

int tab_bar_tab_at(const TabBar *bar, Point at)
{
    double across = at.x - bar->corner.x;
    double down = at.y - bar->corner.y;
    if (across < 0 || across >= bar->size.x || down < 0 || down >= bar->size.y) {
        return -1;
    }
    return (int)(across * bar->count / bar->size.x);
}
