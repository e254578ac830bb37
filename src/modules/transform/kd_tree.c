#include "modules/transform/kd_tree.h"

#include "modules/transform/transform.h"

#include <stdlib.h>

enum {
    LEAF_POINTS = 32,
    DEEPEST = 64,
    MOST_BUCKET_ROWS = 24,
    MOST_BUCKET_POINTS = 400,
    FEW = 32, /* Up to this many are quicker to go through than to be clever about. */
};

struct TreeNode {
    Box box;
    uint32_t first;
    uint32_t count;
    uint32_t halves; /* The first of the two. Zero until it is split. */
    bool is_leaf;
};

typedef struct Search {
    SpatialIndex *index;
    const Aspect *aspect;
    double x;
    double y;
    double reach; /* As `measure` gives it. */
    bool squares; /* Squared distances will do: they are only held against a sound one. */
    bool nearest_only;
} Search;

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

bool spatial_snapshot(SpatialIndex *index)
{
    const Store *store = index->store;
    const Pool *positions = index->positions;
    uint32_t slots = store->entities.slots.count;
    if (!ARRAY_RESERVE(store->memory, index->by_slot, slots) ||
        !ARRAY_RESERVE(store->memory, index->points, (size_t)positions->count + 1) ||
        !ARRAY_RESERVE(store->memory, index->found, (size_t)positions->count + 1) ||
        !ARRAY_RESERVE(store->memory, index->regions, 1)) {
        return false;
    }
    const double *xs = positions->columns[FIELD_X].cells;
    const double *ys = positions->columns[FIELD_Y].cells;
    index->by_slot.count = slots;
    index->has_buckets = false;
    index->points.count = index->regions.count = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        IndexedPoint point = {0};
        uint32_t row = pool_has(positions, slot) ? pool_row(positions, slot) : NOT_FOUND;
        if (row != NOT_FOUND && isfinite(xs[row]) && isfinite(ys[row])) {
            point = (IndexedPoint){xs[row], ys[row], store_entity(store, slot)};
            index->points.items[index->points.count++] = point;
        }
        index->by_slot.items[slot] = point;
    }
    return true;
}

static void add_region(SpatialIndex *index, uint32_t first, uint32_t count)
{
    TreeNode region = {
        {INFINITY, -INFINITY, INFINITY, -INFINITY}, first, count, 0, count <= LEAF_POINTS};
    for (const IndexedPoint *point = index->points.items + first; count > 0; point++, count--) {
        region.box.left = lesser(region.box.left, point->x);
        region.box.right = greater(region.box.right, point->x);
        region.box.top = lesser(region.box.top, point->y);
        region.box.bottom = greater(region.box.bottom, point->y);
    }
    index->regions.items[index->regions.count++] = region;
}

/* Moves the spots before the middle to the front and counts them. It swaps every time, since a
 * branch here would be mispredicted half of the time. */
static uint32_t partition(IndexedPoint *points, const TreeNode *region)
{
    bool by_x = region->box.right - region->box.left > region->box.bottom - region->box.top;
    double middle = by_x ? region->box.left / 2 + region->box.right / 2
                         : region->box.top / 2 + region->box.bottom / 2;
    uint32_t before = 0;
    for (uint32_t i = 0; i < region->count; i++) {
        IndexedPoint point = points[i];
        points[i] = points[before];
        points[before] = point;
        before += (by_x ? point.x : point.y) < middle;
    }
    return before;
}

/* A region that can't be split becomes a leaf, which is slower and as right. */
static void split(SpatialIndex *index, uint32_t at, uint32_t depth)
{
    bool has_room = depth < DEEPEST && ARRAY_RESERVE(index->store->memory, index->regions,
                                                     (size_t)index->regions.count + 2);
    TreeNode *region = &index->regions.items[at];
    uint32_t before = has_room ? partition(index->points.items + region->first, region) : 0;
    region->is_leaf = before == 0 || before == region->count;
    if (!region->is_leaf) {
        region->halves = index->regions.count;
        add_region(index, region->first, before);
        add_region(index, region->first + before, region->count - before);
    }
}

/* Whether a square has neither overflowed nor lost digits by being tiny. */
static inline bool is_sound(double square)
{
    return square > 1e-290 && square < 1e290;
}

static inline double measure(const Search *search, double dx, double dy)
{
    double square = dx * dx + dy * dy;
    if (search->squares) {
        return square;
    }
    return is_sound(square) ? sqrt(square) : hypot(dx, dy);
}

static inline double measure_region(const Search *search, const TreeNode *region)
{
    return measure(search,
                   lesser(greater(search->x, region->box.left), region->box.right) - search->x,
                   lesser(greater(search->y, region->box.top), region->box.bottom) - search->y);
}

/* Within a turn a slot names one entity, so one that still has a Position is still alive. */
static bool qualifies(const Search *search, Entity entity)
{
    const SpatialIndex *index = search->index;
    uint32_t slot = entity_slot(entity);
    return pool_has(index->positions, slot) &&
           (!search->aspect || query_matches(index->store, *search->aspect, slot));
}

static void consider_as_nearest(Search *search, const IndexedPoint *point)
{
    SpatialIndex *index = search->index;
    double distance = measure(search, point->x - search->x, point->y - search->y);
    bool wins_tie =
        index->found.count == 0 || entity_slot(point->entity) < entity_slot(index->found.items[0]);
    if ((distance < search->reach || (distance == search->reach && wins_tie)) &&
        qualifies(search, point->entity)) {
        search->reach = distance;
        index->found.items[0] = point->entity;
        index->found.count = 1;
    }
}

