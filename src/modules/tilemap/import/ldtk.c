/* Levels, layers and tilesets. A layer's tiles are a list, kept as stamps. Its cells are an
 * IntGrid's values, or else the id of each cell's topmost tile, plus one. */
#include "modules/tilemap/import/ldtk.h"

#include "modules/tilemap/import/tile_data.h"
#include "os/path.h"
#include "types/scalar.h"

#include <string.h>

typedef struct FoundLevel {
    const Node *node;
    Point world;
} FoundLevel;

const Node *ldtk_find_definition(Ldtk *ldtk, const char *list, const Node *node, const char *key)
{
    const Node *uid = importer_word(ldtk->importer, node, key);
    NodeSpan definitions = importer_list(ldtk->importer, ldtk->defs, list);
    for (uint32_t i = 0; uid && i < definitions.count; i++) {
        const Node *definition = definitions.items + i;
        if (node_is(uid, importer_text(ldtk->importer, definition, "uid"))) {
            return definition;
        }
    }
    return NULL;
}

const char *ldtk_path(Ldtk *ldtk, const Node *name)
{
    Node from_project = *name;
    from_project.place = ldtk->project->place;
    return importer_path(ldtk->importer, &from_project);
}

double ldtk_read_item(Ldtk *ldtk, const Node *node, const char *key, uint32_t index)
{
    NodeSpan items = importer_list(ldtk->importer, node, key);
    return index < items.count ? importer_to_number(ldtk->importer, &items.items[index], key, 0)
                               : 0;
}

/* LDtk reads Aseprite's own files. We take the PNG that is exported beside one. */
static const MapImage *read_image(Ldtk *ldtk, const Node *name, MapImage stated)
{
    Importer *importer = ldtk->importer;
    FileSet *files = &importer->reader->definition->files;
    const char *path = ldtk_path(ldtk, name);
    stated.place = name->place;
    if (!path_has_extension(path, ".aseprite") && !path_has_extension(path, ".ase")) {
        return importer_image(importer, path, stated);
    }
    const char *png =
        arena_format(&importer->scratch, "%.*s.png", (int)(strrchr(path, '.') - path), path);
    if (fs_is_file(files->fs, png)) {
        return importer_image(importer, png, stated);
    }
    arena_require(importer->arena, files_note(files, png, DEPENDENCY_ASSET));
    reader_error(importer->reader, name->place,
                 "Tessera doesn't read Aseprite's own files; export this one as '%s'", png);
    return NULL;
}

static Tile *describe_tile(Importer *importer, Tileset *tileset, const Node *id)
{
    int64_t number = importer_to_integer(importer, id, "id", 0, MAX_TILE_IDS - 1, 0);
    return importer_describe_tile(importer, tileset, (uint32_t)number);
}

/* A tile's first enum tag is its class. Each tag is a property too, and so is its custom data. */
static void read_tile_details(Importer *importer, const Node *node, Tileset *tileset)
{
    NodeSpan tags = importer_list(importer, node, "enumTags");
    for (uint32_t i = 0; i < tags.count; i++) {
        const char *tag = importer_text(importer, &tags.items[i], "enumValueId");
        NodeSpan ids = importer_list(importer, &tags.items[i], "tileIds");
        for (uint32_t j = 0; j < ids.count; j++) {
            Tile *tile = describe_tile(importer, tileset, &ids.items[j]);
            tile->class = *tile->class ? tile->class : tag;
            properties_set(&tile->properties, importer->arena,
                           (Property){tag, {.kind = DATUM_BOOL, .integer = 1}, node->place});
        }
    }
    NodeSpan data = importer_list(importer, node, "customData");
    for (uint32_t i = 0; i < data.count; i++) {
        Tile *tile = describe_tile(importer, tileset, importer_get(&data.items[i], "tileId"));
        const char *text = importer_text(importer, &data.items[i], "data");
        properties_set(&tile->properties, importer->arena,
                       (Property){"data", datum_of_text(text, strlen(text)), node->place});
    }
}

/* Unlike Tiled, LDtk counts a last column or row that the image holds only part of. */
static uint32_t count_along(const Tileset *tileset, int length)
{
    int pitch = tileset->tile_width + tileset->spacing;
    int count = (length - 2 * tileset->margin + pitch - 1) / pitch;
    return count > 0 ? (uint32_t)count : 0;
}

