/* Decodes a layer's cells: a list of numbers, or base64 that may be compressed. */
#ifndef MODULES_TILEMAP_IMPORT_TILE_DATA_H
#define MODULES_TILEMAP_IMPORT_TILE_DATA_H

#include "modules/tilemap/import/importer.h"

/* Counts the cells against the limit on a map's, and reports it if they pass that. */
bool tile_data_count(Importer *importer, uint64_t *total, uint64_t more, SourceLoc place);

/* Fills `box` of the grid from numbers with commas between them. False after a mistake. */
bool tile_data_read_numbers(Importer *importer, const Node *data, CellBox box, CellGrid *grid,
                            Arena *arena);

/* Fills in the `grids` of a Tiled map, whose nodes then no longer need its text. */
void tile_data_decode_layers(Importer *importer, MapFile *file, Arena *arena);

/* The grid of one of its tile layers. */
const CellGrid *tile_data_grid_of(const MapFile *file, const Node *layer);

#endif
