/* Searches among a fixed set of points.
 *
 * It is a tree of boxes, each halved across its longer side. Boxes fit their points tightly, so
 * clusters and far outliers cost nothing extra and there is no cell size to choose. A box is split
 * only when a search first reaches it, so a turn with few queries doesn't pay for a whole tree.
 * A search that a flat grid narrows down to a few points skips the tree. */
#ifndef MODULES_TRANSFORM_KD_TREE_H
#define MODULES_TRANSFORM_KD_TREE_H

#include "modules/transform/search.h"

typedef struct TreeNode TreeNode;

/* Empty when zeroed. */
typedef struct KdTree {
    ARRAY(IndexedPoint) points; /* Each node's are together. */
    ARRAY(TreeNode) nodes;
    UniformGrid grid;
    bool has_grid;
} KdTree;

/* Empties it, and makes room for the caller to append that many points before the next search.
 * False when memory ran out. */
bool kd_tree_reset(KdTree *tree, Memory *memory, uint32_t room);

/* Has the search consider every point that may be within its reach. */
void kd_tree_search(KdTree *tree, Search *search);

void kd_tree_free(KdTree *tree);

#endif
