#include "modules/tilemap/map.h"

#include <string.h>

const TilesetUse *map_find_tileset(const TilesetList *tilesets, uint32_t gid)
{
    for (uint32_t i = tilesets->count; i-- > 0;) {
        if (tilesets->items[i].first_gid <= gid) {
            return &tilesets->items[i];
        }
    }
    return NULL;
}

bool map_has_tile(TileRef tile)
{
    const Tileset *tileset = tile.tileset;
    return tileset && (tile.id < tileset->sheet_count ||
                       (tile.id < tileset->tiles.count && tileset->tiles.items[tile.id]));
}

TileRef map_find_tile(const TilesetList *tilesets, uint32_t cell)
{
    uint32_t gid = cell & CELL_TILE_MASK;
    const TilesetUse *use = map_find_tileset(tilesets, gid);
    if (!use) {
        return (TileRef){0};
    }
    TileRef tile = {use->tileset, gid - use->first_gid};
    return map_has_tile(tile) ? tile : (TileRef){0};
}

const Tile *map_tile_details(TileRef tile)
{
    static const Tile plain = {.class = ""};
    const Tileset *tileset = tile.tileset;
    if (!tileset || tile.id >= tileset->tiles.count || !tileset->tiles.items[tile.id]) {
        return &plain;
    }
    return tileset->tiles.items[tile.id];
}

Picture map_tile_picture(TileRef tile)
{
    const Tileset *tileset = tile.tileset;
    if (!tileset || tile.id >= tileset->sheet_count) {
        return map_tile_details(tile)->picture;
    }
    int column = (int)(tile.id % tileset->columns);
    int row = (int)(tile.id / tileset->columns);
    return (Picture){tileset->sheet,
                     {tileset->margin + column * (tileset->tile_width + tileset->spacing),
                      tileset->margin + row * (tileset->tile_height + tileset->spacing),
                      tileset->tile_width, tileset->tile_height}};
}

TileRef map_animate_tile(TileRef tile, int64_t milliseconds)
{
    const Tile *details = map_tile_details(tile);
    if (details->frames.count == 0) {
        return tile;
    }
    const TileFrame *frame = details->frames.items;
    int64_t length = frame[details->frames.count - 1].end;
    for (int64_t into = length > 0 ? milliseconds % length : -1; frame->end <= into;) {
        frame++;
    }
    return (TileRef){tile.tileset, frame->id};
}

static Point scale_to_cell(const Tileset *tileset, Point cell, SourceRect picture)
{
    if (!tileset->fills_cell || picture.width == 0 || picture.height == 0) {
        return (Point){1, 1};
    }
    Point scale = {cell.x / picture.width, cell.y / picture.height};
    if (tileset->keeps_aspect) {
        scale.x = scale.y = fmin(scale.x, scale.y);
    }
    return scale;
}

/* A tile stands on its cell's bottom left corner, also once its axes are swapped. */
Placement map_place_tile(const Lattice *lattice, Point corner, const Tileset *tileset,
                         SourceRect picture, uint32_t cell)
{
    Point scale = scale_to_cell(tileset, lattice->cell, picture);
    Point size = tileset->fills_cell ? lattice->cell : (Point){picture.width, picture.height};
    bool flips_x = (cell & CELL_FLIP_X) != 0;
    bool flips_y = (cell & CELL_FLIP_Y) != 0;
    double angle = 0;
    if (lattice->orientation == ORIENTATION_HEXAGONAL) {
        angle = (cell & CELL_FLIP_DIAGONAL ? 60 : 0) + (cell & CELL_TURN_120 ? 120 : 0);
    } else if (cell & CELL_FLIP_DIAGONAL) {
        angle = 90;
        flips_x = (cell & CELL_FLIP_Y) != 0;
        flips_y = (cell & CELL_FLIP_X) == 0;
        size = (Point){size.y, size.x};
    }
    return (Placement){{corner.x + tileset->offset.x * scale.x + size.x / 2,
                        corner.y + lattice->cell.y + tileset->offset.y * scale.y - size.y / 2},
                       {flips_x ? -scale.x : scale.x, flips_y ? -scale.y : scale.y},
                       angle};
}

bool map_layer_makes_solid(const MapLayer *layer, const char *class, uint32_t tile)
{
    for (uint32_t i = 0; i < layer->solid_kinds.count; i++) {
        const SolidKind *kind = &layer->solid_kinds.items[i];
        if ((tile != 0 && kind->tile == tile) || strcmp(kind->class, class) == 0) {
            return true;
        }
    }
    return layer->is_solid;
}

bool map_layer_is_called(const MapLayer *layer, const char *name)
{
    while (layer && strcmp(layer->name, name) != 0) {
        layer = layer->group;
    }
    return layer != NULL;
}

bool map_layer_may_be_solid(const MapLayer *layer)
{
    if (layer->kind != LAYER_OF_TILES || layer->lattice.orientation != ORIENTATION_ORTHOGONAL) {
        return false;
    }
    for (uint32_t i = 0; i < layer->tilesets->count; i++) {
        if (layer->tilesets->items[i].tileset->has_shapes) {
            return true;
        }
    }
    return layer->is_solid || layer->solid_kinds.count > 0;
}

static void note_reach_of_tile(Map *map, const Lattice *lattice, TileRef tile)
{
    const PolygonList *shapes = &map_tile_details(tile)->shapes;
    SourceRect picture = map_tile_picture(tile).source_rect;
    /* Each way to flip it, which on a hexagonal map is most of the ways to turn it. */
    for (uint32_t flags = 0; flags < 8; flags++) {
        Placement placement =
            map_place_tile(lattice, (Point){0}, tile.tileset, picture, flags * CELL_FLIP_DIAGONAL);
        double radius =
            hypot(picture.width * placement.scale.x, picture.height * placement.scale.y) / 2;
        double shift = fmax(fabs(placement.at.x - lattice->cell.x / 2) - lattice->cell.x / 2,
                            fabs(placement.at.y - lattice->cell.y / 2) - lattice->cell.y / 2);
        map->picture_reach = fmax(map->picture_reach, shift + radius);
        for (uint32_t i = 0; i < shapes->count; i++) {
            Polygon placed = polygon_placed(&shapes->items[i], &placement);
            map->shape_reach =
                bounds_union(map->shape_reach, bounds_of_points(placed.corners, placed.count));
        }
    }
}

void map_note_reach(Map *map, const Lattice *lattice, const Tileset *tileset)
{
    note_reach_of_tile(map, lattice, (TileRef){tileset, 0});
    for (uint32_t id = 1; id < tileset->tiles.count; id++) {
        if (tileset->tiles.items[id]) {
            note_reach_of_tile(map, lattice, (TileRef){tileset, id});
        }
    }
}

uint32_t map_multiply_colors(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        product |= ((a >> shift & 0xff) * (b >> shift & 0xff) + 127) / 255 << shift;
    }
    return product;
}
