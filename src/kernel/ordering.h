/* Puts the nodes that a graph's results need in order, and finds the branch in which each is
 * needed, so that it can be skipped when no lane takes that branch. */
#ifndef KERNEL_ORDERING_H
#define KERNEL_ORDERING_H

#include "kernel/graph.h"

/* The lanes of its parent in which a mask has one value. Branch 0 is every lane. */
typedef struct Branch {
    uint32_t parent; /* An earlier one. */
    uint32_t depth;
    NodeId condition;
    bool holds;
} Branch;

typedef struct Ordering {
    ARRAY(NodeId) nodes; /* Each after its operands, and after the conditions of its branch. */
    ARRAY(Branch) branches;
    uint32_t *branch_of; /* By node. */
} Ordering;

/* `nodes` is the graph's own, or a copy in which some have other operands, of lower numbers. */
Ordering ordering_of(const Graph *graph, const GraphNode *nodes, Arena *arena);

#endif
