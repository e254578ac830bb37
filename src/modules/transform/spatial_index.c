#include "modules/transform/spatial_index.h"

#include "ecs/changes.h"
#include "modules/transform/kd_tree.h"
#include "modules/transform_fields.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCANS_A_BUILD = 3, /* Building a tree costs about as much as this many scans of its points. */
    LOG_SHARE = 8,     /* When more than one in this many have moved, it starts afresh. */
    FEW = 32,
};

/* The points of a pool's first `rows` rows, as they were when the log had `as_of` entries. Holes
 * are among them, because their slots may get the component back in mid-turn. */
struct PoolTree {
    const Pool *pool;
    KdTree tree;
    uint32_t rows; /* Zero while it isn't built. */
    uint32_t as_of;
    uint32_t compactions;
    size_t scanned;    /* Points that searches have gone through for want of a fresh tree. */
    uint32_t searches; /* Since the index last started afresh. */
};

/* One that was much used will be again, so it gets no trial by scanning. */
static void forget(PoolTree *tree)
{
    tree->rows = 0;
    tree->compactions = tree->pool->compactions;
    tree->scanned = tree->searches > SCANS_A_BUILD ? (size_t)tree->pool->rows * SCANS_A_BUILD : 0;
    tree->searches = 0;
}

static inline IndexedPoint point_of(const SpatialIndex *index, uint32_t row)
{
    const Pool *positions = index->positions;
    uint32_t slot = positions->slots[row];
    double x = ((const double *)positions->columns[POSITION_X].cells)[row];
    double y = ((const double *)positions->columns[POSITION_Y].cells)[row];
    if (!pool_has(positions, slot) || !isfinite(x) || !isfinite(y)) {
        return (IndexedPoint){0};
    }
    return (IndexedPoint){x, y, entities_at(&index->store->entities, slot)};
}

static void start_afresh(SpatialIndex *index)
{
    const Pool *positions = index->positions;
    if (index->compactions != positions->compactions) {
        memset(index->by_slot.items, 0, index->by_slot.count * sizeof(IndexedPoint));
        index->compactions = positions->compactions;
    }
    for (uint32_t row = 0; row < positions->rows; row++) {
        index->by_slot.items[positions->slots[row]] = point_of(index, row);
    }
    for (uint32_t i = 0; i < index->moves.count; i++) {
        index->moved_at.items[index->moves.items[i]] = 0;
    }
    index->moves.count = index->last_built_at = 0;
    for (uint32_t i = 0; i < index->trees.count; i++) {
        forget(&index->trees.items[i]);
    }
    index->is_filled = true;
}

/* False if the log is full. */
static bool log_moves(SpatialIndex *index, ChangeScan scan, uint32_t most)
{
    while (changes_next(&scan)) {
        for (uint32_t row = scan.first_row; row < scan.end_row; row++) {
            uint32_t slot = index->positions->slots[row];
            IndexedPoint now = point_of(index, row);
            IndexedPoint *known = &index->by_slot.items[slot];
            if (now.x == known->x && now.y == known->y && now.entity == known->entity) {
                continue;
            }
            *known = now;
            if (index->moved_at.items[slot] > index->last_built_at) {
                continue; /* Every tree has it as outdated already. */
            }
            if (index->moves.count >= most) {
                return false;
            }
            index->moves.items[index->moves.count++] = slot;
            index->moved_at.items[slot] = index->moves.count;
        }
    }
    return true;
}

bool spatial_index_refresh(SpatialIndex *index)
{
    Memory *memory = index->store->memory;
    Pool *positions = index->positions;
    uint32_t slots = index->store->entities.slots.count;
    uint32_t most_moves = positions->rows / LOG_SHARE + 1;
    if (!changes_watch(positions, memory, POSITION_X) ||
        !changes_watch(positions, memory, POSITION_Y) ||
        !ARRAY_RESERVE(memory, index->by_slot, slots) ||
        !ARRAY_RESERVE(memory, index->moved_at, slots) ||
        !ARRAY_RESERVE(memory, index->moves, most_moves) ||
        !ARRAY_RESERVE(memory, index->found, (size_t)slots + 1)) {
        return false;
    }
    index->by_slot.count = slots;
    ChangeScan xs = changes_since(positions, POSITION_X, &index->seen_x);
    ChangeScan ys = changes_since(positions, POSITION_Y, &index->seen_y);
    if (!index->is_filled || index->compactions != positions->compactions ||
        !log_moves(index, xs, most_moves) || !log_moves(index, ys, most_moves)) {
        start_afresh(index);
    }
    return true;
}

/* NULL for a slot that had no finite position at the refresh. */
static inline const IndexedPoint *point_at(const SpatialIndex *index, uint32_t slot)
{
    bool is_known = slot < index->by_slot.count && index->by_slot.items[slot].entity != 0;
    return is_known ? &index->by_slot.items[slot] : NULL;
}

