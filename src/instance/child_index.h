/* Finds a child by its name in constant time, however many siblings it has.
 *
 * A parent is indexed when a search first passes its first few children. Children only ever join at
 * the end of the list, so each later search indexes those that have joined since, and the hierarchy
 * need only tell of those that leave. */
#ifndef INSTANCE_CHILD_INDEX_H
#define INSTANCE_CHILD_INDEX_H

#include "instance/instance.h"

/* Has the instance's hierarchy tell it of changes from now on. NULL when memory ran out. */
ChildIndex *child_index_create(Instance *instance);
void child_index_free(ChildIndex *index);

/* The first of the parent's children that the step names, or zero. If there is no memory for the
 * index, it scans. */
uint32_t child_index_find(ChildIndex *index, uint32_t parent, PathStep step);

#endif
