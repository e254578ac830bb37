/* Moves a paused entity with the mouse, along with the children that follow it. */
#ifndef RUNTIME_WINDOW_ENTITY_DRAG_H
#define RUNTIME_WINDOW_ENTITY_DRAG_H

#include "modules/view/point.h"
#include "runtime/keep/live_field.h"

/* The point that says where a living entity is: its Offset if it follows its parent, and otherwise
 * its Position. False if it has no place. */
bool entity_drag_find_point(const Instance *instance, Entity entity, LiveField *out);

Point entity_drag_read(const Instance *instance, const LiveField *point);

/* Puts the point `shift` away from `start`, in the world's axes, and rounds it to a multiple of
 * 1 / `fineness`. */
void entity_drag_move(Instance *instance, const LiveField *point, Point start, Point shift,
                      double fineness);

#endif
