/* The range of each field, and what makes a polygon usable. */
#include "modules/physics/check_values.h"

#include "modules/physics/geometry.h"

#include <math.h>
#include <stdio.h>

#define MOST_DEGREES 1e9
#define MOST_FACTOR 1e6
#define MOST_FORCE 1e15
#define LEAST_DENSITY 1e-6

typedef struct Range {
    uint32_t field;
    double least, most;
} Range;

bool check_fail(Fault *fault, uint32_t field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fault->field = field;
    vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    return false;
}

static bool within(const Value *values, const Range *ranges, size_t count, Fault *fault)
{
    for (const Range *range = ranges; range < ranges + count; range++) {
        double value = values[range->field].real;
        if (isnan(value)) {
            return check_fail(fault, range->field, "is not a number (NaN)");
        }
        if (value < range->least || value > range->most) {
            bool low = value < range->least;
            return check_fail(fault, range->field, "is %g, but physics needs at %s %g", value,
                              low ? "least" : "most", low ? range->least : range->most);
        }
    }
    return true;
}

static Range either_way(uint32_t field, double most)
{
    return (Range){field, -most, most};
}

static Range size_range(uint32_t field, double scale)
{
    return (Range){field, SMALLEST * scale, LARGEST * scale};
}

bool check_settings(const Value *values, double scale, Fault *fault)
{
    (void)scale;
    double most = FARTHEST * values[PHYSICS_PIXELS_PER_METER].real;
    const Range ranges[] = {{PHYSICS_PIXELS_PER_METER, 1 / MOST_FACTOR, MOST_FACTOR},
                            either_way(PHYSICS_GRAVITY_X, most),
                            either_way(PHYSICS_GRAVITY_Y, most),
                            {PHYSICS_BOUNCE_THRESHOLD, 0, FARTHEST}};
    return within(values, ranges, COUNT_OF(ranges), fault);
}

bool check_pose(const Value *values, double scale, Fault *fault)
{
    const Range ranges[] = {either_way(POSITION_X, FARTHEST * scale),
                            either_way(POSITION_Y, FARTHEST * scale),
                            either_way(POSITION_ANGLE, MOST_DEGREES)};
    return within(values, ranges, COUNT_OF(ranges), fault);
}

bool check_offset(const Value *values, double scale, Fault *fault)
{
    const Range ranges[] = {either_way(OFFSET_X, LARGEST * scale),
                            either_way(OFFSET_Y, LARGEST * scale)};
    return within(values, ranges, COUNT_OF(ranges), fault);
}

bool check_body(const Value *values, double scale, Fault *fault)
{
    (void)scale;
    const Range ranges[] = {either_way(BODY_GRAVITY_SCALE, MOST_FACTOR),
                            {BODY_DAMPING, 0, MOST_FACTOR}};
    return within(values, ranges, COUNT_OF(ranges), fault);
}

static bool check_points(Value points, double scale, Fault *fault)
{
    uint32_t count = fields_list_count(points);
    if (count < 3 || count > MAX_CORNERS) {
        return check_fail(fault, COLLIDER_POINTS, "has %u corners, but a polygon needs 3 to %d%s",
                          count, MAX_CORNERS,
                          count < 3 ? "" : "; build a larger one from children's colliders");
    }
    for (uint32_t i = 0; i < count; i++) {
        Value point = points.container->items[i];
        if (fields_list_count(point) != 2 ||
            !(fabs(point.container->items[0].real) <= LARGEST * scale) ||
            !(fabs(point.container->items[1].real) <= LARGEST * scale)) {
            return check_fail(fault, COLLIDER_POINTS,
                              "needs corner %u to be [x, y], with numbers from %g to %g", i + 1,
                              -LARGEST * scale, LARGEST * scale);
        }
    }
    return true;
}

/* Every other corner must be well inside each edge, which also rules out stars. */
static bool check_convex(const Outline *outline, double scale, Fault *fault)
{
    for (uint32_t i = 0; i < outline->corner_count; i++) {
        const double *from = outline->corners[i];
        const double *to = outline->corners[(i + 1) % outline->corner_count];
        double length = hypot(to[0] - from[0], to[1] - from[1]);
        double thickness = 0;
        if (length < SMALLEST * scale) {
            return check_fail(fault, COLLIDER_POINTS, "has two corners at or near [%g, %g]", to[0],
                              to[1]);
        }
        for (uint32_t j = 2; j < outline->corner_count; j++) {
            double inside =
                geometry_turn(from, to, outline->corners[(i + j) % outline->corner_count]) / length;
            if (inside < 0) {
                return check_fail(fault, COLLIDER_POINTS,
                                  "isn't convex; build a concave shape from children's colliders");
            }
            thickness = fmax(thickness, inside);
        }
        if (thickness < SMALLEST * scale) {
            return check_fail(fault, COLLIDER_POINTS, "has no area: its corners are in a line");
        }
    }
    return true;
}

static bool check_geometry(const Value *values, double scale, Fault *fault)
{
    if (values[COLLIDER_SHAPE].integer == COLLIDER_SHAPE_POLYGON) {
        if (!check_points(values[COLLIDER_POINTS], scale, fault)) {
            return false;
        }
        Outline outline = geometry_outline(values, scale);
        return check_convex(&outline, scale, fault);
    }
    if (values[COLLIDER_SHAPE].integer == COLLIDER_SHAPE_CIRCLE) {
        const Range radius = size_range(COLLIDER_RADIUS, scale);
        return within(values, &radius, 1, fault);
    }
    double side = fmin(values[COLLIDER_WIDTH].real, values[COLLIDER_HEIGHT].real);
    const Range ranges[] = {size_range(COLLIDER_WIDTH, scale),
                            size_range(COLLIDER_HEIGHT, scale),
                            {COLLIDER_BEVEL, 0, side / 2}};
    return within(values, ranges, COUNT_OF(ranges), fault);
}

bool check_collider(const Value *values, double scale, Fault *fault)
{
    const Range ranges[] = {
        {COLLIDER_DENSITY, values[COLLIDER_DENSITY].real > 0 ? LEAST_DENSITY : 0, MOST_FACTOR},
        {COLLIDER_FRICTION, 0, MOST_FACTOR},
        {COLLIDER_RESTITUTION, 0, 1}};
    if (!check_geometry(values, scale, fault)) {
        return false;
    }
    return within(values, ranges, COUNT_OF(ranges), fault);
}

bool check_joint(const Value *values, double scale, Fault *fault)
{
    double reach = LARGEST * scale;
    const Range ranges[] = {
        either_way(JOINT_ANCHOR_X, reach),
        either_way(JOINT_ANCHOR_Y, reach),
        either_way(JOINT_OTHER_X, reach),
        either_way(JOINT_OTHER_Y, reach),
        {JOINT_LENGTH, 0, FARTHEST * scale},
        {JOINT_FREQUENCY, 0, MOST_FACTOR},
        {JOINT_DAMPING, 0, MOST_FACTOR},
        either_way(JOINT_ANGLE, MOST_DEGREES),
        either_way(JOINT_AXIS, MOST_DEGREES),
        either_way(JOINT_LOWER, MOST_DEGREES),
        {JOINT_UPPER, values[JOINT_LOWER].real, MOST_DEGREES},
        either_way(JOINT_MOTOR_SPEED, MOST_DEGREES),
        {JOINT_MOTOR_FORCE, 0, MOST_FORCE},
    };
    return within(values, ranges, COUNT_OF(ranges), fault);
}
