#include "modules/tilemap/polygon.h"

#include <string.h>

/* Square pixels. A corner that turns by less is straight. */
static const double LEAST_TURN = 1e-9;

Bounds bounds_union(Bounds a, Bounds b)
{
    return (Bounds){{fmin(a.least.x, b.least.x), fmin(a.least.y, b.least.y)},
                    {fmax(a.most.x, b.most.x), fmax(a.most.y, b.most.y)}};
}

Bounds bounds_of_points(const Point *points, uint32_t count)
{
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        bounds = bounds_union(bounds, (Bounds){points[i], points[i]});
    }
    return bounds;
}

/* Quarter turns are exact, so that turned tiles still meet their neighbours. */
Point placement_apply(const Placement *placement, Point point)
{
    Point at = placement->at;
    Point scaled = {point.x * placement->scale.x, point.y * placement->scale.y};
    double angle = placement->angle == 0 ? 0 : fmod(placement->angle, 360);
    if (angle == 0) {
        return (Point){at.x + scaled.x, at.y + scaled.y};
    }
    if (angle == 90 || angle == -270) {
        return (Point){at.x - scaled.y, at.y + scaled.x};
    }
    if (angle == 180 || angle == -180) {
        return (Point){at.x - scaled.x, at.y - scaled.y};
    }
    if (angle == 270 || angle == -90) {
        return (Point){at.x + scaled.y, at.y - scaled.x};
    }
    return point_turned(at, scaled, angle);
}

Polygon polygon_of_bounds(Bounds bounds)
{
    return (Polygon){4,
                     {bounds.least,
                      {bounds.most.x, bounds.least.y},
                      bounds.most,
                      {bounds.least.x, bounds.most.y}}};
}

Polygon polygon_placed(const Polygon *polygon, const Placement *placement)
{
    bool mirrors = (placement->scale.x < 0) != (placement->scale.y < 0);
    Polygon placed = {.count = polygon->count};
    for (uint32_t i = 0; i < polygon->count; i++) {
        placed.corners[mirrors ? polygon->count - 1 - i : i] =
            placement_apply(placement, polygon->corners[i]);
    }
    return placed;
}

/* Above zero if the way from a through b to c turns from +x towards +y. */
static double turn(Point a, Point b, Point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static Point corner_after(const Polygon *polygon, uint32_t index)
{
    return polygon->corners[index + 1 < polygon->count ? index + 1 : 0];
}

static bool is_within_edge(Point a, Point b, Point point)
{
    double side = turn(a, b, point);
    bool is_top_or_left = b.y < a.y || (b.y == a.y && b.x > a.x);
    return side > 0 || (side == 0 && is_top_or_left);
}

bool polygon_contains(const Polygon *polygon, Point point)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        if (!is_within_edge(polygon->corners[i], corner_after(polygon, i), point)) {
            return false;
        }
    }
    return true;
}

static void widen(Interval *interval, double value)
{
    interval->from = value < interval->from ? value : interval->from;
    interval->to = value > interval->to ? value : interval->to;
}

Interval polygon_extent(const Polygon *polygon, Interval band, bool along_y)
{
    Interval extent = {INFINITY, -INFINITY};
    const double sides[] = {band.from, band.to};
    for (uint32_t i = 0; i < polygon->count; i++) {
        Point a = polygon->corners[i];
        Point b = corner_after(polygon, i);
        if (along_y) {
            a = (Point){a.y, a.x};
            b = (Point){b.y, b.x};
        }
        if (a.y >= band.from && a.y <= band.to) {
            widen(&extent, a.x);
        }
        for (size_t j = 0; j < COUNT_OF(sides); j++) {
            if ((a.y < sides[j]) != (b.y < sides[j])) {
                widen(&extent, a.x + (b.x - a.x) * ((sides[j] - a.y) / (b.y - a.y)));
            }
        }
    }
    return extent;
}

/* Clips the line against each edge in turn. */
bool polygon_cross(const Polygon *polygon, Point from, Point to, Crossing *out)
{
    Crossing entry = {.fraction = -INFINITY};
    double exit = INFINITY;
    for (uint32_t i = 0; i < polygon->count; i++) {
        Point a = polygon->corners[i];
        Point b = corner_after(polygon, i);
        Point normal = {b.y - a.y, a.x - b.x};
        double leaving = normal.x * (to.x - from.x) + normal.y * (to.y - from.y);
        if (leaving == 0 && !is_within_edge(a, b, from)) {
            return false;
        }
        if (leaving == 0) {
            continue;
        }
        double fraction = turn(a, b, from) / leaving;
        if (leaving > 0) {
            exit = fmin(exit, fraction);
        } else if (fraction > entry.fraction) {
            entry = (Crossing){fraction, normal, false};
        } else if (fraction == entry.fraction) {
            entry.at_corner = true;
        }
    }
    if (entry.fraction > exit || entry.fraction > 1 || exit <= 0) {
        return false;
    }
    *out = (Crossing){0};
    if (entry.fraction >= 0) {
        double length = hypot(entry.normal.x, entry.normal.y);
        /* Adding zero leaves no -0 for a script to print. */
        *out = (Crossing){entry.fraction + 0.0,
                          {entry.normal.x / length + 0.0, entry.normal.y / length + 0.0},
                          entry.at_corner};
    }
    return true;
}