/* Without memory it is left unbuilt, which is slower and as right. */
static void build(SpatialIndex *index, PoolTree *tree)
{
    const Pool *pool = tree->pool;
    tree->rows = 0;
    tree->scanned = 0;
    if (!kd_tree_reset(&tree->tree, index->store->memory, pool->rows)) {
        return;
    }
    for (; tree->rows < pool->rows; tree->rows++) {
        const IndexedPoint *point = point_at(index, pool->slots[tree->rows]);
        if (point) {
            tree->tree.points.items[tree->tree.points.count++] = *point;
        }
    }
    tree->as_of = index->last_built_at = index->moves.count;
}

/* The pool that holds every match: the rarest, unless Position's tree would do about as well. */
static const Pool *pool_for(const SpatialIndex *index, const Aspect *aspect)
{
    const Pool *rarest = index->positions;
    uint32_t most = rarest->rows / 2;
    for (uint32_t i = 0; aspect && i < aspect->count && i < ASPECT_STACK; i++) {
        AspectStep step = aspect->steps[i];
        const Pool *pool =
            step.op == ASPECT_WITH ? &index->store->components[step.component] : NULL;
        if (pool && pool->rows <= most && aspect_requires(*aspect, step.component)) {
            rarest = pool;
            most = pool->rows;
        }
    }
    return rarest;
}

/* NULL if the pool is to be scanned whole. */
static PoolTree *tree_for(SpatialIndex *index, const Pool *pool)
{
    uint32_t at = 0;
    while (at < index->trees.count && index->trees.items[at].pool != pool) {
        at++;
    }
    if (at == index->trees.count &&
        !ARRAY_PUSH(index->store->memory, index->trees, (PoolTree){.pool = pool})) {
        return NULL;
    }
    PoolTree *tree = &index->trees.items[at];
    if (tree->compactions != pool->compactions) {
        forget(tree);
    }
    tree->searches += tree->searches <= SCANS_A_BUILD;
    tree->scanned += pool->rows - tree->rows;
    if (tree->rows > 0) {
        tree->scanned += index->moves.count - tree->as_of;
    }
    if (tree->scanned > (size_t)pool->rows * SCANS_A_BUILD) {
        build(index, tree);
    }
    return tree->rows > 0 ? tree : NULL;
}

static void scan_rows(const SpatialIndex *index, Search *search, const Pool *pool, uint32_t first)
{
    for (uint32_t row = first; row < pool->rows; row++) {
        const IndexedPoint *point = point_at(index, pool->slots[row]);
        if (point) {
            search_consider(search, point, 1);
        }
    }
}

static inline void sift(Search *search, bool (*keeps)(const Search *, Entity))
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        if (keeps(search, search->found[i])) {
            search->found[kept++] = search->found[i];
        }
    }
    search->count = kept;
}

static void search_tree(const SpatialIndex *index, Search *search, PoolTree *tree)
{
    search->as_of = tree->as_of;
    kd_tree_search(&tree->tree, search);
    scan_rows(index, search, tree->pool, tree->rows);
    if (tree->as_of == index->moves.count) {
        return;
    }
    sift(search, search_is_current);
    search->as_of = UINT32_MAX;
    for (uint32_t i = tree->as_of; i < index->moves.count; i++) {
        uint32_t slot = index->moves.items[i];
        const IndexedPoint *point = point_at(index, slot);
        if (point && index->moved_at.items[slot] == i + 1) {
            search_consider(search, point, 1);
        }
    }
}

static int compare_slots(const void *left, const void *right)
{
    return (int)entity_slot(*(const Entity *)left) - (int)entity_slot(*(const Entity *)right);
}

static void sort_by_slot(Entity *entities, uint32_t count)
{
    if (count > FEW) {
        qsort(entities, count, sizeof *entities, compare_slots);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        Entity entity = entities[i];
        uint32_t at = i;
        for (; at > 0 && entity_slot(entities[at - 1]) > entity_slot(entity); at--) {
            entities[at] = entities[at - 1];
        }
        entities[at] = entity;
    }
}

void spatial_index_search(SpatialIndex *index, Circle circle, const Aspect *aspect, Entity ignored,
                          bool nearest_only)
{
    ASSERT(circle.radius >= 0 && index->is_filled);
    Search search = {.store = index->store,
                     .positions = index->positions,
                     .aspect = aspect,
                     .ignored = ignored,
                     .circle = circle,
                     .squares = !nearest_only && search_is_sound(circle.radius * circle.radius),
                     .nearest_only = nearest_only,
                     .moved_at = index->moved_at.items,
                     .as_of = UINT32_MAX,
                     .found = index->found.items};
    search.reach = search_measure(&search, circle.radius, 0);
    const Pool *pool = pool_for(index, aspect);
    PoolTree *tree = tree_for(index, pool);
    if (tree) {
        search_tree(index, &search, tree);
    } else {
        scan_rows(index, &search, pool, 0);
    }
    if (!nearest_only) {
        sift(&search, search_accepts);
        sort_by_slot(search.found, search.count);
    }
    index->found.count = search.count;
}

void spatial_index_free(SpatialIndex *index)
{
    for (uint32_t i = 0; i < index->trees.count; i++) {
        kd_tree_free(&index->trees.items[i].tree);
    }
    mem_free(index->trees.items);
    mem_free(index->by_slot.items);
    mem_free(index->moves.items);
    mem_free(index->moved_at.items);
    mem_free(index->found.items);
}
