#include "modules/tilemap/edits.h"

enum {
    SAVED_LAYER,
    SAVED_COLUMN,
    SAVED_ROW,
    SAVED_TILESET,
    SAVED_ID,
};

const MapPart *edits_part_of(const Edits *edits, uint32_t slot)
{
    return map_part_of(edits->context->blueprint_of(edits->context, slot));
}

static LayerEdits *find_edits(const Edits *edits, Entity entity)
{
    for (uint32_t i = 0; i < edits->layers.count; i++) {
        if (edits->layers.items[i]->entity == entity) {
            return edits->layers.items[i];
        }
    }
    return NULL;
}

static bool is_alive(const Edits *edits, Entity entity)
{
    return store_alive(&edits->context->world->store, entity);
}

LiveLayer edits_find_layer(const Edits *edits, Entity entity)
{
    const MapPart *part =
        is_alive(edits, entity) ? edits_part_of(edits, entity_slot(entity)) : NULL;
    if (!part || !part->layer || part->object) {
        return (LiveLayer){.entity = entity};
    }
    return (LiveLayer){entity, part->map, part->layer, find_edits(edits, entity)};
}

static uint64_t key_of(CellIndex at)
{
    return (uint64_t)((uint32_t)at.column ^ 0x80000000U) << 32 | (uint32_t)at.row;
}

const CellEdit *edits_find_cell(const LayerEdits *edits, int32_t column, int32_t row)
{
    uint32_t position = cell_box_has(edits->box, column, row)
                            ? idmap_get(&edits->positions, key_of((CellIndex){column, row}))
                            : 0;
    return position > 0 ? &edits->cells.items[position - 1] : NULL;
}

CellBox live_layer_box(const LiveLayer *live)
{
    CellBox box = live->layer->cells.box;
    return live->edits && live->layer->is_infinite ? cell_box_union(box, live->edits->box) : box;
}

static LayerEdits *add_layer(Edits *edits, Entity entity)
{
    Memory *memory = edits->context->memory;
    LayerEdits *layer = mem_zeroed(memory, 1, sizeof *layer);
    if (!layer || !ARRAY_PUSH(memory, edits->layers, layer)) {
        mem_free(layer);
        return NULL;
    }
    layer->entity = entity;
    return layer;
}

static bool put(Edits *edits, Entity entity, CellEdit edit)
{
    Memory *memory = edits->context->memory;
    CellIndex at = edit.at;
    LayerEdits *layer = find_edits(edits, entity);
    layer = layer ? layer : add_layer(edits, entity);
    if (!layer) {
        return false;
    }
    uint32_t position = idmap_get(&layer->positions, key_of(at));
    if (position == 0) {
        position = layer->cells.count + 1;
        if (!ARRAY_RESERVE(memory, layer->cells, position) ||
            !idmap_put(&layer->positions, memory, key_of(at), position)) {
            return false;
        }
        layer->cells.count++;
    }
    layer->cells.items[position - 1] = edit;
    layer->box =
        cell_box_union(layer->box, (CellBox){at.column, at.row, at.column + 1, at.row + 1});
    return true;
}

static void take_back(LayerEdits *layer, CellIndex at)
{
    uint32_t position = layer ? idmap_get(&layer->positions, key_of(at)) : 0;
    if (position > 0) {
        CellEdit last = layer->cells.items[--layer->cells.count];
        layer->cells.items[position - 1] = last;
        idmap_replace(&layer->positions, key_of(last.at), position);
        idmap_remove(&layer->positions, key_of(at));
    }
}

/* Saves hold these, so this can never change. It is 32-bit FNV-1a, with the lowest bit set. */
static uint32_t hash_of(const TilesetUse *use)
{
    uint32_t hash = 2166136261U;
    for (const char *at = use->key; *at; at++) {
        hash = (hash ^ (unsigned char)*at) * 16777619U;
    }
    return hash | 1;
}

bool edits_set(Edits *edits, const LiveLayer *live, CellIndex at, uint32_t tile)
{
    const MapLayer *layer = live->layer;
    if (tile == (cell_grid_get(&layer->cells, at.column, at.row) & CELL_TILE_MASK)) {
        take_back(find_edits(edits, live->entity), at);
        return true;
    }
    const TilesetUse *use = map_find_tileset(layer->tilesets, tile);
    ASSERT(use || tile == 0);
    return put(edits, live->entity,
               use ? (CellEdit){at, hash_of(use), tile - use->first_gid, tile}
                   : (CellEdit){.at = at});
}

static uint32_t find_tile(const MapLayer *layer, CellEdit edit)
{
    for (uint32_t i = 0; edit.tileset != 0 && i < layer->tilesets->count; i++) {
        const TilesetUse *use = &layer->tilesets->items[i];
        uint32_t tile = use->first_gid + edit.id;
        if (hash_of(use) == edit.tileset && tile <= CELL_TILE_MASK &&
            map_find_tile(layer->tilesets, tile).tileset == use->tileset) {
            return tile;
        }
    }
    return 0;
}