/* An outline that is being cut up. */
typedef struct Ring {
    Point corners[MAX_OUTLINE_CORNERS];
    uint32_t count;
} Ring;

static Point ring_at(const Ring *ring, uint32_t index)
{
    return ring->corners[index % ring->count];
}

static double turn_at(const Ring *ring, uint32_t index)
{
    return turn(ring_at(ring, index + ring->count - 1), ring_at(ring, index),
                ring_at(ring, index + 1));
}

static void remove_corner(Ring *ring, uint32_t index)
{
    ring->count--;
    memmove(&ring->corners[index], &ring->corners[index + 1],
            (ring->count - index) * sizeof(Point));
}

static void remove_straight_corners(Ring *ring)
{
    for (uint32_t i = 0, kept = 0; ring->count > 2 && kept < ring->count;) {
        i %= ring->count;
        if (fabs(turn_at(ring, i)) < LEAST_TURN) {
            remove_corner(ring, i);
            kept = 0;
        } else {
            i++;
            kept++;
        }
    }
}

static bool is_convex(const Ring *ring)
{
    for (uint32_t i = 0; i < ring->count; i++) {
        if (turn_at(ring, i) < 0 ||
            turn(ring->corners[0], ring->corners[i], ring_at(ring, i + 1)) < 0) {
            return false;
        }
    }
    return true;
}

static bool same_point(Point a, Point b)
{
    return a.x == b.x && a.y == b.y;
}

/* A corner whose triangle holds no other corner can be cut off. */
static bool is_ear(const Ring *ring, uint32_t index)
{
    Point a = ring_at(ring, index + ring->count - 1);
    Point b = ring_at(ring, index);
    Point c = ring_at(ring, index + 1);
    if (turn(a, b, c) <= 0) {
        return false;
    }
    for (uint32_t i = 0; i < ring->count; i++) {
        Point other = ring->corners[i];
        if (turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0 &&
            !same_point(other, a) && !same_point(other, b) && !same_point(other, c)) {
            return false;
        }
    }
    return true;
}

/* An outline that crosses itself may have no ear, and then loses any corner. */
static void cut_ear(PolygonList *list, Arena *arena, Ring *ring, uint32_t *start)
{
    uint32_t tried = 0;
    while (tried < ring->count && !is_ear(ring, (*start + tried) % ring->count)) {
        tried++;
    }
    uint32_t ear = (*start + tried) % ring->count;
    if (turn_at(ring, ear) > 0) {
        ARENA_PUSH(arena, *list,
                   (Polygon){3,
                             {ring_at(ring, ear + ring->count - 1), ring_at(ring, ear),
                              ring_at(ring, ear + 1)}});
    }
    remove_corner(ring, ear);
    remove_straight_corners(ring);
    *start = ear;
}

static void add_convex(PolygonList *list, Arena *arena, const Ring *ring)
{
    for (uint32_t first = 1; first + 1 < ring->count; first += POLYGON_CORNERS - 2) {
        Polygon piece = {1, {ring->corners[0]}};
        for (uint32_t i = first; i < ring->count && piece.count < POLYGON_CORNERS; i++) {
            piece.corners[piece.count++] = ring->corners[i];
        }
        ARENA_PUSH(arena, *list, piece);
    }
}

void polygon_list_add_outline(PolygonList *list, Arena *arena, const Point *corners, uint32_t count)
{
    ASSERT(count <= MAX_OUTLINE_CORNERS);
    double area = 0;
    for (uint32_t i = 2; i < count; i++) {
        area += turn(corners[0], corners[i - 1], corners[i]);
    }
    Ring ring;
    ring.count = count;
    for (uint32_t i = 0; i < count; i++) {
        ring.corners[i] = corners[area < 0 ? count - 1 - i : i];
    }
    remove_straight_corners(&ring);
    for (uint32_t start = 0; ring.count > 2 && !is_convex(&ring);) {
        cut_ear(list, arena, &ring, &start);
    }
    add_convex(list, arena, &ring);
}

void polygon_list_add_line(PolygonList *list, Arena *arena, const Point *points, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        Point a = points[i - 1];
        Point b = points[i];
        double length = hypot(b.x - a.x, b.y - a.y);
        if (length > POLYGON_SLACK) {
            Point side = {(b.y - a.y) / length / 2, (a.x - b.x) / length / 2};
            ARENA_PUSH(arena, *list,
                       (Polygon){4,
                                 {{a.x + side.x, a.y + side.y},
                                  {b.x + side.x, b.y + side.y},
                                  {b.x - side.x, b.y - side.y},
                                  {a.x - side.x, a.y - side.y}}});
        }
    }
}
