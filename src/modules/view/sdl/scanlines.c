/* A pixel is inside if the polygon winds round its centre. An outline is the part of that which is
 * covered by a band along an edge or a disc on a corner. So a row needs two running counts: the
 * winding, and how many bands and discs it is in. */
#include "modules/view/sdl/scanlines.h"

#include <math.h>
#include <stdlib.h>

enum {
    CROSSINGS_A_CORNER = 5 /* Its edge's, and two each for its band and its disc. */
};

typedef struct Crossing {
    double x;
    int winding; /* What passing it adds to each count. */
    int cover;
} Crossing;

static void add_crossing(Scanlines *scanlines, Crossing crossing)
{
    ASSERT(scanlines->crossings.count < scanlines->crossings.capacity);
    if (!isnan(crossing.x)) {
        scanlines->crossings.items[scanlines->crossings.count++] = crossing;
    }
}

static void add_cover(Scanlines *scanlines, double left, double right)
{
    if (left < right) {
        add_crossing(scanlines, (Crossing){left, .cover = 1});
        add_crossing(scanlines, (Crossing){right, .cover = -1});
    }
}

static bool crosses(Point a, Point b, double y)
{
    return (a.y <= y) != (b.y <= y);
}

/* From the upper end, so that two polygons agree on an edge that they share. */
static double x_at(Point a, Point b, double y)
{
    Point upper = a.y < b.y ? a : b;
    Point lower = a.y < b.y ? b : a;
    return upper.x + (lower.x - upper.x) * ((y - upper.y) / (lower.y - upper.y));
}

static void cross_outline(Scanlines *scanlines, Point a, Point b, double y, double outline)
{
    if (y < fmin(a.y, b.y) - outline || y > fmax(a.y, b.y) + outline) {
        return;
    }
    if (fabs(y - a.y) < outline) {
        double half = sqrt(outline * outline - (y - a.y) * (y - a.y));
        add_cover(scanlines, a.x - half, a.x + half);
    }
    double length = hypot(b.x - a.x, b.y - a.y);
    if (length == 0) {
        return;
    }
    Point side = {(a.y - b.y) / length * outline, (b.x - a.x) / length * outline};
    const Point band[] = {{a.x + side.x, a.y + side.y},
                          {b.x + side.x, b.y + side.y},
                          {b.x - side.x, b.y - side.y},
                          {a.x - side.x, a.y - side.y}};
    double left = INFINITY;
    double right = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(band); i++) {
        Point next = band[(i + 1) % COUNT_OF(band)];
        if (crosses(band[i], next, y)) {
            left = fmin(left, x_at(band[i], next, y));
            right = fmax(right, x_at(band[i], next, y));
        }
    }
    add_cover(scanlines, left, right);
}

static int compare_crossings(const void *first, const void *second)
{
    const Crossing *a = first;
    const Crossing *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

static void find_crossings(Scanlines *scanlines, double y, double outline)
{
    scanlines->crossings.count = 0;
    for (uint32_t i = 0; i < scanlines->corners.count; i++) {
        Point a = scanlines->corners.items[i];
        Point b = scanlines->corners.items[(i + 1) % scanlines->corners.count];
        if (crosses(a, b, y)) {
            add_crossing(scanlines, (Crossing){x_at(a, b, y), .winding = a.y < b.y ? 1 : -1});
        }
        if (outline > 0) {
            cross_outline(scanlines, a, b, y, outline);
        }
    }
    qsort(scanlines->crossings.items, scanlines->crossings.count, sizeof(Crossing),
          compare_crossings);
}

/* The first pixel whose centre is at or past the place, kept within a range. */
static int pixel_from(double place, int first, int count)
{
    return (int)fmin(fmax(ceil(place - 0.5), first), first + count);
}

static void fill_row(const Scanlines *scanlines, SDL_Renderer *renderer, const SDL_Rect *bounds,
                     int row, bool is_outline)
{
    int winding = 0;
    int cover = !is_outline;
    int start = bounds->x;
    for (uint32_t i = 0; i < scanlines->crossings.count; i++) {
        const Crossing *crossing = &scanlines->crossings.items[i];
        int end = pixel_from(crossing->x, bounds->x, bounds->w);
        if (winding != 0 && cover > 0 && end > start) {
            SDL_RenderFillRect(renderer, &(SDL_Rect){start, row, end - start, 1});
        }
        winding += crossing->winding;
        cover += crossing->cover;
        start = end;
    }
}

bool scanlines_fill(Scanlines *scanlines, Memory *memory, SDL_Renderer *renderer,
                    const SDL_Rect *bounds, double outline)
{
    if (!ARRAY_RESERVE(memory, scanlines->crossings,
                       (size_t)scanlines->corners.count * CROSSINGS_A_CORNER)) {
        return false;
    }
    double top = INFINITY;
    double bottom = -INFINITY;
    for (uint32_t i = 0; i < scanlines->corners.count; i++) {
        top = fmin(top, scanlines->corners.items[i].y);
        bottom = fmax(bottom, scanlines->corners.items[i].y);
    }
    int end = pixel_from(bottom, bounds->y, bounds->h);
    for (int row = pixel_from(top, bounds->y, bounds->h); row < end; row++) {
        find_crossings(scanlines, row + 0.5, outline);
        fill_row(scanlines, renderer, bounds, row, outline > 0);
    }
    return true;
}

void scanlines_free(Scanlines *scanlines)
{
    mem_free(scanlines->corners.items);
    mem_free(scanlines->crossings.items);
}
