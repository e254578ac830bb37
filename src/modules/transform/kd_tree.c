/* Builds the tree as searches reach it, and picks the quickest way to search. */
#include "modules/transform/kd_tree.h"

#include "modules/transform_fields.h"

#include <stdlib.h>

enum {
    LEAF_POINTS = 32,
    DEEPEST = 64,
    MOST_GRID_ROWS = 24,
    MOST_GRID_POINTS = 400,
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
    KdTree *tree;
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

bool kd_tree_snapshot(KdTree *tree)
{
    const Store *store = tree->store;
    const Pool *positions = tree->positions;
    uint32_t slots = store->entities.slots.count;
    if (!ARRAY_RESERVE(store->memory, tree->by_slot, slots) ||
        !ARRAY_RESERVE(store->memory, tree->points, (size_t)positions->count + 1) ||
        !ARRAY_RESERVE(store->memory, tree->found, (size_t)positions->count + 1) ||
        !ARRAY_RESERVE(store->memory, tree->nodes, 1)) {
        return false;
    }
    const double *xs = positions->columns[POSITION_X].cells;
    const double *ys = positions->columns[POSITION_Y].cells;
    tree->by_slot.count = slots;
    tree->has_grid = false;
    tree->points.count = tree->nodes.count = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        IndexedPoint point = {0};
        uint32_t row = pool_has(positions, slot) ? pool_row(positions, slot) : NOT_FOUND;
        if (row != NOT_FOUND && isfinite(xs[row]) && isfinite(ys[row])) {
            point = (IndexedPoint){xs[row], ys[row], store_entity(store, slot)};
            tree->points.items[tree->points.count++] = point;
        }
        tree->by_slot.items[slot] = point;
    }
    return true;
}

static void add_node(KdTree *tree, uint32_t first, uint32_t count)
{
    TreeNode node = {
        {INFINITY, -INFINITY, INFINITY, -INFINITY}, first, count, 0, count <= LEAF_POINTS};
    for (const IndexedPoint *point = tree->points.items + first; count > 0; point++, count--) {
        node.box.left = lesser(node.box.left, point->x);
        node.box.right = greater(node.box.right, point->x);
        node.box.top = lesser(node.box.top, point->y);
        node.box.bottom = greater(node.box.bottom, point->y);
    }
    ASSERT(tree->nodes.count < tree->nodes.capacity);
    tree->nodes.items[tree->nodes.count++] = node;
}

/* Moves the points before the middle to the front and counts them. It swaps every time, since a
 * branch here would be mispredicted half of the time. */
static uint32_t partition(IndexedPoint *points, const TreeNode *node)
{
    bool by_x = node->box.right - node->box.left > node->box.bottom - node->box.top;
    double middle =
        by_x ? node->box.left / 2 + node->box.right / 2 : node->box.top / 2 + node->box.bottom / 2;
    uint32_t before = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        IndexedPoint point = points[i];
        points[i] = points[before];
        points[before] = point;
        before += (by_x ? point.x : point.y) < middle;
    }
    return before;
}

