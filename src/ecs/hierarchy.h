/* Parents and children, by slot. Children keep the order in which they joined. A world with no
 * parents holds nothing here. */
#ifndef ECS_HIERARCHY_H
#define ECS_HIERARCHY_H

#include "base/memory.h"

/* Zero means none. */
typedef struct HierarchyNode {
    uint32_t parent;
    uint32_t first_child;
    uint32_t next;
    uint32_t previous; /* For a first child, the last one. */
} HierarchyNode;

typedef struct Hierarchy {
    HierarchyNode *nodes;
    uint32_t capacity;
    uint64_t version;       /* Rises whenever a slot's parent changes. */
    ARRAY(uint64_t) stamps; /* For each 64 slots, the version at which one's last did. */
    void (*before_detach)(void *observer, uint32_t child); /* May be NULL. */
    void *observer;
} Hierarchy;

static inline HierarchyNode hierarchy_node(const Hierarchy *hierarchy, uint32_t slot)
{
    return slot < hierarchy->capacity ? hierarchy->nodes[slot] : (HierarchyNode){0};
}

#define CHILDREN_EACH(child, hierarchy, parent)                                                    \
    for (uint32_t child = hierarchy_node((hierarchy), (parent)).first_child; (child) != 0;         \
         (child) = (hierarchy)->nodes[(child)].next)

/* Whether `slot` is `root` or a descendant of it. */
bool hierarchy_contains(const Hierarchy *hierarchy, uint32_t root, uint32_t slot);

/* `parent` must not be within `child`. False, and nothing changed, when memory ran out. */
bool hierarchy_attach(Hierarchy *hierarchy, Memory *memory, uint32_t child, uint32_t parent);
void hierarchy_detach(Hierarchy *hierarchy, uint32_t child);

/* Walks `root` and its descendants, parents first. Zero at the end. */
uint32_t hierarchy_next_within(const Hierarchy *hierarchy, uint32_t root, uint32_t slot);

/* Likewise, but passes over the descendants of `slot`. */
uint32_t hierarchy_skip_within(const Hierarchy *hierarchy, uint32_t root, uint32_t slot);

/* `copy` must be empty. */
bool hierarchy_copy(Hierarchy *copy, Memory *memory, const Hierarchy *hierarchy);
void hierarchy_free(Hierarchy *hierarchy);

#endif
