#include "modules/transform/followers.h"

#include "modules/transform/transform.h"
#include "modules/transform_fields.h"

static bool is_follower(const Followers *followers, uint32_t slot)
{
    return pool_has(followers->offsets, slot) && pool_has(followers->positions, slot);
}

static uint32_t parent_of(const Followers *followers, uint32_t slot)
{
    return hierarchy_node(&followers->store->hierarchy, slot).parent;
}

/* Fills in where a follower belongs. False if it is there, or has nothing to follow. */
static bool is_astray(const Followers *followers, uint32_t slot, Value *place)
{
    uint32_t parent = parent_of(followers, slot);
    if (parent == 0 || !pool_has(followers->positions, parent)) {
        return false;
    }
    Value offset[OFFSET_FIELDS];
    Value now[POSITION_FIELDS];
    field_layout_read(POSITION_LAYOUT, followers->positions, parent, place);
    field_layout_read(POSITION_LAYOUT, followers->positions, slot, now);
    field_layout_read(OFFSET_LAYOUT, followers->offsets, slot, offset);
    double angle = place[POSITION_ANGLE].real;
    double cosine = angle == 0 ? 1 : cos(angle * RADIANS_A_DEGREE);
    double sine = angle == 0 ? 0 : sin(angle * RADIANS_A_DEGREE);
    double x = offset[OFFSET_X].real * cosine - offset[OFFSET_Y].real * sine;
    double y = offset[OFFSET_X].real * sine + offset[OFFSET_Y].real * cosine;
    place[POSITION_X].real = scalar_canonical_real(place[POSITION_X].real + x);
    place[POSITION_Y].real = scalar_canonical_real(place[POSITION_Y].real + y);
    return place[POSITION_X].integer != now[POSITION_X].integer ||
           place[POSITION_Y].integer != now[POSITION_Y].integer ||
           place[POSITION_ANGLE].integer != now[POSITION_ANGLE].integer;
}

static void place_on_parent(const Followers *followers, uint32_t slot)
{
    Value place[POSITION_FIELDS];
    if (is_astray(followers, slot, place)) {
        for (uint32_t i = 0; i < POSITION_FIELDS; i++) {
            store_write_real(followers->store, followers->positions, i, slot, place[i].real);
        }
    }
}

/* Places `root` and the followers that hang from it, parents first. Chains may be of any length, so
 * this doesn't recurse. */
static void place_chain(const Followers *followers, uint32_t root)
{
    const Hierarchy *hierarchy = &followers->store->hierarchy;
    for (uint32_t slot = root;;) {
        HierarchyNode node = hierarchy_node(hierarchy, slot);
        if (is_follower(followers, slot)) {
            place_on_parent(followers, slot);
            if (node.first_child != 0) {
                slot = node.first_child;
                continue;
            }
        }
        for (; slot != root && node.next == 0; node = hierarchy_node(hierarchy, slot)) {
            slot = node.parent;
        }
        if (slot == root) {
            return;
        }
        slot = node.next;
    }
}

void followers_place_all(const Followers *followers)
{
    BITSET_EACH (slot, &followers->offsets->present) {
        if (!is_follower(followers, parent_of(followers, slot))) {
            place_chain(followers, slot);
        }
    }
}

void followers_place_tree(const Followers *followers, uint32_t root)
{
    const Hierarchy *hierarchy = &followers->store->hierarchy;
    for (uint32_t slot = root; slot != 0; slot = hierarchy_next_within(hierarchy, root, slot)) {
        if (is_follower(followers, slot)) {
            place_on_parent(followers, slot);
        }
    }
}
