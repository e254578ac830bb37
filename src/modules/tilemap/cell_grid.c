#include "modules/tilemap/cell_grid.h"

static int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

CellBox cell_box_union(CellBox a, CellBox b)
{
    if (cell_box_is_empty(a) || cell_box_is_empty(b)) {
        return cell_box_is_empty(a) ? b : a;
    }
    return (CellBox){lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
                     greater(a.bottom, b.bottom)};
}

CellBox cell_box_intersection(CellBox a, CellBox b)
{
    return (CellBox){greater(a.left, b.left), greater(a.top, b.top), lesser(a.right, b.right),
                     lesser(a.bottom, b.bottom)};
}

static uint32_t chunks_in(int32_t from, int32_t to)
{
    return (uint32_t)(to - from + CELL_CHUNK_SIDE - 1) >> CELL_CHUNK_SHIFT;
}

uint64_t cell_box_count_chunks(CellBox box)
{
    if (cell_box_is_empty(box)) {
        return 0;
    }
    return (uint64_t)chunks_in(box.left, box.right) * chunks_in(box.top, box.bottom);
}

CellGrid cell_grid_create(Arena *arena, CellBox box)
{
    if (cell_box_is_empty(box)) {
        return (CellGrid){0};
    }
    return (CellGrid){.box = box,
                      .chunks_across = chunks_in(box.left, box.right),
                      .chunks = ARENA_NEW(arena, CellChunk, cell_box_count_chunks(box))};
}

/* Writes one half of each cell, unless the chunk has none of those and needs none. */
static void put_halves(Arena *arena, uint16_t **halves, uint32_t at, const uint32_t *cells,
                       uint32_t count, uint32_t shift, uint32_t all_bits)
{
    if (!*halves && (uint16_t)(all_bits >> shift) != 0) {
        *halves = ARENA_NEW(arena, uint16_t, CELLS_A_CHUNK);
    }
    uint16_t *out = *halves;
    for (uint32_t i = 0; out && i < count; i++) {
        out[at + i] = (uint16_t)(cells[i] >> shift);
    }
}

void cell_grid_put_row(CellGrid *grid, Arena *arena, int32_t column, int32_t row,
                       const uint32_t *cells, uint32_t count)
{
    ASSERT(count == 0 || (cell_box_has(grid->box, column, row) &&
                          cell_box_has(grid->box, (int64_t)column + count - 1, row)));
    uint32_t x = (uint32_t)(column - grid->box.left);
    uint32_t y = (uint32_t)(row - grid->box.top);
    while (count > 0) {
        uint32_t room = CELL_CHUNK_SIDE - x % CELL_CHUNK_SIDE;
        uint32_t run = count < room ? count : room;
        uint32_t all_bits = 0;
        uint32_t greatest = grid->greatest_tile;
        for (uint32_t i = 0; i < run; i++) {
            uint32_t tile = cells[i] & CELL_TILE_MASK;
            all_bits |= cells[i];
            greatest = tile > greatest ? tile : greatest;
        }
        grid->greatest_tile = greatest;
        CellChunk *chunk =
            &grid->chunks[(y >> CELL_CHUNK_SHIFT) * grid->chunks_across + (x >> CELL_CHUNK_SHIFT)];
        uint32_t at = y % CELL_CHUNK_SIDE * CELL_CHUNK_SIDE + x % CELL_CHUNK_SIDE;
        put_halves(arena, &chunk->low, at, cells, run, 0, all_bits);
        put_halves(arena, &chunk->high, at, cells, run, 16, all_bits);
        x += run;
        cells += run;
        count -= run;
    }
}

void cell_grid_each(const CellGrid *grid, CellVisitor visit, void *context)
{
    uint32_t chunk_count = (uint32_t)cell_box_count_chunks(grid->box);
    for (uint32_t i = 0; i < chunk_count; i++) {
        if (!grid->chunks[i].low && !grid->chunks[i].high) {
            continue;
        }
        int32_t left = grid->box.left + (int32_t)(i % grid->chunks_across * CELL_CHUNK_SIDE);
        int32_t top = grid->box.top + (int32_t)(i / grid->chunks_across * CELL_CHUNK_SIDE);
        for (int32_t at = 0; at < CELLS_A_CHUNK; at++) {
            int32_t column = left + at % CELL_CHUNK_SIDE;
            int32_t row = top + at / CELL_CHUNK_SIDE;
            uint32_t cell = cell_grid_get(grid, column, row);
            if ((cell & CELL_TILE_MASK) != 0) {
                visit(context, column, row, cell);
            }
        }
    }
}
