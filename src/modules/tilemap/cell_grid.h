/* The cells of a layer as its file has them. They are kept in square chunks, so an empty region
 * costs nothing, and in two halves, so a chunk with no flips takes two bytes a cell. */
#ifndef MODULES_TILEMAP_CELL_GRID_H
#define MODULES_TILEMAP_CELL_GRID_H

#include "base/arena.h"

/* A cell is Tiled's global id with its flags. */
#define CELL_FLIP_X 0x80000000U
#define CELL_FLIP_Y 0x40000000U
#define CELL_FLIP_DIAGONAL 0x20000000U /* On a hexagonal map, a turn of 60 degrees. */
#define CELL_TURN_120 0x10000000U
#define CELL_TILE_MASK 0x0fffffffU

enum {
    CELL_CHUNK_SHIFT = 5,
    CELL_CHUNK_SIDE = 1 << CELL_CHUNK_SHIFT,
    CELLS_A_CHUNK = CELL_CHUNK_SIDE * CELL_CHUNK_SIDE,
    FARTHEST_CELL = 1 << 20, /* From the origin, along either axis. */
    MAX_MAP_CELLS = 1 << 26, /* In all the layers of one map. */
};

/* In the editor's columns and rows, which start at 0. `right` and `bottom` are outside it. */
typedef struct CellBox {
    int32_t left, top, right, bottom;
} CellBox;

/* Either may be NULL, for all zeros. */
typedef struct CellChunk {
    uint16_t *low;
    uint16_t *high;
} CellChunk;

typedef struct CellGrid {
    CellBox box;
    uint32_t chunks_across;
    uint32_t greatest_tile;
    CellChunk *chunks;
} CellGrid;

static inline bool cell_box_has(CellBox box, int64_t column, int64_t row)
{
    return column >= box.left && column < box.right && row >= box.top && row < box.bottom;
}

static inline bool cell_box_is_empty(CellBox box)
{
    return box.left >= box.right || box.top >= box.bottom;
}

CellBox cell_box_union(CellBox a, CellBox b);
CellBox cell_box_intersection(CellBox a, CellBox b);

/* How many chunks cover the box. */
uint64_t cell_box_count_chunks(CellBox box);

/* With every cell empty. */
CellGrid cell_grid_create(Arena *arena, CellBox box);

/* Writes `count` cells from there to the right, all of them within the box. */
void cell_grid_put_row(CellGrid *grid, Arena *arena, int32_t column, int32_t row,
                       const uint32_t *cells, uint32_t count);

/* Zero outside the box. */
static inline uint32_t cell_grid_get(const CellGrid *grid, int32_t column, int32_t row)
{
    if (!cell_box_has(grid->box, column, row)) {
        return 0;
    }
    uint32_t x = (uint32_t)(column - grid->box.left);
    uint32_t y = (uint32_t)(row - grid->box.top);
    const CellChunk *chunk =
        &grid->chunks[(y >> CELL_CHUNK_SHIFT) * grid->chunks_across + (x >> CELL_CHUNK_SHIFT)];
    uint32_t at = y % CELL_CHUNK_SIDE * CELL_CHUNK_SIDE + x % CELL_CHUNK_SIDE;
    uint32_t low = chunk->low ? chunk->low[at] : 0;
    return chunk->high ? low | (uint32_t)chunk->high[at] << 16 : low;
}

typedef void (*CellVisitor)(void *context, int32_t column, int32_t row, uint32_t cell);

/* Visits the cells that aren't empty, chunk by chunk. */
void cell_grid_each(const CellGrid *grid, CellVisitor visit, void *context);

#endif