static const Tileset *read_tileset(Ldtk *ldtk, const Node *node)
{
    Importer *importer = ldtk->importer;
    const Node *name = importer_word(importer, node, "relPath");
    Tileset *tileset = ARENA_NEW(importer->arena, Tileset, 1);
    MapImage stated = {0};
    stated.width = (int)importer_integer(importer, node, "pxWid", 0, MAX_IMAGE_SIDE, 0);
    stated.height = (int)importer_integer(importer, node, "pxHei", 0, MAX_IMAGE_SIDE, 0);
    tileset->name = importer_text(importer, node, "identifier");
    tileset->tile_width = tileset->tile_height =
        (int)importer_integer(importer, node, "tileGridSize", 1, MAX_IMAGE_SIDE, 16);
    tileset->margin = (int)importer_integer(importer, node, "padding", 0, MAX_IMAGE_SIDE, 0);
    tileset->spacing = (int)importer_integer(importer, node, "spacing", 0, MAX_IMAGE_SIDE, 0);
    tileset->sheet = name ? read_image(ldtk, name, stated) : NULL;
    ldtk->lacks_image |= name && !tileset->sheet;
    tileset->columns = count_along(tileset, stated.width);
    tileset->sheet_count = tileset->columns * count_along(tileset, stated.height);
    read_tile_details(importer, node, tileset);
    return tileset;
}

const Tileset *ldtk_find_tileset(Ldtk *ldtk, const Node *node, const char *key)
{
    Importer *importer = ldtk->importer;
    const Node *uid = importer_word(importer, node, key);
    const Tileset *tileset = uid ? names_find(&ldtk->tilesets, uid->text, uid->count) : NULL;
    if (tileset || !uid) {
        return tileset;
    }
    const Node *definition = ldtk_find_definition(ldtk, "tilesets", node, key);
    if (!definition) {
        reader_error(importer->reader, uid->place, "the project has no tileset with the uid %s",
                     uid->text);
        return NULL;
    }
    tileset = read_tileset(ldtk, definition);
    names_add(&ldtk->tilesets, &importer->scratch, uid->text, uid->count, (Tileset *)tileset);
    return tileset;
}

/* The values of an IntGrid are the tiles of a tileset that has colors in place of pictures. */
static const Tileset *read_values(Importer *importer, const Node *definition)
{
    Tileset *tileset = ARENA_NEW(importer->arena, Tileset, 1);
    tileset->name = "";
    NodeSpan values = importer_list(importer, definition, "intGridValues");
    for (uint32_t i = 0; i < values.count; i++) {
        const Node *node = &values.items[i];
        int64_t value = importer_integer(importer, node, "value", 1, MAX_TILE_IDS, i + 1);
        const char *color = importer_text(importer, node, "color");
        Value rgba = {.integer = COLOR_WHITE};
        Tile *tile =
            importer_describe_tile(importer, tileset, (uint32_t)(value - 1) % MAX_TILE_IDS);
        tile->class = importer_text(importer, node, "identifier");
        scalar_parse(&(Type){.kind = KIND_COLOR}, color, strlen(color), &rgba);
        tile->color = (uint32_t)rgba.integer;
    }
    return tileset;
}

static void use_tileset(Importer *importer, MapLayer *layer, const Tileset *tileset)
{
    TilesetList *list = ARENA_NEW(importer->arena, TilesetList, 1);
    if (tileset) {
        ARENA_PUSH(importer->arena, *list, (TilesetUse){tileset, 1, tileset->name});
        map_note_reach(importer->map, &layer->lattice, tileset);
    }
    layer->tilesets = list;
}

