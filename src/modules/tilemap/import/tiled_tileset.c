/* Tilesets: one sheet, or a collection of images. */
#include "modules/tilemap/import/tiled.h"

#include <string.h>

static int read_side(Importer *importer, const Node *node, const char *key, int fallback)
{
    return (int)importer_integer(importer, node, key, 0, MAX_IMAGE_SIDE, fallback);
}

const MapImage *tiled_read_image(Tiled *tiled, const Node *node)
{
    Importer *importer = tiled->importer;
    const Node *name = importer_word(importer, node, "image");
    const Node *embedded = importer_get(node, "imagedata");
    if (!name && embedded) {
        reader_error(importer->reader, embedded->place,
                     "Tessera doesn't read an image that is embedded in a map; save it as a file");
    }
    if (!name) {
        return NULL;
    }
    MapImage stated = {.place = name->place,
                       .color_key = tiled_read_color(tiled, node, "transparentcolor", 0),
                       .width = read_side(importer, node, "imagewidth", 0),
                       .height = read_side(importer, node, "imageheight", 0)};
    return importer_image(importer, importer_path(importer, name), stated);
}

static const MapImage *read_sized_image(Tiled *tiled, const Node *node)
{
    const MapImage *image = tiled_read_image(tiled, node);
    if (image && (image->width == 0 || image->height == 0)) {
        reader_error(tiled->importer->reader, image->place,
                     "the size of '%s' isn't given, and it is no PNG; save this file again in "
                     "Tiled, which writes the size",
                     image->name);
        return NULL;
    }
    return image;
}

/* The margin is counted once: a sheet needs none at its far edges. */
static uint32_t count_along(const Tileset *tileset, int length, int tile)
{
    int count = (length - tileset->margin + tileset->spacing) / (tile + tileset->spacing);
    return count > 0 ? (uint32_t)count : 0;
}

static void read_sheet(Tiled *tiled, const Node *node, Tileset *tileset)
{
    tileset->sheet = read_sized_image(tiled, node);
    if (!tileset->sheet) {
        return;
    }
    if (tileset->tile_width == 0 || tileset->tile_height == 0) {
        reader_error(tiled->importer->reader, node->place,
                     "this tileset needs a 'tilewidth' and a 'tileheight' above zero");
        return;
    }
    tileset->columns = count_along(tileset, tileset->sheet->width, tileset->tile_width);
    tileset->sheet_count =
        tileset->columns * count_along(tileset, tileset->sheet->height, tileset->tile_height);
}

static Picture read_own_picture(Tiled *tiled, const Node *node)
{
    Importer *importer = tiled->importer;
    const MapImage *image = read_sized_image(tiled, node);
    if (!image) {
        return (Picture){0};
    }
    return (Picture){image,
                     {read_side(importer, node, "x", 0), read_side(importer, node, "y", 0),
                      read_side(importer, node, "width", image->width),
                      read_side(importer, node, "height", image->height)}};
}

static void read_shapes(Tiled *tiled, const Node *group, SourceRect picture, Tile *tile)
{
    Importer *importer = tiled->importer;
    const Lattice from_centre = {.origin = {-picture.width / 2.0, -picture.height / 2.0}};
    NodeSpan nodes = importer_list(importer, group, "objects");
    for (uint32_t i = 0; i < nodes.count; i++) {
        if (importer_get(&nodes.items[i], "gid") || importer_get(&nodes.items[i], "template")) {
            continue;
        }
        MapObject shape = tiled_read_object(tiled, &nodes.items[i], &from_centre);
        const Placement placement = {shape.centre, {1, 1}, shape.angle};
        uint32_t first = tile->shapes.count;
        importer_cut_outline(importer->reader, &shape, &tile->shapes);
        for (uint32_t j = first; j < tile->shapes.count; j++) {
            tile->shapes.items[j] = polygon_placed(&tile->shapes.items[j], &placement);
        }
    }
}

static void read_frames(Importer *importer, const Node *node, Tile *tile)
{
    NodeSpan frames = importer_list(importer, node, "animation");
    int64_t end = 0;
    for (uint32_t i = 0; i < frames.count; i++) {
        int64_t id = importer_integer(importer, &frames.items[i], "tileid", 0, CELL_TILE_MASK, 0);
        end += importer_integer(importer, &frames.items[i], "duration", 0, INT32_MAX, 0);
        ARENA_PUSH(importer->arena, tile->frames, (TileFrame){(uint32_t)id, end});
    }
}

