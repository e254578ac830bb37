/* Where a layer's cells are in the world, in each of the four orientations. */
#ifndef MODULES_TILEMAP_LATTICE_H
#define MODULES_TILEMAP_LATTICE_H

#include "modules/tilemap/cell_grid.h"
#include "modules/tilemap/polygon.h"

typedef enum Orientation {
    ORIENTATION_ORTHOGONAL,
    ORIENTATION_ISOMETRIC,
    ORIENTATION_STAGGERED,
    ORIENTATION_HEXAGONAL,
} Orientation;

typedef struct Lattice {
    Orientation orientation;
    Point origin; /* The top left of the box around cell 0, 0, were it not staggered. */
    Point cell;   /* The size of that box. */
    double side;  /* Of a hexagon, along the staggered axis. */
    bool staggers_x;
    bool staggers_even;
    bool draws_leftwards;
    bool draws_upwards;
} Lattice;

typedef struct CellIndex {
    int32_t column, row;
} CellIndex;

/* The top left of the box around a cell. */
Point lattice_corner(const Lattice *lattice, int32_t column, int32_t row);
Point lattice_centre(const Lattice *lattice, int32_t column, int32_t row);

/* A point that is far past FARTHEST_CELL gives a cell that is less far past it. */
CellIndex lattice_cell_at(const Lattice *lattice, Point point);

/* Holds every cell whose box meets the area. */
CellBox lattice_cells_in(const Lattice *lattice, Bounds area);

/* For an orthogonal lattice. */
Bounds lattice_bounds(const Lattice *lattice, CellBox box);

typedef void (*LatticeVisitor)(void *context, int32_t column, int32_t row);

/* In the order of drawing, from the back. */
void lattice_each(const Lattice *lattice, CellBox box, LatticeVisitor visit, void *context);

#endif
