#include "modules/transform/uniform_grid.h"

#include <math.h>
#include <string.h>

static uint32_t cell_of(const UniformGrid *buckets, const IndexedPoint *point)
{
    return axis_cell(&buckets->down, point->y) * buckets->across.cells +
           axis_cell(&buckets->across, point->x);
}

bool uniform_grid_fill(UniformGrid *buckets, Memory *memory, const IndexedPoint *points,
                       uint32_t count, Box bounds)
{
    double width = bounds.right - bounds.left;
    double height = bounds.bottom - bounds.top;
    uint32_t most = count / 2 + 1;
    uint32_t columns = (uint32_t)fmin(fmax(sqrt(most * width / height), 1), most);
    uint32_t rows = most / columns;
    size_t cells = (size_t)columns * rows;
    if (!ARRAY_RESERVE(memory, buckets->points, (size_t)count + 1) ||
        !ARRAY_RESERVE(memory, buckets->starts, cells + 1)) {
        return false;
    }
    buckets->across = (Axis){bounds.left, columns / width, columns};
    buckets->down = (Axis){bounds.top, rows / height, rows};
    /* Each cell's end, which becomes its start as the cell fills from the back. */
    uint32_t *starts = memset(buckets->starts.items, 0, (cells + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[cell_of(buckets, &points[i])]++;
    }
    for (size_t cell = 1; cell <= cells; cell++) {
        starts[cell] += starts[cell - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        buckets->points.items[--starts[cell_of(buckets, &points[i])]] = points[i];
    }
    return true;
}

void uniform_grid_free(UniformGrid *buckets)
{
    mem_free(buckets->points.items);
    mem_free(buckets->starts.items);
}