static void add_stamp(Ldtk *ldtk, const Node *node, MapLayer *layer, Point shift)
{
    Importer *importer = ldtk->importer;
    Stamps *stamps = &layer->stamps;
    int64_t flips = importer_integer(importer, node, "f", 0, 3, 0);
    Point source = {ldtk_read_item(ldtk, node, "src", 0), ldtk_read_item(ldtk, node, "src", 1)};
    if (fmin(source.x, source.y) < 0 || source.x >= stamps->tileset->sheet->width ||
        source.y >= stamps->tileset->sheet->height) {
        reader_error(importer->reader, node->place, "this tile is at %g, %g, outside '%s'",
                     source.x, source.y, stamps->tileset->sheet->name);
        return;
    }
    Point at = {ldtk_read_item(ldtk, node, "px", 0) + shift.x,
                ldtk_read_item(ldtk, node, "px", 1) + shift.y};
    Point corner = {layer->lattice.origin.x + at.x, layer->lattice.origin.y + at.y};
    double side = stamps->tileset->tile_width;
    if (stamps->all.count % STAMPS_A_RUN == 0) {
        ARENA_PUSH(importer->arena, stamps->runs, BOUNDS_EMPTY);
    }
    Bounds *run = &stamps->runs.items[stamps->runs.count - 1];
    *run = bounds_union(*run, (Bounds){corner, {corner.x + side, corner.y + side}});
    float alpha = (float)importer_number(importer, node, "a", 1);
    ARENA_PUSH(importer->arena, stamps->all,
               (Stamp){(float)at.x, (float)at.y, alpha, (uint16_t)source.x, (uint16_t)source.y,
                       (flips & 1) != 0, (flips & 2) != 0});
}

static void put_tile(Ldtk *ldtk, const Node *node, MapLayer *layer)
{
    Importer *importer = ldtk->importer;
    const Lattice *lattice = &layer->lattice;
    CellIndex at =
        lattice_cell_at(lattice, (Point){lattice->origin.x + ldtk_read_item(ldtk, node, "px", 0),
                                         lattice->origin.y + ldtk_read_item(ldtk, node, "px", 1)});
    uint32_t cell = (uint32_t)importer_integer(importer, node, "t", 0, CELL_TILE_MASK - 1, 0) + 1;
    if (!map_find_tile(layer->tilesets, cell).tileset) {
        reader_error(importer->reader, node->place, "the tileset '%s' has no tile %u",
                     layer->stamps.tileset->name, cell - 1);
    } else if (cell_box_has(layer->cells.box, at.column, at.row)) {
        cell_grid_put_row(&layer->cells, importer->arena, at.column, at.row, &cell, 1);
    }
}

static void read_tiles(Ldtk *ldtk, const Node *node, const Node *definition, MapLayer *layer,
                       bool fills_cells)
{
    static const char *const lists[] = {"autoLayerTiles", "gridTiles"};
    Importer *importer = ldtk->importer;
    const Tileset *tileset = layer->stamps.tileset;
    /* A tile that is larger or smaller than a cell shares the layer's pivot with it. */
    double spare = layer->lattice.cell.x - tileset->tile_width;
    Point shift = {spare * importer_number(importer, definition, "tilePivotX", 0), 0};
    shift.y = spare * importer_number(importer, definition, "tilePivotY", 0);
    uint32_t mistakes = importer->reader->mistakes;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        NodeSpan tiles = importer_list(importer, node, lists[i]);
        if (tiles.count > 0 && !tileset->sheet && !ldtk->lacks_image) {
            diag_warning(importer->reader->diagnostics, node->place,
                         "the tiles of '%s' aren't drawn: its tileset '%s' has no image file",
                         layer->name, tileset->name);
        }
        for (uint32_t j = 0; j < tiles.count && importer->reader->mistakes == mistakes; j++) {
            if (tileset->sheet) {
                add_stamp(ldtk, &tiles.items[j], layer, shift);
            }
            if (fills_cells) {
                put_tile(ldtk, &tiles.items[j], layer);
            }
        }
    }
}

typedef struct ValueCheck {
    Importer *importer;
    const MapLayer *layer;
    SourceLoc place;
    bool is_reported;
} ValueCheck;

static void check_value(void *context, int32_t column, int32_t row, uint32_t cell)
{
    ValueCheck *check = context;
    if (!check->is_reported &&
        (cell > CELL_TILE_MASK || !map_find_tile(check->layer->tilesets, cell).tileset)) {
        reader_error(check->importer->reader, check->place,
                     "the editor's cell %d, %d is %u, which isn't one of the values of '%s'",
                     column, row, cell, check->layer->name);
        check->is_reported = true;
    }
}

