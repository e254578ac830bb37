/* Between entities and places in the view's last picture. */
#ifndef MODULES_VIEW_PICKING_H
#define MODULES_VIEW_PICKING_H

#include "modules/view/view.h"

/* The entity drawn topmost at that point, or else the one whose Position is nearest, or zero. */
Entity view_pick(const View *view, Point at);

/* Adds an outline of a living entity to the sorted picture, over all else. */
void view_outline(View *view, Entity entity, double progress);

#endif
