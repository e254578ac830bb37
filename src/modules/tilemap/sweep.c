/* A long line or move is searched a stretch at a time, so that it costs as far as it gets. */
#include "modules/tilemap/sweep.h"

static const double STRETCH = 48; /* Pixels. */
static const double MOST_STRETCHES = 4096;

typedef struct PointSearch {
    Point point;
    bool found;
} PointSearch;

typedef struct LineSearch {
    Point from, to;
    SolidFilter filter;
    SolidHit nearest;
} LineSearch;

/* Along one axis. Distances are in the direction of travel. */
typedef struct BoxSearch {
    bool along_y;
    double direction;
    Interval band;
    double front;
    double stop; /* Where the front must stop. */
    bool is_stopped;
} BoxSearch;

static void test_point(void *context, Entity entity, const Polygon *polygon)
{
    (void)entity;
    PointSearch *search = context;
    search->found |= polygon_contains(polygon, search->point);
}

bool sweep_point(const Solids *solids, Point point, Passable passable)
{
    PointSearch search = {point, false};
    solids_each(solids, (Bounds){point, point}, passable, test_point, &search);
    return search.found;
}

/* Where two cells meet, the one whose face is hit wins over the one whose corner is. So does one
 * that the line starts on, over one that it starts in. */
static int clarity_of(const Crossing *crossing)
{
    bool has_normal = crossing->normal.x != 0 || crossing->normal.y != 0;
    return has_normal ? 1 + !crossing->at_corner : 0;
}

static void test_line(void *context, Entity entity, const Polygon *polygon)
{
    LineSearch *search = context;
    const Crossing *best = &search->nearest.crossing;
    Crossing crossing;
    if (!polygon_cross(polygon, search->from, search->to, &crossing)) {
        return;
    }
    bool is_better =
        search->nearest.entity == 0 || crossing.fraction < best->fraction ||
        (crossing.fraction == best->fraction && clarity_of(&crossing) > clarity_of(best));
    if (is_better &&
        (!search->filter.wants || search->filter.wants(search->filter.context, entity))) {
        search->nearest = (SolidHit){entity, crossing};
    }
}

/* Narrows shares of a line to those at which one coordinate is within a range. */
static void clip(Interval *shares, double from, double to, Interval range)
{
    if (from == to) {
        shares->to = from >= range.from && from <= range.to ? shares->to : -1;
        return;
    }
    double a = (range.from - from) / (to - from);
    double b = (range.to - from) / (to - from);
    *shares = (Interval){fmax(shares->from, fmin(a, b)), fmin(shares->to, fmax(a, b))};
}

static uint32_t count_stretches(double length)
{
    return (uint32_t)fmin(floor(length / STRETCH) + 1, MOST_STRETCHES);
}

SolidHit sweep_line(const Solids *solids, Point from, Point to, Passable passable,
                    SolidFilter filter)
{
    LineSearch search = {.from = from, .to = to, .filter = filter};
    Bounds bounds = solids->bounds;
    Interval shares = {0, 1};
    Point way = {to.x - from.x, to.y - from.y};
    clip(&shares, from.x, to.x, (Interval){bounds.least.x - 1, bounds.most.x + 1});
    clip(&shares, from.y, to.y, (Interval){bounds.least.y - 1, bounds.most.y + 1});
    if (solids->all.count == 0 || shares.from > shares.to) {
        return search.nearest;
    }
    uint32_t count = count_stretches(hypot(way.x, way.y) * (shares.to - shares.from));
    Point ends[2] = {{from.x + way.x * shares.from, from.y + way.y * shares.from}};
    for (uint32_t i = 1; i <= count; i++) {
        double share = shares.from + (shares.to - shares.from) * i / count;
        ends[i % 2] = (Point){from.x + way.x * share, from.y + way.y * share};
        solids_each(solids, bounds_of_points(ends, 2), passable, test_line, &search);
        if (search.nearest.entity != 0 && search.nearest.crossing.fraction < share) {
            break;
        }
    }
    return search.nearest;
}

static void test_box(void *context, Entity entity, const Polygon *polygon)
{
    (void)entity;
    BoxSearch *search = context;
    Interval extent = polygon_extent(polygon, search->band, search->along_y);
    double face = search->direction > 0 ? extent.from : -extent.to;
    /* On a slope, the slack of the band moves the face by more than the slack. */
    if (extent.from <= extent.to && face >= search->front - 1000 * POLYGON_SLACK &&
        face < search->stop) {
        search->stop = face;
        search->is_stopped = true;
    }
}

static Bounds area_of(const BoxSearch *search, double from, double to)
{
    Interval along = search->direction > 0 ? (Interval){from, to} : (Interval){-to, -from};
    Interval x = search->along_y ? search->band : along;
    Interval y = search->along_y ? along : search->band;
    return (Bounds){{x.from, y.from}, {x.to, y.to}};
}

static void slide_along(const Solids *solids, Slide *slide, Point size, double motion, bool along_y,
                        Passable passable)
{
    double *at = along_y ? &slide->at.y : &slide->at.x;
    double half = (along_y ? size.y : size.x) / 2;
    double middle = along_y ? slide->at.x : slide->at.y;
    /* What the box only touches at its sides doesn't stop it. */
    double reach = fmax((along_y ? size.x : size.y) / 2 - POLYGON_SLACK, 0);
    double direction = motion > 0 ? 1 : -1;
    double front = *at * direction + half;
    BoxSearch search = {.along_y = along_y,
                        .direction = direction,
                        .band = {middle - reach, middle + reach},
                        .front = front,
                        .stop = front + fabs(motion)};
    uint32_t count = motion != 0 ? count_stretches(fabs(motion)) : 0;
    for (uint32_t i = 0; i < count; i++) {
        double from = front + fabs(motion) * i / count;
        if (search.stop < from) {
            break;
        }
        solids_each(solids, area_of(&search, from, front + fabs(motion) * (i + 1) / count),
                    passable, test_box, &search);
    }
    if (!search.is_stopped) {
        *at += motion;
        return;
    }
    *at = (search.stop - half) * direction + 0.0;
    *(along_y ? &slide->normal.y : &slide->normal.x) = -direction;
}

Slide sweep_box(const Solids *solids, Point centre, Point size, Point motion, Passable passable)
{
    Slide slide = {.at = centre};
    slide_along(solids, &slide, size, motion.x, false, passable);
    slide_along(solids, &slide, size, motion.y, true, passable);
    return slide;
}
