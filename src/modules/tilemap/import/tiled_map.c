/* A map and its layers. Groups are flattened: each layer takes in what its groups say. */
#include "modules/tilemap/import/tiled.h"

#include "modules/tilemap/import/tile_data.h"
#include "types/scalar.h"

#include <inttypes.h>
#include <string.h>

typedef struct MapReader {
    Tiled tiled;
    Importer *importer;
    bool is_infinite;
    uint32_t known_tiles; /* Every id from 1 to this is a tile's. */
    NameTable ids;
} MapReader;

typedef struct UnknownTile {
    const TilesetList *tilesets;
    uint32_t cell;
    CellIndex at;
} UnknownTile;

static Lattice read_lattice(Importer *importer, const Node *root)
{
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal",
                                               NULL};
    static const char *const orders[] = {"right-down", "right-up", "left-down", "left-up", NULL};
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const indexes[] = {"odd", "even", NULL};
    Lattice lattice = {importer_choice(importer, root, "orientation", orientations),
                       .origin = importer->origin};
    importer_require(importer, root, "tilewidth", "map");
    importer_require(importer, root, "tileheight", "map");
    int64_t least = lattice.orientation >= ORIENTATION_STAGGERED ? 2 : 1;
    lattice.cell.x =
        (double)importer_integer(importer, root, "tilewidth", least, MAX_IMAGE_SIDE, 2);
    lattice.cell.y =
        (double)importer_integer(importer, root, "tileheight", least, MAX_IMAGE_SIDE, 2);
    if (lattice.orientation == ORIENTATION_ORTHOGONAL) {
        uint32_t order = importer_choice(importer, root, "renderorder", orders);
        lattice.draws_upwards = order % 2 == 1;
        lattice.draws_leftwards = order >= 2;
    } else if (lattice.orientation == ORIENTATION_ISOMETRIC) {
        double rows = (double)importer_integer(importer, root, "height", 0, FARTHEST_CELL, 0);
        lattice.origin.x += floor(rows * lattice.cell.x / 2) - lattice.cell.x / 2;
    } else {
        /* Tiled lays these out with even sizes, so that half a cell is whole pixels. */
        lattice.cell = (Point){2 * floor(lattice.cell.x / 2), 2 * floor(lattice.cell.y / 2)};
        lattice.staggers_x = importer_choice(importer, root, "staggeraxis", axes) == 1;
        lattice.staggers_even = importer_choice(importer, root, "staggerindex", indexes) == 1;
    }
    if (lattice.orientation == ORIENTATION_HEXAGONAL) {
        lattice.side =
            (double)importer_integer(importer, root, "hexsidelength", 0, MAX_IMAGE_SIDE, 0);
    }
    return lattice;
}

/* Old maps have no ids, and merging two can repeat one. Those go by their order, which is the best
 * that there is. */
static const char *read_id(MapReader *reader, const Node *node, const char *prefix, uint32_t order)
{
    Importer *importer = reader->importer;
    int64_t number = importer_integer(importer, node, "id", 0, INT32_MAX, 0);
    const char *id = arena_format(importer->arena, "%s%" PRId64, prefix, number);
    if (number != 0 && !names_add(&reader->ids, &importer->scratch, id, strlen(id), reader)) {
        return id;
    }
    return arena_format(importer->arena, "%s%" PRId64 ".%u", prefix, number, order + 1);
}

static MapLayer read_common(MapReader *reader, const Node *node, const MapLayer *group)
{
    Importer *importer = reader->importer;
    const Node *mode = importer_word(importer, node, "mode");
    MapLayer layer = *group;
    layer.group = group->name ? group : NULL;
    layer.place = node->place;
    layer.name = importer_text(importer, node, "name");
    layer.class = importer_text(importer, node, "class");
    layer.lattice.origin.x += importer_number(importer, node, "offsetx", 0);
    layer.lattice.origin.y += importer_number(importer, node, "offsety", 0);
    layer.visible &= importer_flag(importer, node, "visible", true);
    layer.alpha *= fmin(fmax(importer_number(importer, node, "opacity", 1), 0), 1);
    layer.color = map_multiply_colors(
        layer.color, tiled_read_color(&reader->tiled, node, "tintcolor", COLOR_WHITE));
    layer.parallax.x *= importer_number(importer, node, "parallaxx", 1);
    layer.parallax.y *= importer_number(importer, node, "parallaxy", 1);
    if (mode && !node_is(mode, "normal")) {
        diag_warning(importer->reader->diagnostics, mode->place,
                     "Tessera doesn't draw the blend mode '%s', so '%s' is drawn as a normal layer",
                     mode->text, layer.name);
    }
    return layer;
}

static void note_if_unknown(void *context, int32_t column, int32_t row, uint32_t cell)
{
    UnknownTile *unknown = context;
    if (unknown->cell == 0 && !map_find_tile(unknown->tilesets, cell).tileset) {
        *unknown = (UnknownTile){unknown->tilesets, cell, {column, row}};
    }
}