static void read_cells(Ldtk *ldtk, const Node *node, const Node *definition, MapLayer *layer)
{
    Importer *importer = ldtk->importer;
    bool is_int_grid = strcmp(importer_text(importer, node, "__type"), "IntGrid") == 0;
    const Tileset *tileset = ldtk_find_tileset(ldtk, node, "__tilesetDefUid");
    CellBox box = {0};
    box.right = (int32_t)importer_integer(importer, node, "__cWid", 0, FARTHEST_CELL, 0);
    box.bottom = (int32_t)importer_integer(importer, node, "__cHei", 0, FARTHEST_CELL, 0);
    use_tileset(importer, layer, is_int_grid ? read_values(importer, definition) : tileset);
    if (!tile_data_count(importer, &ldtk->cell_count, (uint64_t)box.right * (uint64_t)box.bottom,
                         node->place)) {
        return;
    }
    layer->cells = cell_grid_create(importer->arena, box);
    if (is_int_grid && importer_require(importer, node, "intGridCsv", "layer")) {
        const Node *data = node_get(node, "intGridCsv");
        if (tile_data_read_numbers(importer, data, box, &layer->cells, importer->arena)) {
            cell_grid_each(&layer->cells, check_value,
                           &(ValueCheck){importer, layer, data->place, false});
        }
    }
    layer->stamps.tileset = tileset;
    if (tileset) {
        read_tiles(ldtk, node, definition, layer, !is_int_grid);
    }
}

static MapLayer plain_layer(const Importer *importer, const Node *node, const char *id,
                            const char *name)
{
    return (MapLayer){.id = id,
                      .name = name,
                      .class = "",
                      .place = node->place,
                      .lattice = importer->map->lattice,
                      .visible = true,
                      .alpha = 1,
                      .color = COLOR_WHITE,
                      .parallax = {1, 1}};
}

static void read_layer(Ldtk *ldtk, const Node *node)
{
    Importer *importer = ldtk->importer;
    const Node *definition = ldtk_find_definition(ldtk, "layers", node, "layerDefUid");
    const char *name = importer_text(importer, node, "__identifier");
    const char *iid = importer_text(importer, node, "iid");
    MapLayer *layer =
        importer_add_layer(importer, plain_layer(importer, node, *iid ? iid : name, name));
    double side = (double)importer_integer(importer, node, "__gridSize", 1, MAX_IMAGE_SIDE, 16);
    layer->lattice.cell = (Point){side, side};
    layer->lattice.origin.x += importer_number(importer, node, "__pxTotalOffsetX", 0);
    layer->lattice.origin.y += importer_number(importer, node, "__pxTotalOffsetY", 0);
    layer->visible = importer_flag(importer, node, "visible", true);
    layer->alpha = fmin(fmax(importer_number(importer, node, "__opacity", 1), 0), 1);
    layer->parallax.x = 1 - importer_number(importer, definition, "parallaxFactorX", 0);
    layer->parallax.y = 1 - importer_number(importer, definition, "parallaxFactorY", 0);
    if (layer->parallax.x != 1 && importer_flag(importer, definition, "parallaxScaling", false)) {
        diag_warning(importer->reader->diagnostics, node_get(definition, "parallaxScaling")->place,
                     "Tessera doesn't scale a layer by its parallax, so '%s' is drawn at full size",
                     name);
    }
    if (strcmp(importer_text(importer, node, "__type"), "Entities") == 0) {
        layer->kind = LAYER_OF_OBJECTS;
        ldtk_read_entities(ldtk, node, layer);
    } else {
        read_cells(ldtk, node, definition, layer);
    }
}

static void read_background(Ldtk *ldtk, const Node *level)
{
    Importer *importer = ldtk->importer;
    const Node *name = importer_word(importer, level, "bgRelPath");
    const Node *position = importer_get(level, "__bgPos");
    if (!name || !position) {
        return;
    }
    MapLayer layer = plain_layer(importer, name, "background", "");
    int crop[4];
    for (uint32_t i = 0; i < COUNT_OF(crop); i++) {
        double pixels = round(ldtk_read_item(ldtk, position, "cropRect", i));
        crop[i] = (int)fmin(fmax(pixels, 0), MAX_IMAGE_SIDE);
    }
    layer.kind = LAYER_OF_IMAGE;
    layer.picture =
        (Picture){read_image(ldtk, name, (MapImage){0}), {crop[0], crop[1], crop[2], crop[3]}};
    layer.picture_scale.x = ldtk_read_item(ldtk, position, "scale", 0);
    layer.picture_scale.y = ldtk_read_item(ldtk, position, "scale", 1);
    layer.lattice.origin.x += ldtk_read_item(ldtk, position, "topLeftPx", 0);
    layer.lattice.origin.y += ldtk_read_item(ldtk, position, "topLeftPx", 1);
    layer.repeats_x = layer.repeats_y =
        strcmp(importer_text(importer, level, "bgPos"), "Repeat") == 0;
    importer_add_layer(importer, layer);
}