/* A change whose tile is gone shows nothing, but is kept in case the tile comes back. */
static bool take_over(Edits *edits, Entity entity, CellEdit edit)
{
    const MapLayer *layer = edits_find_layer(edits, entity).layer;
    if (!layer || layer->kind != LAYER_OF_TILES) {
        return true;
    }
    edit.cell = find_tile(layer, edit);
    if (edit.cell == 0 && edit.tileset != 0) {
        diag_warning(edits->context->diagnostics, layer->place,
                     "play put tiles on '%s' that none of its tilesets has now, so their cells are "
                     "empty; a tileset is known by its name",
                     layer->name);
    }
    return put(edits, entity, edit);
}

bool edits_copy(Edits *edits, const Edits *previous)
{
    for (uint32_t i = 0; i < previous->layers.count; i++) {
        const LayerEdits *layer = previous->layers.items[i];
        for (uint32_t j = 0; j < layer->cells.count; j++) {
            if (!take_over(edits, layer->entity, layer->cells.items[j])) {
                return false;
            }
        }
    }
    return true;
}

bool edits_clone(Edits *edits, Entity original, Entity copy)
{
    const LayerEdits *layer = find_edits(edits, original);
    for (uint32_t i = 0; layer && i < layer->cells.count; i++) {
        if (!put(edits, copy, layer->cells.items[i])) {
            return false;
        }
    }
    return true;
}

static void free_layer(LayerEdits *layer)
{
    mem_free(layer->cells.items);
    idmap_free(&layer->positions);
    mem_free(layer);
}

void edits_prune(Edits *edits)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < edits->layers.count; i++) {
        if (is_alive(edits, edits->layers.items[i]->entity)) {
            edits->layers.items[kept++] = edits->layers.items[i];
        } else {
            free_layer(edits->layers.items[i]);
        }
    }
    edits->layers.count = kept;
}

void edits_free(Edits *edits)
{
    for (uint32_t i = 0; i < edits->layers.count; i++) {
        free_layer(edits->layers.items[i]);
    }
    mem_free(edits->layers.items);
}

/* The layer with the least id above `after`, or NULL. The order of the list itself isn't saved: it
 * may hold a layer whose changes were all taken back. */
static const LayerEdits *next_layer(const Edits *edits, Entity after)
{
    const LayerEdits *next = NULL;
    for (uint32_t i = 0; i < edits->layers.count; i++) {
        const LayerEdits *layer = edits->layers.items[i];
        if (layer->entity > after && is_alive(edits, layer->entity) &&
            (!next || layer->entity < next->entity)) {
            next = layer;
        }
    }
    return next;
}

static void each_row(const void *instance, RowVisitor visit, void *context)
{
    for (const LayerEdits *layer = next_layer(instance, 0); layer;
         layer = next_layer(instance, layer->entity)) {
        for (uint32_t i = 0; i < layer->cells.count; i++) {
            const CellEdit *edit = &layer->cells.items[i];
            const Value row[] = {[SAVED_LAYER] = {.entity = layer->entity},
                                 [SAVED_COLUMN] = {.integer = edit->at.column + 1},
                                 [SAVED_ROW] = {.integer = edit->at.row + 1},
                                 [SAVED_TILESET] = {.integer = edit->tileset},
                                 [SAVED_ID] = {.integer = edit->id}};
            visit(context, row);
        }
    }
}

static bool is_within(Value value, int64_t least, int64_t most)
{
    return value.integer >= least && value.integer <= most;
}

static const char *validate(const Value *row, const Value *previous)
{
    (void)previous;
    const int64_t farthest = 2 * (int64_t)FARTHEST_CELL;
    if (!is_within(row[SAVED_COLUMN], -farthest, farthest) ||
        !is_within(row[SAVED_ROW], -farthest, farthest)) {
        return "this cell is farther from the origin than any can be";
    }
    if (!is_within(row[SAVED_TILESET], 0, UINT32_MAX) ||
        !is_within(row[SAVED_ID], 0, CELL_TILE_MASK)) {
        return "a cell's 'tileset' and 'id' can't be this large, or below zero";
    }
    return NULL;
}

static bool restore_row(void *instance, const Value *row)
{
    CellIndex at = {(int32_t)row[SAVED_COLUMN].integer - 1, (int32_t)row[SAVED_ROW].integer - 1};
    return take_over(instance, row[SAVED_LAYER].entity,
                     (CellEdit){.at = at,
                                .tileset = (uint32_t)row[SAVED_TILESET].integer,
                                .id = (uint32_t)row[SAVED_ID].integer});
}

const SavedTable EDITS_TABLE = {
    .name = "cells",
    .format = 2,
    .columns = {{"layer", KIND_ENTITY},
                {"column", KIND_INT},
                {"row", KIND_INT},
                {"tileset", KIND_INT},
                {"id", KIND_INT}},
    .each_row = each_row,
    .validate = validate,
    .restore_row = restore_row,
};
