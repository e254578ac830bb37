/* Where everything was at the last refresh, and searches in that.
 *
 * A refresh looks only at the rows that were written, and logs the slots that moved. A tree is left
 * as it is: a search skips its outdated points, and goes through the log instead. Once such scans
 * have cost what a new tree would, it is built again. So a few movers cost little in a still world,
 * and a turn with one query builds nothing.
 *
 * A rare component gets a tree of its own, so that a search for it wades through no others. */
#ifndef MODULES_TRANSFORM_SPATIAL_INDEX_H
#define MODULES_TRANSFORM_SPATIAL_INDEX_H

#include "modules/transform/search.h"

typedef struct PoolTree PoolTree;

/* To start, zero it and set `store` and `positions`. */
typedef struct SpatialIndex {
    const Store *store;
    Pool *positions;
    bool is_filled;
    uint64_t seen_x, seen_y;
    uint32_t compactions;
    ARRAY(IndexedPoint) by_slot; /* With no entity where there is no finite position. */
    ARRAY(uint32_t) moves;       /* The log, of slots. */
    ARRAY(uint32_t) moved_at;    /* By slot: its last place in the log, from 1, or zero. */
    uint32_t last_built_at;      /* The log's length when a tree was last built. */
    ARRAY(PoolTree) trees;
    ARRAY(Entity) found;
} SpatialIndex;

/* False when memory ran out. */
bool spatial_index_refresh(SpatialIndex *index);

/* Fills `found` with the matches in the circle, in slot order, or with just the nearest, of which
 * the lowest slot wins a tie. `aspect` may be NULL. It needs a refresh in this turn. */
void spatial_index_search(SpatialIndex *index, Circle circle, const Aspect *aspect, Entity ignored,
                          bool nearest_only);

void spatial_index_free(SpatialIndex *index);

#endif
