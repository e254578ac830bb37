/* Builds the tree as searches reach it, and picks the quickest way to search. */
#include "modules/transform/kd_tree.h"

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

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

bool kd_tree_reset(KdTree *tree, Memory *memory, uint32_t room)
{
    tree->has_grid = false;
    tree->points.count = tree->nodes.count = 0;
    return ARRAY_RESERVE(memory, tree->points, (size_t)room + 1) &&
           ARRAY_RESERVE(memory, tree->nodes, 1);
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
static void split(KdTree *tree, Memory *memory, uint32_t at, uint32_t depth)
{
    if (depth >= DEEPEST || !ARRAY_RESERVE(memory, tree->nodes, (size_t)tree->nodes.count + 2)) {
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

static inline double measure_node(const Search *search, const TreeNode *node)
{
    return search_measure(
        search,
        lesser(greater(search->circle.x, node->box.left), node->box.right) - search->circle.x,
        lesser(greater(search->circle.y, node->box.top), node->box.bottom) - search->circle.y);
}

static void visit(KdTree *tree, Search *search, uint32_t at, uint32_t depth)
{
    if (!tree->nodes.items[at].is_leaf && tree->nodes.items[at].halves == 0) {
        split(tree, search->store->memory, at, depth);
    }
    const TreeNode *node = &tree->nodes.items[at];
    if (node->is_leaf) {
        search_consider(search, tree->points.items + node->first, node->count);
        return;
    }
    uint32_t halves = node->halves;
    double first = measure_node(search, &tree->nodes.items[halves]);
    double second = measure_node(search, &tree->nodes.items[halves + 1]);
    uint32_t nearer = second < first;
    if (lesser(first, second) <= search->reach) {
        visit(tree, search, halves + nearer, depth + 1);
    }
    if (greater(first, second) <= search->reach) {
        visit(tree, search, halves + 1 - nearer, depth + 1);
    }
}

/* False, with nothing done, if the circle's cells hold too many points. */
static bool visit_grid(const UniformGrid *grid, Search *search)
{
    double reach =
        search->circle.radius * (1 + 1e-9); /* Past anything that rounding may bring within it. */
    uint32_t left = uniform_grid_cell(&grid->across, search->circle.x - reach);
    uint32_t width = uniform_grid_cell(&grid->across, search->circle.x + reach) - left + 1;
    uint32_t top = uniform_grid_cell(&grid->down, search->circle.y - reach);
    uint32_t height = uniform_grid_cell(&grid->down, search->circle.y + reach) - top + 1;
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
        search_consider(search, grid->points.items + starts[at], starts[at + width] - starts[at]);
    }
    return true;
}

void kd_tree_search(KdTree *tree, Search *search)
{
    double radius = search->circle.radius;
    if (tree->nodes.count == 0) {
        add_node(tree, 0, tree->points.count);
        if (tree->points.count > FEW) {
            tree->has_grid =
                uniform_grid_fill(&tree->grid, search->store->memory, tree->points.items,
                                  tree->points.count, tree->nodes.items[0].box);
        }
    }
    if (tree->has_grid && search_is_sound(radius * radius) && visit_grid(&tree->grid, search)) {
        return;
    }
    visit(tree, search, 0, 0);
}

void kd_tree_free(KdTree *tree)
{
    mem_free(tree->points.items);
    mem_free(tree->nodes.items);
    uniform_grid_free(&tree->grid);
}