static void consider(Search *search, const IndexedPoint *points, uint32_t count)
{
    if (search->nearest_only) {
        for (uint32_t i = 0; i < count; i++) {
            consider_as_nearest(search, &points[i]);
        }
        return;
    }
    /* Each is written either way, to save a branch. Those kept are qualified afterwards. */
    const Search own = *search;
    Entity *found = own.index->found.items;
    uint32_t kept = own.index->found.count;
    for (uint32_t i = 0; i < count; i++) {
        found[kept] = points[i].entity;
        kept += measure(&own, points[i].x - own.x, points[i].y - own.y) <= own.reach;
    }
    own.index->found.count = kept;
}

static void visit(Search *search, uint32_t at, uint32_t depth)
{
    SpatialIndex *index = search->index;
    if (!index->regions.items[at].is_leaf && index->regions.items[at].halves == 0) {
        split(index, at, depth);
    }
    const TreeNode *region = &index->regions.items[at];
    if (region->is_leaf) {
        consider(search, index->points.items + region->first, region->count);
        return;
    }
    uint32_t halves = region->halves;
    double first = measure_region(search, &index->regions.items[halves]);
    double second = measure_region(search, &index->regions.items[halves + 1]);
    uint32_t nearer = second < first;
    if (lesser(first, second) <= search->reach) {
        visit(search, halves + nearer, depth + 1);
    }
    if (greater(first, second) <= search->reach) {
        visit(search, halves + 1 - nearer, depth + 1);
    }
}

/* False, with nothing done, if the circle's cells hold too many spots. */
static bool visit_buckets(Search *search, double radius)
{
    const UniformGrid *buckets = &search->index->buckets;
    double reach = radius * (1 + 1e-9); /* Past anything that rounding may bring within it. */
    uint32_t left = axis_cell(&buckets->across, search->x - reach);
    uint32_t width = axis_cell(&buckets->across, search->x + reach) - left + 1;
    uint32_t top = axis_cell(&buckets->down, search->y - reach);
    uint32_t height = axis_cell(&buckets->down, search->y + reach) - top + 1;
    if (height > MOST_BUCKET_ROWS) {
        return false;
    }
    size_t stride = buckets->across.cells;
    const uint32_t *starts = buckets->starts.items + top * stride + left;
    uint32_t total = 0;
    for (size_t at = 0; at < height * stride; at += stride) {
        total += starts[at + width] - starts[at];
        __builtin_prefetch(buckets->points.items + starts[at]);
        __builtin_prefetch(buckets->points.items + (starts[at] + starts[at + width]) / 2);
    }
    for (size_t at = 0; total <= MOST_BUCKET_POINTS && at < height * stride; at += stride) {
        consider(search, buckets->points.items + starts[at], starts[at + width] - starts[at]);
    }
    return total <= MOST_BUCKET_POINTS;
}

static void visit_all(Search *search, double radius)
{
    SpatialIndex *index = search->index;
    if (index->regions.count == 0) {
        add_region(index, 0, index->points.count);
        index->has_buckets =
            index->points.count > FEW &&
            uniform_grid_fill(&index->buckets, index->store->memory, index->points.items,
                              index->points.count, index->regions.items[0].box);
    }
    if (!index->has_buckets || !is_sound(radius * radius) || !visit_buckets(search, radius)) {
        visit(search, 0, 0);
    }
}

/* A small pool that holds every match, as when a whole swarm looks for the player. Or NULL. */
static const Pool *short_list(const Search *search)
{
    const Aspect *aspect = search->aspect;
    for (uint32_t i = 0; aspect && i < aspect->count && i < ASPECT_STACK; i++) {
        AspectStep step = aspect->steps[i];
        const Pool *pool =
            step.op == ASPECT_WITH ? &search->index->store->components[step.component] : NULL;
        if (pool && pool->rows <= FEW && aspect_requires(*aspect, step.component)) {
            return pool;
        }
    }
    return NULL;
}

static void visit_pool(Search *search, const Pool *pool)
{
    const SpatialIndex *index = search->index;
    for (uint32_t row = 0; row < pool->rows; row++) {
        uint32_t slot = pool->slots[row];
        if (slot < index->by_slot.count && index->by_slot.items[slot].entity != 0 &&
            pool_has(pool, slot) && pool_row(pool, slot) == row) {
            consider(search, &index->by_slot.items[slot], 1);
        }
    }
}

static int compare_slots(const void *left, const void *right)
{
    return (int)entity_slot(*(const Entity *)left) - (int)entity_slot(*(const Entity *)right);
}

static void sort_by_slot(Entity *entities, uint32_t count)
{
    if (count > FEW) {
        qsort(entities, count, sizeof *entities, compare_slots);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        Entity entity = entities[i];
        uint32_t at = i;
        for (; at > 0 && entity_slot(entities[at - 1]) > entity_slot(entity); at--) {
            entities[at] = entities[at - 1];
        }
        entities[at] = entity;
    }
}

void spatial_search(SpatialIndex *index, Circle circle, const Aspect *aspect, bool nearest_only)
{
    Search search = {index,       aspect, circle.x,
                     circle.y,    0,      !nearest_only && is_sound(circle.radius * circle.radius),
                     nearest_only};
    search.reach = measure(&search, circle.radius, 0);
    index->found.count = 0;
    const Pool *few = short_list(&search);
    if (few) {
        visit_pool(&search, few);
    } else {
        visit_all(&search, circle.radius);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < index->found.count; i++) {
        if (qualifies(&search, index->found.items[i])) {
            index->found.items[kept++] = index->found.items[i];
        }
    }
    index->found.count = kept;
    sort_by_slot(index->found.items, kept);
}

void spatial_free(SpatialIndex *index)
{
    mem_free(index->by_slot.items);
    mem_free(index->points.items);
    mem_free(index->regions.items);
    mem_free(index->found.items);
    uniform_grid_free(&index->buckets);
}
