/* A row of tabs of equal width, one of which is the current one. */
#ifndef MODULES_VIEW_UI_TAB_BAR_H
#define MODULES_VIEW_UI_TAB_BAR_H

#include "modules/view/draw_list.h"

typedef struct TabBar {
    const char *const *labels; /* In ASCII. */
    int count;
    Point corner; /* The top left. */
    Point size;
} TabBar;

void tab_bar_draw(const TabBar *bar, int current, DrawList *overlay);

/* -1 if there is none. */
int tab_bar_tab_at(const TabBar *bar, Point at);

#endif