static uint32_t read_id(Importer *importer, const Node *id)
{
    return (uint32_t)importer_to_integer(importer, id, "id", 0, MAX_TILE_IDS - 1, 0);
}

static void read_tile(Tiled *tiled, const Node *node, uint32_t id, Tileset *tileset)
{
    Importer *importer = tiled->importer;
    Tile *tile = importer_describe_tile(importer, tileset, id);
    tile->class = tiled_read_class(tiled, node);
    tile->picture = read_own_picture(tiled, node);
    tiled_add_defaults(tiled, tile->class, &tile->properties);
    tiled_add_properties(tiled, node, &tile->properties);
    read_frames(importer, node, tile);
    read_shapes(tiled, importer_get(node, "objectgroup"),
                map_tile_picture((TileRef){tileset, id}).source_rect, tile);
    tileset->has_shapes |= tile->shapes.count > 0;
}

static void check_frames(Importer *importer, const Node *node, const Tileset *tileset)
{
    NodeSpan frames = importer_list(importer, node, "animation");
    for (uint32_t i = 0; i < frames.count; i++) {
        int64_t id = importer_integer(importer, &frames.items[i], "tileid", 0, CELL_TILE_MASK, 0);
        if (!map_has_tile((TileRef){tileset, (uint32_t)id})) {
            reader_error(importer->reader, frames.items[i].place,
                         "this frame shows tile %d, which the tileset '%s' doesn't have", (int)id,
                         tileset->name);
        }
    }
}

/* JSON before Tiled 1.2 has the tiles, and apart from them their properties, under their ids. */
static void read_keyed_tiles(Tiled *tiled, const Node *node, Tileset *tileset)
{
    Importer *importer = tiled->importer;
    const Node *tiles = importer_get(node, "tiles");
    const Node *properties = importer_get(node, "tileproperties");
    for (uint32_t i = 0; tiles && tiles->kind == NODE_MAP && i < tiles->count; i++) {
        read_tile(tiled, node_value(tiles, i), read_id(importer, node_key(tiles, i)), tileset);
    }
    for (uint32_t i = 0; properties && properties->kind == NODE_MAP && i < properties->count; i++) {
        const Node *id = node_key(properties, i);
        const Node pair[] = {{id->place, .text = "properties", 10}, *node_value_of(id)};
        Tile *tile = importer_describe_tile(importer, tileset, read_id(importer, id));
        tiled_add_properties(tiled, &(Node){id->place, .items = pair, 1, NODE_MAP},
                             &tile->properties);
    }
}

static void read_tiles(Tiled *tiled, const Node *node, Tileset *tileset)
{
    Importer *importer = tiled->importer;
    const Node *given = importer_get(node, "tiles");
    read_keyed_tiles(tiled, node, tileset);
    if (given && given->kind == NODE_MAP) {
        return;
    }
    uint32_t mistakes = importer->reader->mistakes;
    NodeSpan tiles = importer_list(importer, node, "tiles");
    for (uint32_t i = 0; i < tiles.count; i++) {
        read_tile(tiled, &tiles.items[i], read_id(importer, importer_get(&tiles.items[i], "id")),
                  tileset);
    }
    bool lacks_sheet = !tileset->sheet && importer_get(node, "image");
    for (uint32_t i = 0; i < tiles.count && !lacks_sheet && importer->reader->mistakes == mistakes;
         i++) {
        check_frames(importer, &tiles.items[i], tileset);
    }
}

static Point read_anchor(Tiled *tiled, const Node *node)
{
    static const char *const words[] = {"unspecified", "topleft",     "top",   "topright",
                                        "left",        "center",      "right", "bottomleft",
                                        "bottom",      "bottomright", NULL};
    uint32_t choice = importer_choice(tiled->importer, node, "objectalignment", words);
    if (choice == 0) {
        bool is_isometric = tiled->importer->map->lattice.orientation == ORIENTATION_ISOMETRIC;
        return (Point){is_isometric ? 0.5 : 0, 1};
    }
    uint32_t column = (choice - 1) % 3;
    uint32_t row = (choice - 1) / 3;
    return (Point){column / 2.0, row / 2.0};
}

