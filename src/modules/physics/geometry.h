/* The geometry of a Collider's fields. */
#ifndef MODULES_PHYSICS_GEOMETRY_H
#define MODULES_PHYSICS_GEOMETRY_H

#include "modules/physics/engine.h"
#include "modules/physics/physics.h"

/* Positive if going from `a` to `b` to `c` turns from +x towards +y. */
static inline double geometry_turn(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/* About the origin, with corners in the engine's order. A polygon's points must be pairs. */
Outline geometry_outline(const Value *collider, double scale);

/* Turns it by that many degrees about the origin, and then moves it. */
void geometry_move(Outline *outline, double x, double y, double angle);

/* In metres. */
ShapeGeometry geometry_in_metres(const Outline *outline, double scale);

#endif
