/* Points sorted into a flat grid over their bounds, about two to a cell. Where they are spread
 * evenly enough, it narrows a small search down in constant time. */
#ifndef MODULES_TRANSFORM_UNIFORM_GRID_H
#define MODULES_TRANSFORM_UNIFORM_GRID_H

#include "types/value.h"

typedef struct IndexedPoint {
    double x;
    double y;
    Entity entity;
} IndexedPoint;

typedef struct Box {
    double left;
    double right;
    double top;
    double bottom;
} Box;

typedef struct Axis {
    double start;
    double cells_a_pixel;
    uint32_t cells;
} Axis;

typedef struct UniformGrid {
    Axis across;
    Axis down;
    ARRAY(IndexedPoint) points; /* Cell by cell, row by row. */
    ARRAY(uint32_t) starts;     /* Of each cell's points, and then their end. */
} UniformGrid;

/* It never falls as the coordinate rises, whatever overflows. */
static inline uint32_t uniform_grid_cell(const Axis *axis, double coordinate)
{
    double cell = (coordinate - axis->start) * axis->cells_a_pixel;
    if (cell >= axis->cells) {
        return axis->cells - 1;
    }
    return cell > 0 ? (uint32_t)cell : 0;
}

/* False when memory ran out. */
bool uniform_grid_fill(UniformGrid *grid, Memory *memory, const IndexedPoint *points,
                       uint32_t count, Box bounds);
void uniform_grid_free(UniformGrid *grid);

#endif
