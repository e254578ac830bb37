/* Between entities and places in the view's last frame. */
#ifndef MODULES_VIEW_PICKING_H
#define MODULES_VIEW_PICKING_H

#include "modules/view/view.h"

/* The entity drawn topmost at that point, or else the one whose Position is nearest, or zero. */
Entity picking_entity_at(const View *view, Point at);

/* Adds an outline of a living entity to the sorted draw list, over all else. */
void picking_add_outline(View *view, Entity entity, double progress);

#endif
