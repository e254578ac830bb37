/* One call of `near` or `nearest`, which is shown points and keeps those that it wants. */
#ifndef MODULES_TRANSFORM_SEARCH_H
#define MODULES_TRANSFORM_SEARCH_H

#include "ecs/enabled.h"
#include "ecs/query.h"
#include "modules/transform/uniform_grid.h"

typedef struct Circle {
    double x;
    double y;
    double radius;
} Circle;

typedef struct Search {
    const Store *store;
    const Pool *positions;
    const Aspect *aspect; /* Or NULL. */
    Entity ignored;       /* Or zero. */
    Circle circle;
    double reach; /* As search_measure gives it. */
    bool squares; /* Squared distances will do: they are only held against a sound one. */
    bool nearest_only;
    /* A point is out of date if its slot's entry is past `as_of`. */
    const uint32_t *moved_at;
    uint32_t as_of;
    Entity *found; /* With room for each slot, and one more. */
    uint32_t count;
} Search;

/* Whether a square has neither overflowed nor lost digits by being tiny. */
static inline bool search_is_sound(double square)
{
    return square > 1e-290 && square < 1e290;
}

static inline double search_measure(const Search *search, double dx, double dy)
{
    double square = dx * dx + dy * dy;
    if (search->squares) {
        return square;
    }
    return search_is_sound(square) ? sqrt(square) : hypot(dx, dy);
}

/* Within a turn a slot names one entity, so one that still has a Position is still alive. */
static inline bool search_accepts(const Search *search, Entity entity)
{
    uint32_t slot = entity_slot(entity);
    if (!pool_has(search->positions, slot) || entity == search->ignored) {
        return false;
    }
    return search->aspect ? query_matches(search->store, *search->aspect, slot)
                          : !enabled_is_hidden(search->store, slot);
}

static inline bool search_is_current(const Search *search, Entity entity)
{
    return search->moved_at[entity_slot(entity)] <= search->as_of;
}

static inline void search_consider_as_nearest(Search *search, const IndexedPoint *point)
{
    double distance =
        search_measure(search, point->x - search->circle.x, point->y - search->circle.y);
    bool wins_tie =
        search->count == 0 || entity_slot(point->entity) < entity_slot(search->found[0]);
    if ((distance < search->reach || (distance == search->reach && wins_tie)) &&
        search_accepts(search, point->entity) && search_is_current(search, point->entity)) {
        search->reach = distance;
        search->found[0] = point->entity;
        search->count = 1;
    }
}

/* For `near` this goes by distance alone, and the caller sifts `found` afterwards. */
static inline void search_consider(Search *search, const IndexedPoint *points, uint32_t count)
{
    if (search->nearest_only) {
        for (uint32_t i = 0; i < count; i++) {
            search_consider_as_nearest(search, &points[i]);
        }
        return;
    }
    /* Each is written either way, to save a branch. */
    const Search own = *search;
    uint32_t kept = own.count;
    for (uint32_t i = 0; i < count; i++) {
        own.found[kept] = points[i].entity;
        kept += search_measure(&own, points[i].x - own.circle.x, points[i].y - own.circle.y) <=
                own.reach;
    }
    search->count = kept;
}

#endif
