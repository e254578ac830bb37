/* The cells that play has changed, laid over those of the files. They are all the state that the
 * module has outside components. */
#ifndef MODULES_TILEMAP_EDITS_H
#define MODULES_TILEMAP_EDITS_H

#include "modules/tilemap/map.h"

/* A tile is remembered by its tileset and its id there, since an editor renumbers global ids. */
typedef struct CellEdit {
    CellIndex at;
    uint32_t tileset; /* A hash of its key. Zero for an empty cell. */
    uint32_t id;
    uint32_t cell; /* What those two mean in today's files, or zero. */
} CellEdit;

typedef struct LayerEdits {
    Entity entity;
    ARRAY(CellEdit) cells;
    IdMap positions;
    CellBox box; /* Around them. */
} LayerEdits;

typedef struct Edits {
    const ModuleContext *context;
    ARRAY(LayerEdits *) layers;
} Edits;

/* A layer's entity, with what its cells are read from. */
typedef struct LiveLayer {
    Entity entity;
    const Map *map;
    const MapLayer *layer;
    const LayerEdits *edits; /* Or NULL. */
} LiveLayer;

/* The entity's part of a map, or NULL. */
const MapPart *edits_part_of(const Edits *edits, uint32_t slot);

/* Its `layer` is NULL unless the entity is one of a map's layers. */
LiveLayer edits_find_layer(const Edits *edits, Entity entity);

/* NULL if play hasn't changed it. */
const CellEdit *edits_find_cell(const LayerEdits *edits, int32_t column, int32_t row);

static inline uint32_t live_layer_get(const LiveLayer *live, int32_t column, int32_t row)
{
    const CellEdit *edit = live->edits ? edits_find_cell(live->edits, column, row) : NULL;
    return edit ? edit->cell : cell_grid_get(&live->layer->cells, column, row);
}

/* Holds all of its tiles. */
CellBox live_layer_box(const LiveLayer *live);

/* `tile` is zero, or one that the layer has. False when memory ran out. */
bool edits_set(Edits *edits, const LiveLayer *live, CellIndex at, uint32_t tile);

/* Takes over the changes to the layers that are still there. False when memory ran out. */
bool edits_copy(Edits *edits, const Edits *previous);

/* Gives a clone its original's. False when memory ran out. */
bool edits_clone(Edits *edits, Entity original, Entity copy);

/* Frees those of the layers that have been destroyed. */
void edits_prune(Edits *edits);
void edits_free(Edits *edits);

/* The instance that it is given starts with its Edits. */
extern const SavedTable EDITS_TABLE;

#endif
