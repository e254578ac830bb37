#include "modules/transform/followers.h"

#include "ecs/enabled.h"
#include "modules/transform/transform.h"
#include "modules/transform_fields.h"

enum {
    FEW = 128 /* Placing this many is cheaper than watching every Position. */
};

void followers_init(Followers *followers, Store *store, Pool *positions, Pool *offsets)
{
    *followers = (Followers){store, positions, offsets, .dirty = {.store = store}};
    dirty_slots_include(&followers->dirty, positions, true);
    dirty_slots_include(&followers->dirty, offsets, false);
}

void followers_free(Followers *followers)
{
    dirty_slots_free(&followers->dirty);
    slot_set_free(&followers->astray);
}

static bool is_follower(const Followers *followers, uint32_t slot)
{
    return enabled_has(followers->store, followers->offsets, slot) &&
           pool_has(followers->positions, slot);
}

/* Even a disabled one starts in its place. */
static bool has_place(const Followers *followers, uint32_t slot)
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

/* The slot after this one in a walk of `root`'s tree, parents first, or zero. Chains may be of any
 * length, so nothing recurses. */
static uint32_t next_within(const Followers *followers, uint32_t root, uint32_t slot, bool descends)
{
    const Hierarchy *hierarchy = &followers->store->hierarchy;
    return descends ? hierarchy_next_within(hierarchy, root, slot)
                    : hierarchy_skip_within(hierarchy, root, slot);
}

/* Places `root` and the followers that hang from it. */
static void place_chain(const Followers *followers, uint32_t root)
{
    for (uint32_t slot = root; slot != 0;) {
        bool follows = is_follower(followers, slot);
        if (follows) {
            place_on_parent(followers, slot);
        }
        slot = next_within(followers, root, slot, follows);
    }
}

static bool mark_chain(Followers *followers, uint32_t root)
{
    for (uint32_t slot = root; slot != 0;) {
        bool is_new = is_follower(followers, slot) && !slot_set_has(&followers->astray, slot);
        if (is_new && !slot_set_add(&followers->astray, followers->store->memory, slot)) {
            return false;
        }
        slot = next_within(followers, root, slot, is_new);
    }
    return true;
}

static bool mark_dirty(void *context, const Pool *pool, uint32_t slot, bool reaches_descendants)
{
    (void)pool;
    Followers *followers = context;
    Value place[POSITION_FIELDS];
    bool marked = true;
    if (is_follower(followers, slot) && !slot_set_has(&followers->astray, slot) &&
        is_astray(followers, slot, place)) {
        marked = mark_chain(followers, slot);
    }
    if (reaches_descendants) {
        CHILDREN_EACH (child, &followers->store->hierarchy, slot) {
            marked &= mark_chain(followers, child);
        }
    }
    return marked;
}

static void place_all(const Followers *followers)
{
    BITSET_EACH (slot, &followers->offsets->present) {
        if (!is_follower(followers, parent_of(followers, slot))) {
            place_chain(followers, slot);
        }
    }
}

void followers_update(Followers *followers)
{
    if (followers->offsets->count == 0) {
        return;
    }
    if (followers->offsets->count <= FEW) {
        place_all(followers);
        return;
    }
    slot_set_clear(&followers->astray);
    /* Marking and then placing costs about twice what placing does. */
    size_t most_rows = followers->offsets->count / 2;
    if (!dirty_slots_collect(&followers->dirty, most_rows, mark_dirty, followers)) {
        place_all(followers);
        return;
    }
    SLOT_SET_EACH (slot, &followers->astray) {
        if (!slot_set_has(&followers->astray, parent_of(followers, slot))) {
            place_chain(followers, slot);
        }
    }
}

void followers_place_tree(const Followers *followers, uint32_t root)
{
    const Hierarchy *hierarchy = &followers->store->hierarchy;
    for (uint32_t slot = root; slot != 0; slot = hierarchy_next_within(hierarchy, root, slot)) {
        if (has_place(followers, slot)) {
            place_on_parent(followers, slot);
        }
    }
}

void followers_place_afresh(const Followers *followers)
{
    BITSET_EACH (root, &followers->offsets->present) {
        uint32_t slot = has_place(followers, parent_of(followers, root)) ? 0 : root;
        while (slot != 0) {
            bool follows = has_place(followers, slot);
            if (follows) {
                place_on_parent(followers, slot);
            }
            slot = next_within(followers, root, slot, follows);
        }
    }
}