static const Tileset *read_tileset(Tiled *tiled, const Node *node)
{
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    Importer *importer = tiled->importer;
    const Node *offset = importer_get(node, "tileoffset");
    Tileset *tileset = ARENA_NEW(importer->arena, Tileset, 1);
    tileset->name = importer_text(importer, node, "name");
    tileset->tile_width = read_side(importer, node, "tilewidth", 0);
    tileset->tile_height = read_side(importer, node, "tileheight", 0);
    tileset->margin = read_side(importer, node, "margin", 0);
    tileset->spacing = read_side(importer, node, "spacing", 0);
    tileset->offset.x = importer_number(importer, offset, "x", 0);
    tileset->offset.y = importer_number(importer, offset, "y", 0);
    tileset->anchor = read_anchor(tiled, node);
    tileset->fills_cell = importer_choice(importer, node, "tilerendersize", sizes) == 1;
    tileset->keeps_aspect = importer_choice(importer, node, "fillmode", fills) == 1;
    read_sheet(tiled, node, tileset);
    read_tiles(tiled, node, tileset);
    return tileset;
}

static const Tileset *read_tileset_file(Tiled *tiled, const Node *source)
{
    Importer *importer = tiled->importer;
    const char *path = importer_path(importer, source);
    const Tileset *tileset = names_find(&tiled->tileset_files, path, strlen(path));
    const MapFile *file = tileset ? NULL : importer_open(importer, path, source->place);
    if (!file) {
        return tileset;
    }
    const Node *type = importer_get(&file->root, "type");
    if (type ? !node_is(type, "tileset") : !node_get(&file->root, "tilewidth")) {
        reader_error(importer->reader, source->place, "'%s' isn't a tileset", source->text);
        return NULL;
    }
    tileset = read_tileset(tiled, &file->root);
    names_add(&tiled->tileset_files, &importer->scratch, path, strlen(path), (Tileset *)tileset);
    return tileset;
}

static const char *unique_key(Importer *importer, const TilesetList *list, const char *name)
{
    uint32_t namesakes = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        namesakes += strcmp(list->items[i].tileset->name, name) == 0;
    }
    return namesakes > 0 ? arena_format(importer->arena, "%s#%u", name, namesakes + 1) : name;
}

void tiled_read_tileset(Tiled *tiled, const Node *entry, TilesetList *list)
{
    Importer *importer = tiled->importer;
    uint32_t mistakes = importer->reader->mistakes;
    const Node *source = importer_word(importer, entry, "source");
    int64_t first_gid = importer_integer(importer, entry, "firstgid", 1, CELL_TILE_MASK, 1);
    /* A path such as :/automap-tiles.tsx is within Tiled itself, and has no tiles to show. */
    if (source && source->text[0] == ':') {
        return;
    }
    const Tileset *tileset = source ? read_tileset_file(tiled, source) : read_tileset(tiled, entry);
    tiled->lacks_tileset |= importer->reader->mistakes != mistakes;
    if (!tileset) {
        return;
    }
    TilesetUse use = {tileset, (uint32_t)first_gid, unique_key(importer, list, tileset->name)};
    ARENA_PUSH(importer->arena, *list, use);
    uint32_t at = list->count - 1;
    for (; at > 0 && list->items[at - 1].first_gid > use.first_gid; at--) {
        list->items[at] = list->items[at - 1];
    }
    list->items[at] = use;
}

void tiled_report_unknown_tile(Tiled *tiled, const TilesetList *tilesets, uint32_t cell,
                               const char *subject, SourceLoc place)
{
    Reader *reader = tiled->importer->reader;
    uint32_t gid = cell & CELL_TILE_MASK;
    const TilesetUse *use = map_find_tileset(tilesets, gid);
    if (tiled->lacks_tileset) {
        return;
    }
    Buffer *message = reader_message(reader);
    buffer_format(message, "%s has tile %u, which no tileset has", subject, gid);
    if (use && use->tileset->sheet_count > 0) {
        buffer_format(message, "; those of '%s' are %u to %u", use->tileset->name, use->first_gid,
                      use->first_gid + use->tileset->sheet_count - 1);
    } else if (use) {
        buffer_format(message, "; in '%s' it would have the id %u", use->tileset->name,
                      gid - use->first_gid);
    }
    reader_report(reader, place);
}
