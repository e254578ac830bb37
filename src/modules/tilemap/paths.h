/* Shortest paths over cells, by A*. A cell is blocked if anything solid covers part of it, or if it
 * is in no map. That is worked out a chunk at a time as searches get there, and kept. */
#ifndef MODULES_TILEMAP_PATHS_H
#define MODULES_TILEMAP_PATHS_H

#include "modules/tilemap/solids.h"

enum {
    KEPT_PATH_GRIDS = 4
};

typedef struct PathChunk PathChunk;

/* The cells as one lattice and one choice of what is passable have them. */
typedef struct PathGrid {
    uint64_t key;
    uint64_t last_used;
    Lattice lattice;
    ARRAY(PathChunk *) chunks;
    IdMap positions;
} PathGrid;

typedef struct OpenCell {
    double estimate; /* Of the whole path through it. */
    PathChunk *chunk;
    uint32_t at;
} OpenCell;

typedef struct Paths {
    Memory *memory;
    PathGrid grids[KEPT_PATH_GRIDS];
    uint64_t searches;
    ARRAY(OpenCell) open; /* A binary heap. */
    /* Open cells whose estimate is no worse than the heap's last. As a stack, they skip the heap's
     * work, and lead straight over open ground. */
    ARRAY(OpenCell) best;
    ARRAY(Point) found;
} Paths;

typedef struct PathRequest {
    Point from, to;
    Passable passable;
    bool diagonal;
    double max_distance;
} PathRequest;

typedef enum PathResult {
    PATH_FOUND,
    PATH_NONE,
    PATH_OUT_OF_MEMORY,
} PathResult;

/* Leaves in `found` the centre of each cell after the start's, the goal's first. */
PathResult paths_find(Paths *paths, Solids *solids, const PathRequest *request);

void paths_free(Paths *paths);

#endif
