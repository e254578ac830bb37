/* Builds a collider's outline, moves it, and converts it for the engine. */
#include "modules/physics/geometry.h"

#include "modules/physics/check_values.h"

#include <math.h>

_Static_assert((int)OUTLINE_CORNERS == (int)MAX_CORNERS, "an outline holds any shape");

static void add_corner(Outline *outline, double x, double y)
{
    ASSERT(outline->corner_count < OUTLINE_CORNERS);
    outline->corners[outline->corner_count][0] = x;
    outline->corners[outline->corner_count++][1] = y;
}

/* No edge is left shorter than the engine can tell from a point. */
static Outline box_outline(double width, double height, double bevel, double scale)
{
    static const int signs[4][2] = {{1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    Outline outline = {0};
    double cut = fmin(bevel, (fmin(width, height) - SMALLEST * scale) / 2);
    for (int i = 0; i < 4; i++) {
        double x = signs[i][0] * width / 2;
        double y = signs[i][1] * height / 2;
        if (cut < SMALLEST * scale) {
            add_corner(&outline, x, y);
            continue;
        }
        for (int side = i; side < i + 2; side++) {
            bool is_level = side % 2 == 0;
            add_corner(&outline, is_level ? x - signs[i][0] * cut : x,
                       is_level ? y : y - signs[i][1] * cut);
        }
    }
    return outline;
}

static Outline polygon_in_order(const Container *points, bool backwards)
{
    Outline outline = {0};
    for (uint32_t i = 0; i < points->count; i++) {
        const Container *point = points->items[backwards ? points->count - 1 - i : i].container;
        ASSERT(point->count == 2);
        add_corner(&outline, point->items[0].real, point->items[1].real);
    }
    return outline;
}

static Outline polygon_outline(const Container *points)
{
    Outline outline = polygon_in_order(points, false);
    double area = 0;
    for (uint32_t i = 2; i < outline.corner_count; i++) {
        area += geometry_turn(outline.corners[0], outline.corners[i - 1], outline.corners[i]);
    }
    return area < 0 ? polygon_in_order(points, true) : outline;
}

Outline geometry_outline(const Value *collider, double scale)
{
    switch (collider[COLLIDER_SHAPE].integer) {
    case COLLIDER_SHAPE_BOX:
        return box_outline(collider[COLLIDER_WIDTH].real, collider[COLLIDER_HEIGHT].real,
                           collider[COLLIDER_BEVEL].real, scale);
    case COLLIDER_SHAPE_POLYGON:
        return polygon_outline(collider[COLLIDER_POINTS].container);
    default:
        return (Outline){.radius = collider[COLLIDER_RADIUS].real};
    }
}

void geometry_move(Outline *outline, double x, double y, double angle)
{
    double cosine = cos(angle * RADIANS_A_DEGREE);
    double sine = sin(angle * RADIANS_A_DEGREE);
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        double *corner = outline->corners[i];
        double turned_x = corner[0] * cosine - corner[1] * sine;
        corner[1] = y + corner[0] * sine + corner[1] * cosine;
        corner[0] = x + turned_x;
    }
    double turned_x = outline->x * cosine - outline->y * sine;
    outline->y = y + outline->x * sine + outline->y * cosine;
    outline->x = x + turned_x;
}

ShapeGeometry geometry_in_metres(const Outline *outline, double scale)
{
    ShapeGeometry geometry = {.centre = {(float)(outline->x / scale), (float)(outline->y / scale)},
                              .radius = (float)(outline->radius / scale),
                              .corner_count = outline->corner_count};
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        geometry.corners[i] = (Vector){(float)((outline->corners[i][0] - outline->x) / scale),
                                       (float)((outline->corners[i][1] - outline->y) / scale)};
    }
    return geometry;
}
