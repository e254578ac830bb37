/* Sorts points into cells by counting. */
#include "modules/transform/uniform_grid.h"

#include <math.h>
#include <string.h>

static uint32_t cell_of(const UniformGrid *grid, const IndexedPoint *point)
{
    return uniform_grid_cell(&grid->down, point->y) * grid->across.cells +
           uniform_grid_cell(&grid->across, point->x);
}

bool uniform_grid_fill(UniformGrid *grid, Memory *memory, const IndexedPoint *points,
                       uint32_t count, Box bounds)
{
    double width = bounds.right - bounds.left;
    double height = bounds.bottom - bounds.top;
    uint32_t most = count / 2 + 1;
    uint32_t columns = (uint32_t)fmin(fmax(sqrt(most * width / height), 1), most);
    uint32_t rows = most / columns;
    size_t cells = (size_t)columns * rows;
    if (!ARRAY_RESERVE(memory, grid->points, (size_t)count + 1) ||
        !ARRAY_RESERVE(memory, grid->starts, cells + 1)) {
        return false;
    }
    grid->across = (Axis){bounds.left, columns / width, columns};
    grid->down = (Axis){bounds.top, rows / height, rows};
    /* Each cell's end, which becomes its start as the cell fills from the back. */
    uint32_t *starts = memset(grid->starts.items, 0, (cells + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[cell_of(grid, &points[i])]++;
    }
    for (size_t cell = 1; cell <= cells; cell++) {
        starts[cell] += starts[cell - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        grid->points.items[--starts[cell_of(grid, &points[i])]] = points[i];
    }
    return true;
}

void uniform_grid_free(UniformGrid *grid)
{
    mem_free(grid->points.items);
    mem_free(grid->starts.items);
}
