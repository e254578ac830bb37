/* Clips a polygon against four edges, and fills it as a fan of triangles. */
#include "modules/view/sdl/polygon.h"

enum {
    ROOM = MOST_CORNERS + 4 /* Each cut adds at most one corner. */
};

/* Keeps the part whose dot product with `normal` is at most `limit`. */
static int cut(const Point *from, int count, Point normal, double limit, Point *to)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        Point a = from[i];
        Point b = from[(i + 1) % count];
        double a_past = a.x * normal.x + a.y * normal.y - limit;
        double b_past = b.x * normal.x + b.y * normal.y - limit;
        if (a_past <= 0 && kept < ROOM) {
            to[kept++] = a;
        }
        if ((a_past <= 0) != (b_past <= 0) && kept < ROOM) {
            double share = a_past / (a_past - b_past);
            to[kept++] = (Point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
        }
    }
    return kept;
}

void polygon_fill(SDL_Renderer *renderer, const SDL_Rect *bounds, const Point *corners, int count,
                  SDL_Color color)
{
    ASSERT(count <= MOST_CORNERS);
    Point between[ROOM];
    Point inside[ROOM];
    count = cut(corners, count, (Point){-1, 0}, -bounds->x, between);
    count = cut(between, count, (Point){0, -1}, -bounds->y, inside);
    count = cut(inside, count, (Point){1, 0}, bounds->x + bounds->w, between);
    count = cut(between, count, (Point){0, 1}, bounds->y + bounds->h, inside);
    SDL_Vertex vertices[3 * ROOM];
    int used = 0;
    for (int i = 2; i < count; i++) {
        const Point triangle[] = {inside[0], inside[i - 1], inside[i]};
        for (size_t j = 0; j < COUNT_OF(triangle); j++) {
            vertices[used++] = (SDL_Vertex){
                .position = {(float)triangle[j].x, (float)triangle[j].y}, .color = color};
        }
    }
    if (used > 0) {
        SDL_RenderGeometry(renderer, NULL, vertices, used, NULL, 0);
    }
}
