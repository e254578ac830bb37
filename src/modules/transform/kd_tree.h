/* A snapshot of the positions, and searches in it.
 *
 * It is a tree of boxes, each halved across its longer side. Boxes fit their points tightly, so
 * clusters and far outliers cost nothing extra and there is no cell size to choose. A box is split
 * only when a search first reaches it, so a turn with one query doesn't pay for a whole tree.
 * A search that a flat grid narrows down to a few points skips the tree. */
#ifndef MODULES_TRANSFORM_KD_TREE_H
#define MODULES_TRANSFORM_KD_TREE_H

#include "ecs/query.h"
#include "modules/transform/uniform_grid.h"

typedef struct TreeNode TreeNode;

typedef struct KdTree {
    const Store *store;
    const Pool *positions;
    ARRAY(IndexedPoint) by_slot; /* With no entity where there is no finite position. */
    ARRAY(IndexedPoint) points;  /* Each node's are together. */
    ARRAY(TreeNode) nodes;
    ARRAY(Entity) found;
    UniformGrid grid;
    bool has_grid;
} KdTree;

typedef struct Circle {
    double x;
    double y;
    double radius;
} Circle;

/* False when memory ran out. */
bool kd_tree_snapshot(KdTree *tree);

/* Fills `found` with the matches in the circle, in slot order, or with just the nearest, of which
 * the lowest slot wins a tie. `aspect` may be NULL. It needs a snapshot. */
void kd_tree_search(KdTree *tree, Circle circle, const Aspect *aspect, bool nearest_only);

void kd_tree_free(KdTree *tree);

#endif