static void read_tile_layer(MapReader *reader, const Node *node, MapLayer *layer)
{
    Importer *importer = reader->importer;
    layer->kind = LAYER_OF_TILES;
    layer->cells = *tile_data_grid_of(reader->tiled.file, node);
    layer->is_infinite = reader->is_infinite;
    if (reader->is_infinite) {
        importer->map->box = cell_box_union(importer->map->box, layer->cells.box);
    }
    UnknownTile unknown = {.tilesets = layer->tilesets};
    if (layer->cells.greatest_tile > reader->known_tiles) {
        cell_grid_each(&layer->cells, note_if_unknown, &unknown);
    }
    if (unknown.cell != 0) {
        const char *subject = arena_format(&importer->scratch, "the editor's cell %d, %d of '%s'",
                                           unknown.at.column, unknown.at.row, layer->name);
        tiled_report_unknown_tile(&reader->tiled, layer->tilesets, unknown.cell, subject,
                                  node->place);
    }
}

static void read_image_layer(MapReader *reader, const Node *node, MapLayer *layer)
{
    Importer *importer = reader->importer;
    Lattice *lattice = &layer->lattice;
    layer->kind = LAYER_OF_IMAGE;
    layer->picture.image = tiled_read_image(&reader->tiled, node);
    layer->picture_scale = (Point){1, 1};
    layer->repeats_x = importer_flag(importer, node, "repeatx", false);
    layer->repeats_y = importer_flag(importer, node, "repeaty", false);
    /* An image starts at the editor's origin, where an isometric map has no cell. */
    lattice->origin.x += importer->origin.x - importer->map->lattice.origin.x;
    if (!importer_get(node, "offsetx")) {
        lattice->origin.x += importer_number(importer, node, "x", 0);
        lattice->origin.y += importer_number(importer, node, "y", 0);
    }
}

static void read_object_layer(MapReader *reader, const Node *node, MapLayer *layer)
{
    static const char *const orders[] = {"topdown", "index", NULL};
    Importer *importer = reader->importer;
    Map *map = importer->map;
    layer->kind = LAYER_OF_OBJECTS;
    layer->sorts_objects = importer_choice(importer, node, "draworder", orders) == 0;
    NodeSpan objects = importer_list(importer, node, "objects");
    for (uint32_t i = 0; i < objects.count; i++) {
        MapObject object = tiled_read_object(&reader->tiled, &objects.items[i], &layer->lattice);
        object.id = read_id(reader, &objects.items[i], "", map->objects.count);
        object.layer = layer;
        ARENA_PUSH(importer->arena, map->objects, object);
    }
}

static void read_layers(MapReader *reader, const Node *holder, const MapLayer *group)
{
    static const char *const types[] = {"group", "tilelayer", "imagelayer", "objectgroup", NULL};
    static void (*const readers[])(MapReader *, const Node *, MapLayer *) = {
        NULL, read_tile_layer, read_image_layer, read_object_layer};
    Importer *importer = reader->importer;
    NodeSpan nodes = importer_list(importer, holder, "layers");
    for (const Node *node = nodes.items; node && node < nodes.items + nodes.count; node++) {
        uint32_t mistakes = importer->reader->mistakes;
        importer_require(importer, node, "type", "layer");
        uint32_t type = importer_choice(importer, node, "type", types);
        MapLayer layer = read_common(reader, node, group);
        if (readers[type]) {
            layer.id = read_id(reader, node, "layer", importer->map->layers.count);
            readers[type](reader, node, importer_add_layer(importer, layer));
        } else if (importer->reader->mistakes == mistakes &&
                   importer_word(importer, node, "type")) {
            read_layers(reader, node, arena_duplicate(importer->arena, &layer, 1, sizeof layer));
        }
    }
}

static void read_tilesets(MapReader *reader, const Node *root)
{
    Importer *importer = reader->importer;
    TilesetList *tilesets = reader->tiled.tilesets;
    NodeSpan entries = importer_list(importer, root, "tilesets");
    for (uint32_t i = 0; i < entries.count; i++) {
        tiled_read_tileset(&reader->tiled, &entries.items[i], tilesets);
    }
    for (uint32_t i = 0; i < tilesets->count; i++) {
        const TilesetUse *use = &tilesets->items[i];
        map_note_reach(importer->map, &importer->map->lattice, use->tileset);
        if (use->first_gid <= reader->known_tiles + 1) {
            reader->known_tiles = use->first_gid - 1 + use->tileset->sheet_count;
        }
    }
}

void tiled_read_map(Importer *importer, const MapFile *file)
{
    const Node *root = &file->root;
    Map *map = importer->map;
    MapReader reader = {.tiled = {.importer = importer,
                                  .file = file,
                                  .tilesets = ARENA_NEW(importer->arena, TilesetList, 1)},
                        .importer = importer,
                        .is_infinite = importer_flag(importer, root, "infinite", false)};
    map->lattice = read_lattice(importer, root);
    if (!reader.is_infinite) {
        map->box.right = (int32_t)importer_integer(importer, root, "width", 0, FARTHEST_CELL, 0);
        map->box.bottom = (int32_t)importer_integer(importer, root, "height", 0, FARTHEST_CELL, 0);
    }
    map->parallax_origin = importer->origin;
    map->parallax_origin.x += importer_number(importer, root, "parallaxoriginx", 0);
    map->parallax_origin.y += importer_number(importer, root, "parallaxoriginy", 0);
    tiled_add_defaults(&reader.tiled, importer_text(importer, root, "class"), &map->properties);
    tiled_add_properties(&reader.tiled, root, &map->properties);
    read_tilesets(&reader, root);
    const MapLayer top = {.lattice = map->lattice,
                          .visible = true,
                          .alpha = 1,
                          .color = COLOR_WHITE,
                          .parallax = {1, 1},
                          .tilesets = reader.tiled.tilesets};
    read_layers(&reader, root, &top);
}