/* In a linear layout a level has no place of its own: it follows those before it. */
static FoundLevel find_in_world(Importer *importer, const Node *world, const Node *name,
                                Suggestion *suggestion)
{
    const char *layout = importer_text(importer, world, "worldLayout");
    bool is_row = strcmp(layout, "LinearHorizontal") == 0;
    bool is_column = strcmp(layout, "LinearVertical") == 0;
    NodeSpan levels = importer_list(importer, world, "levels");
    Point next = {0};
    for (uint32_t i = 0; i < levels.count; i++) {
        const Node *level = &levels.items[i];
        const char *identifier = importer_text(importer, level, "identifier");
        if (!is_row && !is_column) {
            next.x = importer_number(importer, level, "worldX", 0);
            next.y = importer_number(importer, level, "worldY", 0);
        }
        if (!name || node_is(name, identifier) ||
            node_is(name, importer_text(importer, level, "iid"))) {
            return (FoundLevel){level, next};
        }
        suggestion_offer(suggestion, identifier);
        next.x += is_row ? importer_number(importer, level, "pxWid", 0) : 0;
        next.y += is_column ? importer_number(importer, level, "pxHei", 0) : 0;
    }
    return (FoundLevel){0};
}

static FoundLevel find_level(Importer *importer, const Node *project, const Node *name)
{
    Suggestion suggestion = suggestion_for(name ? name->text : "");
    NodeSpan worlds = importer_list(importer, project, "worlds");
    FoundLevel found = find_in_world(importer, project, name, &suggestion);
    for (uint32_t i = 0; !found.node && i < worlds.count; i++) {
        found = find_in_world(importer, &worlds.items[i], name, &suggestion);
    }
    if (!found.node && name) {
        reader_error(importer->reader, name->place, "'%s' has no level '%s'%s",
                     project->place.source->path, name->text, suggestion_hint(&suggestion));
    } else if (!found.node) {
        reader_error(importer->reader, project->place, "this project has no levels");
    }
    return found;
}

/* NULL after a mistake. */
static const Node *follow_to_own_file(Ldtk *ldtk, const Node *level)
{
    Importer *importer = ldtk->importer;
    const Node *name = importer_word(importer, level, "externalRelPath");
    if (name && !importer_get(level, "layerInstances")) {
        const MapFile *file = importer_open(importer, ldtk_path(ldtk, name), name->place);
        level = file ? &file->root : NULL;
    }
    return level && importer_require(importer, level, "layerInstances", "level") ? level : NULL;
}

void ldtk_read_level(Importer *importer, const Node *project, const Node *name)
{
    Ldtk ldtk = {.importer = importer, .project = project, .defs = node_get(project, "defs")};
    FoundLevel found = find_level(importer, project, name);
    const Node *level = found.node ? follow_to_own_file(&ldtk, found.node) : NULL;
    if (!level) {
        return;
    }
    Map *map = importer->map;
    int64_t side = importer_integer(importer, project, "defaultGridSize", 1, MAX_IMAGE_SIDE, 16);
    int64_t width = importer_integer(importer, level, "pxWid", 0, FARTHEST_CELL, 0);
    int64_t height = importer_integer(importer, level, "pxHei", 0, FARTHEST_CELL, 0);
    map->place = level->place;
    map->lattice = (Lattice){.origin = importer->origin, .cell = {(double)side, (double)side}};
    map->box = (CellBox){0, 0, (int32_t)((width + side - 1) / side),
                         (int32_t)((height + side - 1) / side)};
    map->world = found.world;
    map->parallax_origin =
        (Point){importer->origin.x + (double)width / 2, importer->origin.y + (double)height / 2};
    map->properties = ldtk_read_fields(&ldtk, level, &map->lattice);
    read_background(&ldtk, level);
    NodeSpan layers = importer_list(importer, level, "layerInstances");
    for (uint32_t i = layers.count; i-- > 0;) {
        read_layer(&ldtk, &layers.items[i]);
    }
}
