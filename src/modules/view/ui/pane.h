/* A text table on the overlay. Its first row is a title, which stays while the others scroll. */
#ifndef MODULES_VIEW_UI_PANE_H
#define MODULES_VIEW_UI_PANE_H

#include "modules/view/draw_list.h"
#include "modules/view/ui/text_field.h"
#include "modules/view/ui/text_table.h"

typedef struct Pane {
    TextTable table;
    int scrolled; /* Rows hidden under the title. Drawing brings it within bounds. */
    Point corner; /* The top left. */
    Point size;
    uint32_t focus;         /* The action of the row that stands out, or zero. */
    const TextField *typed; /* Shown in place of that row's value, or NULL. */
} Pane;

/* The size that shows as many rows as fit in `room`. */
Point pane_measure(const Pane *pane, Point room);
void pane_draw(Pane *pane, DrawList *overlay);

/* How many letters fit across one of that width. */
int pane_columns(double width);

void pane_scroll_to_focus(Pane *pane);

bool pane_contains(const Pane *pane, Point at);

/* NULL if there is none. */
const Row *pane_row_at(const Pane *pane, Point at);

/* For a point on the row: whether it is past the name. */
bool pane_is_on_value(const Pane *pane, const Row *row, Point at);

#endif
