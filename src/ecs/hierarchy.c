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

static void stamp(Hierarchy *hierarchy, uint32_t child)
{
    ASSERT(child / 64 < hierarchy->stamps.capacity);
    hierarchy->stamps.items[child / 64] = ++hierarchy->version;
}

void hierarchy_detach(Hierarchy *hierarchy, uint32_t child)
{
    HierarchyNode own = hierarchy_node(hierarchy, child);
    if (own.parent == 0) {
        return;
    }
    if (hierarchy->before_detach) {
        hierarchy->before_detach(hierarchy->observer, child);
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
    stamp(hierarchy, child);
}

bool hierarchy_attach(Hierarchy *hierarchy, Memory *memory, uint32_t child, uint32_t parent)
{
    ASSERT(child != 0 && parent != 0 && !hierarchy_contains(hierarchy, child, parent));
    uint32_t highest = child > parent ? child : parent;
    if (highest >= hierarchy->capacity && !mem_grow(memory, &hierarchy->nodes, &hierarchy->capacity,
                                                    highest + 1, sizeof(HierarchyNode))) {
        return false;
    }
    if (!ARRAY_RESERVE(memory, hierarchy->stamps, child / 64 + 1)) {
        return false;
    }
    hierarchy_detach(hierarchy, child);
    stamp(hierarchy, child);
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
    uint32_t child = hierarchy_node(hierarchy, slot).first_child;
    return child != 0 ? child : hierarchy_skip_within(hierarchy, root, slot);
}

uint32_t hierarchy_skip_within(const Hierarchy *hierarchy, uint32_t root, uint32_t slot)
{
    HierarchyNode node = hierarchy_node(hierarchy, slot);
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
    return copy->nodes && ARRAY_RESERVE(memory, copy->stamps, copy->capacity / 64 + 1);
}

void hierarchy_free(Hierarchy *hierarchy)
{
    mem_free(hierarchy->nodes);
    mem_free(hierarchy->stamps.items);
    *hierarchy = (Hierarchy){0};
}
