/* Which entities a frame need look at. One that was lately written is awake, and is looked at
 * wherever it is. After some frames it rests in a grid, and costs nothing while it is out of sight.
 * So what keeps moving is never filed, and what keeps still is filed once. */
#ifndef MODULES_VIEW_CULLING_H
#define MODULES_VIEW_CULLING_H

#include "modules/view/loose_grid.h"
#include "modules/view/written_rows.h"

enum {
    CULLING_POOLS = 4,
    CULLING_PERIOD = 8, /* In frames. An entity rests after a whole one with no write. */
};

/* Set each pool of `written` and zero the rest. */
typedef struct Culling {
    WrittenRows written[CULLING_POOLS]; /* All that decide where an entity shows. */
    Bitset recent;                      /* Written in this period. */
    Bitset awake;
    Bitset candidates;
    LooseGrid resting;
    uint64_t frames;
} Culling;

/* All that an entity draws is within `reach` of `centre`, across and down, until it is next
 * written. It is zero if it draws nothing, and infinite if it must be looked at in every frame. */
typedef struct DrawBounds {
    Point centre;
    double reach;
} DrawBounds;

typedef struct CullingQuery {
    Point least; /* The corners of what can be seen, in the world. */
    Point most;
    uint32_t slot_count;
    DrawBounds (*bounds_of)(void *context, uint32_t slot); /* For any slot, empty ones too. */
    void *context;
} CullingQuery;

/* For each frame: the slots that may show in it, and some others. NULL when memory ran out. */
const Bitset *culling_find(Culling *culling, Memory *memory, const CullingQuery *query);
void culling_free(Culling *culling);

#endif
