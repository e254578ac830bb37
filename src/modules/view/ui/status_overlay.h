/* What the window itself has to say, over the game and at the same size whatever the game's. */
#ifndef MODULES_VIEW_UI_STATUS_OVERLAY_H
#define MODULES_VIEW_UI_STATUS_OVERLAY_H

#include "modules/view/draw_list.h"

/* These take NULL and empty text too. The error goes at the top and the notice at the bottom.
 * They return the height that they cover. */
double status_overlay_add_error(DrawList *overlay, const char *text);
double status_overlay_add_notice(DrawList *overlay, const char *text);

/* For when the bottom is taken. It keeps clear of that much of the top. */
double status_overlay_add_notice_at_top(DrawList *overlay, const char *text, double above);

/* Appends the text, broken into rows and cut short after the last. Returns their number. */
int status_overlay_wrap(const char *text, int columns, int most_rows, Buffer *out);

#endif
