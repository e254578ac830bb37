/* The graph's operations in terms of AVX2, with the same bits as Lua's. */
#ifndef KERNEL_FUSED_OPERATIONS_H
#define KERNEL_FUSED_OPERATIONS_H

#include "kernel/fused/code.h"

/* A node's lanes. Each form is made where the node is, since one that was made later might be
 * skipped with a branch. Those that nothing reads are dropped. */
typedef struct Forms {
    VectorId wide;   /* Eight bytes a lane. A mask's are all ones or all zeros. */
    VectorId packed; /* For the narrower types, as in a column. For a mask, four bytes a lane. */
} Forms;

/* From the form that is its type's own. */
Forms operation_forms(Code *code, LaneType type, VectorId own);

/* The own form of a node that isn't a leaf. `forms` is by node. */
VectorId operation_lower(Code *code, const Graph *graph, const Forms *forms, const GraphNode *node);

/* For a node that is done lane by lane, the function that does it, and otherwise NULL. */
LaneFunction operation_lane_function(const GraphNode *node);

/* These take the own form of LANE_F32 or LANE_F64. The first gives each NaN the bits that are
 * stored. The second has bits set unless all are finite, and sometimes then too. */
VectorId operation_canonical(Code *code, LaneType type, VectorId reals);
VectorId operation_doubts(Code *code, LaneType type, const VectorId *reals, uint32_t count);

/* The mask of the doubles that are finite, but too large for an f32. */
VectorId operation_overflows(Code *code, VectorId reals);

#endif
