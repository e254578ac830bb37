/* Finds the slots that may reach into a rectangle. A slot is filed once, by its centre, in a grid
 * whose cells suit its size: each level's are twice as wide as the last's. The cells of all levels
 * share one hash table, so the world has no bounds, and a search may find some strangers. */
#ifndef MODULES_VIEW_LOOSE_GRID_H
#define MODULES_VIEW_LOOSE_GRID_H

#include "base/bitset.h"
#include "modules/view/point.h"

/* A bucket is a doubly linked list of slots, in which zero is none. */
typedef struct GridLink {
    uint32_t next;
    uint32_t previous;
    uint32_t hash;
} GridLink;

/* Empty when zeroed. */
typedef struct LooseGrid {
    Bitset members;
    ARRAY(GridLink) links; /* By slot. */
    uint32_t *buckets;
    uint32_t bucket_count; /* A power of two. */
    uint64_t levels;       /* A bit for each that has been used. */
} LooseGrid;

/* Makes room for all slots below that number. False when memory ran out. */
bool loose_grid_reserve(LooseGrid *grid, Memory *memory, uint32_t slots);
void loose_grid_free(LooseGrid *grid);

/* False, and the slot isn't added, if a number is too large or is NaN. */
bool loose_grid_add(LooseGrid *grid, uint32_t slot, Point centre, double reach);
void loose_grid_remove(LooseGrid *grid, uint32_t slot);

/* Adds them to `found`, which has room for every member. */
void loose_grid_search(const LooseGrid *grid, Point least, Point most, Bitset *found);

#endif