/* A node that can't be split becomes a leaf, which is slower and as right. */
static void split(KdTree *tree, uint32_t at, uint32_t depth)
{
    if (depth >= DEEPEST ||
        !ARRAY_RESERVE(tree->store->memory, tree->nodes, (size_t)tree->nodes.count + 2)) {
        tree->nodes.items[at].is_leaf = true;
        return;
    }
    TreeNode *node = &tree->nodes.items[at];
    uint32_t before = partition(tree->points.items + node->first, node);
    node->is_leaf = before == 0 || before == node->count;
    if (!node->is_leaf) {
        node->halves = tree->nodes.count;
        add_node(tree, node->first, before);
        add_node(tree, node->first + before, node->count - before);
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

static inline double measure_node(const Search *search, const TreeNode *node)
{
    return measure(search, lesser(greater(search->x, node->box.left), node->box.right) - search->x,
                   lesser(greater(search->y, node->box.top), node->box.bottom) - search->y);
}

/* Within a turn a slot names one entity, so one that still has a Position is still alive. */
static bool qualifies(const Search *search, Entity entity)
{
    const KdTree *tree = search->tree;
    uint32_t slot = entity_slot(entity);
    return pool_has(tree->positions, slot) &&
           (!search->aspect || query_matches(tree->store, *search->aspect, slot));
}

static void consider_as_nearest(Search *search, const IndexedPoint *point)
{
    KdTree *tree = search->tree;
    double distance = measure(search, point->x - search->x, point->y - search->y);
    bool wins_tie =
        tree->found.count == 0 || entity_slot(point->entity) < entity_slot(tree->found.items[0]);
    if ((distance < search->reach || (distance == search->reach && wins_tie)) &&
        qualifies(search, point->entity)) {
        search->reach = distance;
        tree->found.items[0] = point->entity;
        tree->found.count = 1;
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
    Entity *found = own.tree->found.items;
    uint32_t kept = own.tree->found.count;
    for (uint32_t i = 0; i < count; i++) {
        found[kept] = points[i].entity;
        kept += measure(&own, points[i].x - own.x, points[i].y - own.y) <= own.reach;
    }
    own.tree->found.count = kept;
}

static void visit(Search *search, uint32_t at, uint32_t depth)
{
    KdTree *tree = search->tree;
    if (!tree->nodes.items[at].is_leaf && tree->nodes.items[at].halves == 0) {
        split(tree, at, depth);
    }
    const TreeNode *node = &tree->nodes.items[at];
    if (node->is_leaf) {
        consider(search, tree->points.items + node->first, node->count);
        return;
    }
    uint32_t halves = node->halves;
    double first = measure_node(search, &tree->nodes.items[halves]);
    double second = measure_node(search, &tree->nodes.items[halves + 1]);
    uint32_t nearer = second < first;
    if (lesser(first, second) <= search->reach) {
        visit(search, halves + nearer, depth + 1);
    }
    if (greater(first, second) <= search->reach) {
        visit(search, halves + 1 - nearer, depth + 1);
    }
}

/* False, with nothing done, if the circle's cells hold too many points. */
static bool visit_grid(Search *search, double radius)
{
    const UniformGrid *grid = &search->tree->grid;
    double reach = radius * (1 + 1e-9); /* Past anything that rounding may bring within it. */
    uint32_t left = uniform_grid_cell(&grid->across, search->x - reach);
    uint32_t width = uniform_grid_cell(&grid->across, search->x + reach) - left + 1;
    uint32_t top = uniform_grid_cell(&grid->down, search->y - reach);
    uint32_t height = uniform_grid_cell(&grid->down, search->y + reach) - top + 1;
    if (height > MOST_GRID_ROWS) {
        return false;
    }
    size_t stride = grid->across.cells;
    const uint32_t *starts = grid->starts.items + top * stride + left;
    uint32_t total = 0;
    for (size_t at = 0; at < height * stride; at += stride) {
        total += starts[at + width] - starts[at];
        PREFETCH(grid->points.items + starts[at]);
        PREFETCH(grid->points.items + (starts[at] + starts[at + width]) / 2);
    }
    if (total > MOST_GRID_POINTS) {
        return false;
    }
    for (size_t at = 0; at < height * stride; at += stride) {
        consider(search, grid->points.items + starts[at], starts[at + width] - starts[at]);
    }
    return true;
}

static void visit_all(Search *search, double radius)
{
    KdTree *tree = search->tree;
    if (tree->nodes.count == 0) {
        add_node(tree, 0, tree->points.count);
        if (tree->points.count > FEW) {
            tree->has_grid = uniform_grid_fill(&tree->grid, tree->store->memory, tree->points.items,
                                               tree->points.count, tree->nodes.items[0].box);
        }
    }
    if (tree->has_grid && is_sound(radius * radius) && visit_grid(search, radius)) {
        return;
    }
    visit(search, 0, 0);
}

/* A small pool that holds every match, as when a whole swarm looks for the player. Or NULL. */
static const Pool *short_list(const Search *search)
{
    const Aspect *aspect = search->aspect;
    for (uint32_t i = 0; aspect && i < aspect->count && i < ASPECT_STACK; i++) {
        AspectStep step = aspect->steps[i];
        const Pool *pool =
            step.op == ASPECT_WITH ? &search->tree->store->components[step.component] : NULL;
        if (pool && pool->rows <= FEW && aspect_requires(*aspect, step.component)) {
            return pool;
        }
    }
    return NULL;
}

static void visit_pool(Search *search, const Pool *pool)
{
    const KdTree *tree = search->tree;
    for (uint32_t row = 0; row < pool->rows; row++) {
        uint32_t slot = pool->slots[row];
        if (slot < tree->by_slot.count && tree->by_slot.items[slot].entity != 0 &&
            pool_has(pool, slot) && pool_row(pool, slot) == row) {
            consider(search, &tree->by_slot.items[slot], 1);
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

void kd_tree_search(KdTree *tree, Circle circle, const Aspect *aspect, bool nearest_only)
{
    ASSERT(circle.radius >= 0 && tree->found.capacity > tree->points.count);
    Search search = {.tree = tree,
                     .aspect = aspect,
                     .x = circle.x,
                     .y = circle.y,
                     .squares = !nearest_only && is_sound(circle.radius * circle.radius),
                     .nearest_only = nearest_only};
    search.reach = measure(&search, circle.radius, 0);
    tree->found.count = 0;
    const Pool *few = short_list(&search);
    if (few) {
        visit_pool(&search, few);
    } else {
        visit_all(&search, circle.radius);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->found.count; i++) {
        if (qualifies(&search, tree->found.items[i])) {
            tree->found.items[kept++] = tree->found.items[i];
        }
    }
    tree->found.count = kept;
    sort_by_slot(tree->found.items, kept);
}

void kd_tree_free(KdTree *tree)
{
    mem_free(tree->by_slot.items);
    mem_free(tree->points.items);
    mem_free(tree->nodes.items);
    mem_free(tree->found.items);
    uniform_grid_free(&tree->grid);
}
