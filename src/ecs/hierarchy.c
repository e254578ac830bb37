/* Links and unlinks children, and walks their trees. */
#include "ecs/hierarchy.h"

bool hierarchy_contains(const Hierarchy *hierarchy, uint32_t root, uint32_t slot)
{
    /* Without this, growing a long chain at its tip would walk the whole chain for each link. */
    if (hierarchy_node(hierarchy, root).first_child == 0) {
        return slot == root;
    }
    while (slot != 0 && slot != root) {
        slot = hierarchy_node(hierarchy, slot).parent;
    }
    return slot == root;
}

void hierarchy_detach(Hierarchy *hierarchy, uint32_t child)
{
    HierarchyNode own = hierarchy_node(hierarchy, child);
    if (own.parent == 0) {
        return;
    }
    HierarchyNode *nodes = hierarchy->nodes;
    uint32_t first = nodes[own.parent].first_child;
    nodes[own.next != 0 ? own.next : first].previous = own.previous;
    if (child == first) {
        nodes[own.parent].first_child = own.next;
    } else {
        nodes[own.previous].next = own.next;
    }
    nodes[child] = (HierarchyNode){.first_child = own.first_child};
}

bool hierarchy_attach(Hierarchy *hierarchy, Memory *memory, uint32_t child, uint32_t parent)
{
    ASSERT(child != 0 && parent != 0 && !hierarchy_contains(hierarchy, child, parent));
    uint32_t highest = child > parent ? child : parent;
    if (highest >= hierarchy->capacity && !mem_grow(memory, &hierarchy->nodes, &hierarchy->capacity,
                                                    highest + 1, sizeof(HierarchyNode))) {
        return false;
    }
    hierarchy_detach(hierarchy, child);
    HierarchyNode *nodes = hierarchy->nodes;
    uint32_t first = nodes[parent].first_child;
    nodes[child].parent = parent;
    if (first == 0) {
        nodes[parent].first_child = first = child;
    } else {
        nodes[child].previous = nodes[first].previous;
        nodes[nodes[first].previous].next = child;
    }
    nodes[first].previous = child;
    return true;
}

uint32_t hierarchy_next_within(const Hierarchy *hierarchy, uint32_t root, uint32_t slot)
{
    HierarchyNode node = hierarchy_node(hierarchy, slot);
    if (node.first_child != 0) {
        return node.first_child;
    }
    while (slot != root && node.next == 0) {
        slot = node.parent;
        node = hierarchy_node(hierarchy, slot);
    }
    return slot == root ? 0 : node.next;
}

bool hierarchy_copy(Hierarchy *copy, Memory *memory, const Hierarchy *hierarchy)
{
    ASSERT(!copy->nodes);
    copy->nodes =
        mem_duplicate(memory, hierarchy->nodes, hierarchy->capacity * sizeof(HierarchyNode));
    copy->capacity = copy->nodes ? hierarchy->capacity : 0;
    return copy->nodes != NULL;
}

void hierarchy_free(Hierarchy *hierarchy)
{
    mem_free(hierarchy->nodes);
    *hierarchy = (Hierarchy){0};
}
