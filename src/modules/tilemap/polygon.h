/* Everything solid is made of convex polygons, small enough for the physics engine. */
#ifndef MODULES_TILEMAP_POLYGON_H
#define MODULES_TILEMAP_POLYGON_H

#include "base/arena.h"
#include "modules/view/point.h"

#include <math.h>

enum {
    POLYGON_CORNERS = 8,
    MAX_OUTLINE_CORNERS = 1024, /* Of a shape that is to be cut into polygons. */
};

/* In pixels. Things that overlap by less than this only touch. */
#define POLYGON_SLACK 1e-6

typedef struct Bounds {
    Point least;
    Point most;
} Bounds;

#define BOUNDS_EMPTY ((Bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})
#define BOUNDS_EVERYWHERE ((Bounds){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}})

/* Its corners turn from +x towards +y. */
typedef struct Polygon {
    uint32_t count;
    Point corners[POLYGON_CORNERS];
} Polygon;

typedef ARRAY(Polygon) PolygonList;

/* Scales, then turns clockwise by `angle` degrees, then moves. */
typedef struct Placement {
    Point at;
    Point scale; /* Below zero it mirrors. */
    double angle;
} Placement;

/* A stretch of one axis. It is empty if `from` is past `to`. */
typedef struct Interval {
    double from, to;
} Interval;

/* Where a line first meets a polygon, as a share of the line's length. */
typedef struct Crossing {
    double fraction;
    Point normal;   /* Zero if the line starts inside. */
    bool at_corner; /* Then the normal is one of two. */
} Crossing;

static inline bool bounds_meet(Bounds a, Bounds b)
{
    return a.least.x <= b.most.x && b.least.x <= a.most.x && a.least.y <= b.most.y &&
           b.least.y <= a.most.y;
}

Bounds bounds_union(Bounds a, Bounds b);
Bounds bounds_of_points(const Point *points, uint32_t count);

Point placement_apply(const Placement *placement, Point point);

Polygon polygon_of_bounds(Bounds bounds);
Polygon polygon_placed(const Polygon *polygon, const Placement *placement);

/* A polygon has its top and left edges, and not the others, as a cell does. */
bool polygon_contains(const Polygon *polygon, Point point);

/* Its extent along x between two values of y, or with `along_y` the reverse. */
Interval polygon_extent(const Polygon *polygon, Interval band, bool along_y);

bool polygon_cross(const Polygon *polygon, Point from, Point to, Crossing *out);

/* Adds the pieces of a closed outline, which may be concave and may turn either way. */
void polygon_list_add_outline(PolygonList *list, Arena *arena, const Point *corners,
                              uint32_t count);

/* Adds a strip, one pixel wide, for each stretch of a line. */
void polygon_list_add_line(PolygonList *list, Arena *arena, const Point *points, uint32_t count);

#endif
