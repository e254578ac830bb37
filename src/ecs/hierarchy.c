#include "ecs/hierarchy.h"

bool hierarchy_contains(const Hierarchy *hierarchy, uint32_t root, uint32_t slot)
{
    /* Without this, growing a long chain at its tip would walk the whole chain for each link. */
    if (hierarchy_kin(hierarchy, root).first_child == 0) {
        return slot == root;
    }
    while (slot != 0 && slot != root) {
        slot = hierarchy_kin(hierarchy, slot).parent;
    }
    return slot == root;
}

void hierarchy_detach(Hierarchy *hierarchy, uint32_t child)
{
    Kin own = hierarchy_kin(hierarchy, child);
    if (own.parent == 0) {
        return;
    }
    Kin *kin = hierarchy->kin;
    uint32_t first = kin[own.parent].first_child;
    kin[own.next != 0 ? own.next : first].previous = own.previous;
    if (child == first) {
        kin[own.parent].first_child = own.next;
    } else {
        kin[own.previous].next = own.next;
    }
    kin[child] = (Kin){.first_child = own.first_child};
}

bool hierarchy_attach(Hierarchy *hierarchy, Memory *memory, uint32_t child, uint32_t parent)
{
    uint32_t highest = child > parent ? child : parent;
    if (highest >= hierarchy->capacity &&
        !mem_grow(memory, &hierarchy->kin, &hierarchy->capacity, highest + 1, sizeof(Kin))) {
        return false;
    }
    hierarchy_detach(hierarchy, child);
    Kin *kin = hierarchy->kin;
    uint32_t first = kin[parent].first_child;
    kin[child].parent = parent;
    if (first == 0) {
        kin[parent].first_child = first = child;
    } else {
        kin[child].previous = kin[first].previous;
        kin[kin[first].previous].next = child;
    }
    kin[first].previous = child;
    return true;
}

uint32_t hierarchy_next_within(const Hierarchy *hierarchy, uint32_t root, uint32_t slot)
{
    Kin kin = hierarchy_kin(hierarchy, slot);
    if (kin.first_child != 0) {
        return kin.first_child;
    }
    while (slot != root && kin.next == 0) {
        slot = kin.parent;
        kin = hierarchy_kin(hierarchy, slot);
    }
    return slot == root ? 0 : kin.next;
}

bool hierarchy_copy(Hierarchy *copy, Memory *memory, const Hierarchy *hierarchy)
{
    copy->kin = mem_duplicate(memory, hierarchy->kin, hierarchy->capacity * sizeof(Kin));
    copy->capacity = copy->kin ? hierarchy->capacity : 0;
    return copy->kin != NULL;
}

void hierarchy_free(Hierarchy *hierarchy)
{
    mem_free(hierarchy->kin);
    *hierarchy = (Hierarchy){0};
}
