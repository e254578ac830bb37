#include "modules/tilemap/lattice.h"

/* From one column to the next, and one row, leaving the stagger aside. */
static Point pitch_of(const Lattice *lattice)
{
    Point pitch = lattice->cell;
    if (lattice->orientation == ORIENTATION_ORTHOGONAL) {
        return pitch;
    }
    double *staggered = lattice->staggers_x ? &pitch.x : &pitch.y;
    *staggered = floor((*staggered - lattice->side) / 2) + lattice->side;
    return pitch;
}

static bool is_staggered(const Lattice *lattice, int32_t index)
{
    return (index % 2 != 0) != lattice->staggers_even;
}

Point lattice_corner(const Lattice *lattice, int32_t column, int32_t row)
{
    Point origin = lattice->origin;
    Point cell = lattice->cell;
    if (lattice->orientation == ORIENTATION_ISOMETRIC) {
        return (Point){origin.x + (column - row) * cell.x / 2,
                       origin.y + (column + row) * cell.y / 2};
    }
    Point pitch = pitch_of(lattice);
    Point corner = {origin.x + column * pitch.x, origin.y + row * pitch.y};
    if (lattice->orientation == ORIENTATION_ORTHOGONAL) {
        return corner;
    }
    if (lattice->staggers_x && is_staggered(lattice, column)) {
        corner.y += cell.y / 2;
    } else if (!lattice->staggers_x && is_staggered(lattice, row)) {
        corner.x += cell.x / 2;
    }
    return corner;
}

Point lattice_centre(const Lattice *lattice, int32_t column, int32_t row)
{
    Point corner = lattice_corner(lattice, column, row);
    return (Point){corner.x + lattice->cell.x / 2, corner.y + lattice->cell.y / 2};
}

/* The tests are written so that a NaN fails them. */
static int32_t to_index(double cells)
{
    const int32_t limit = 4 * FARTHEST_CELL;
    if (!(cells > -limit)) {
        return -limit;
    }
    return cells < limit ? (int32_t)floor(cells) : limit;
}

static CellIndex roughly_at(const Lattice *lattice, Point point)
{
    Point from = {point.x - lattice->origin.x, point.y - lattice->origin.y};
    if (lattice->orientation == ORIENTATION_ISOMETRIC) {
        double across = from.x / lattice->cell.x - 0.5;
        double down = from.y / lattice->cell.y;
        return (CellIndex){to_index(down + across), to_index(down - across)};
    }
    Point pitch = pitch_of(lattice);
    return (CellIndex){to_index(from.x / pitch.x), to_index(from.y / pitch.y)};
}

/* Up to 1 within the cell's hexagon or diamond, and more outside. */
static double remoteness(const Lattice *lattice, CellIndex index, Point point)
{
    Point centre = lattice_centre(lattice, index.column, index.row);
    double x = fabs(point.x - centre.x) / (lattice->cell.x / 2);
    double y = fabs(point.y - centre.y) / (lattice->cell.y / 2);
    double along = lattice->staggers_x ? x : y;
    double across = lattice->staggers_x ? y : x;
    double length = lattice->staggers_x ? lattice->cell.x : lattice->cell.y;
    return fmax(across, along + across * (1 - lattice->side / length));
}

CellIndex lattice_cell_at(const Lattice *lattice, Point point)
{
    CellIndex rough = roughly_at(lattice, point);
    CellIndex best = rough;
    /* Staggered cells reach into the next column and row. */
    for (int i = 1; lattice->orientation >= ORIENTATION_STAGGERED && i < 4; i++) {
        CellIndex other = {rough.column - i % 2, rough.row - i / 2};
        if (remoteness(lattice, other, point) < remoteness(lattice, best, point)) {
            best = other;
        }
    }
    return best;
}

CellBox lattice_cells_in(const Lattice *lattice, Bounds area)
{
    CellIndex first = roughly_at(lattice, area.least);
    CellIndex last = roughly_at(lattice, area.most);
    if (lattice->orientation == ORIENTATION_ORTHOGONAL) {
        return (CellBox){first.column, first.row, last.column + 1, last.row + 1};
    }
    if (lattice->orientation == ORIENTATION_ISOMETRIC) {
        first.row = roughly_at(lattice, (Point){area.most.x, area.least.y}).row;
        last.row = roughly_at(lattice, (Point){area.least.x, area.most.y}).row;
    }
    return (CellBox){first.column - 1, first.row - 1, last.column + 2, last.row + 2};
}

Bounds lattice_bounds(const Lattice *lattice, CellBox box)
{
    ASSERT(lattice->orientation == ORIENTATION_ORTHOGONAL);
    return (Bounds){lattice_corner(lattice, box.left, box.top),
                    lattice_corner(lattice, box.right, box.bottom)};
}

static void each_by_rows(const Lattice *lattice, CellBox box, LatticeVisitor visit, void *context)
{
    for (int32_t y = box.top; y < box.bottom; y++) {
        int32_t row = lattice->draws_upwards ? box.bottom - 1 - (y - box.top) : y;
        for (int32_t x = box.left; x < box.right; x++) {
            visit(context, lattice->draws_leftwards ? box.right - 1 - (x - box.left) : x, row);
        }
    }
}

/* The cells that are level on the screen are those whose column and row have the same sum. */
static void each_by_diagonals(CellBox box, LatticeVisitor visit, void *context)
{
    for (int32_t sum = box.left + box.top; sum < box.right + box.bottom - 1; sum++) {
        int32_t lowest = sum - (box.bottom - 1);
        for (int32_t column = lowest > box.left ? lowest : box.left;
             column < box.right && sum - column >= box.top; column++) {
            visit(context, column, sum - column);
        }
    }
}

/* In each row, the columns that are staggered down are in front of the others. */
static void each_by_half_rows(const Lattice *lattice, CellBox box, LatticeVisitor visit,
                              void *context)
{
    int32_t first_upper = is_staggered(lattice, box.left);
    for (int32_t row = box.top; row < box.bottom; row++) {
        for (int32_t half = 0; half < 2; half++) {
            for (int32_t x = box.left + (first_upper ^ half); x < box.right; x += 2) {
                visit(context, x, row);
            }
        }
    }
}

void lattice_each(const Lattice *lattice, CellBox box, LatticeVisitor visit, void *context)
{
    if (cell_box_is_empty(box)) {
        return;
    }
    if (lattice->orientation == ORIENTATION_ISOMETRIC) {
        each_by_diagonals(box, visit, context);
    } else if (lattice->staggers_x) {
        each_by_half_rows(lattice, box, visit, context);
    } else {
        each_by_rows(lattice, box, visit, context);
    }
}
