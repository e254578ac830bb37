/* Splitting lanes at a branch, and joining them again. */
#ifndef SCRIPT_COMPILER_VECTOR_FLOW_H
#define SCRIPT_COMPILER_VECTOR_FLOW_H

#include "script/compiler/vector/translation.h"

Flow *flow_fork(Translation *t, const Flow *flow, NodeId mask);

/* Returns the merged flow. Either may be NULL. */
Flow *flow_merge(Translation *t, Flow *flow, Flow *other);

#endif
