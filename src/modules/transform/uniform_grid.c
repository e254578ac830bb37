#include "modules/transform/uniform_grid.h"

#include <math.h>
#include <string.h>

static uint32_t cell_of(const Buckets *buckets, const Spot *spot)
{
    return axis_cell(&buckets->down, spot->y) * buckets->across.cells +
           axis_cell(&buckets->across, spot->x);
}

bool buckets_fill(Buckets *buckets, Memory *memory, const Spot *spots, uint32_t count, Box bounds)
{
    double width = bounds.right - bounds.left;
    double height = bounds.bottom - bounds.top;
    uint32_t most = count / 2 + 1;
    uint32_t columns = (uint32_t)fmin(fmax(sqrt(most * width / height), 1), most);
    uint32_t rows = most / columns;
    size_t cells = (size_t)columns * rows;
    if (!ARRAY_RESERVE(memory, buckets->spots, (size_t)count + 1) ||
        !ARRAY_RESERVE(memory, buckets->starts, cells + 1)) {
        return false;
    }
    buckets->across = (Axis){bounds.left, columns / width, columns};
    buckets->down = (Axis){bounds.top, rows / height, rows};
    /* Each cell's end, which becomes its start as the cell fills from the back. */
    uint32_t *starts = memset(buckets->starts.items, 0, (cells + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[cell_of(buckets, &spots[i])]++;
    }
    for (size_t cell = 1; cell <= cells; cell++) {
        starts[cell] += starts[cell - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        buckets->spots.items[--starts[cell_of(buckets, &spots[i])]] = spots[i];
    }
    return true;
}

void buckets_free(Buckets *buckets)
{
    mem_free(buckets->spots.items);
    mem_free(buckets->starts.items);
}
