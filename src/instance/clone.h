/* Copies entities. A copy shares its original's origin, and so takes the same edits. */
#ifndef INSTANCE_CLONE_H
#define INSTANCE_CLONE_H

#include "instance/instance.h"

/* A copy of the slot's entity with its descendants, as its parent's last child. Links among them
 * lead to the copies. Zero, leaving nothing behind, when memory or slots ran out. */
Entity clone_tree(Instance *instance, uint32_t root);

/* Whether the slot is a clone that is marked as one, or is within such a clone. */
bool clone_contains(const Instance *instance, uint32_t slot);

#endif
