/* Opens a map's files and images, and tells which editor's it is. */
#include "modules/tilemap/import/importer.h"

#include "modules/tilemap/import/ldtk.h"
#include "modules/tilemap/import/tile_data.h"
#include "modules/tilemap/import/tiled.h"
#include "modules/tilemap/import/tmx.h"
#include "os/path.h"
#include "yaml/json.h"

#include <string.h>

enum {
    /* The text of a larger Tiled map is mostly its cells, and would take more room than they do. */
    LARGEST_KEPT_TEXT = 1 << 20,
};

/* The long lists, which are read straight from the text, later or never. */
static const char *const PACKED_KEYS[] = {
    "data",           "intGridCsv", "gridTiles", "autoLayerTiles", "entityInstances",
    "autoRuleGroups", "wangsets",   NULL};

static bool parse(Importer *importer, MapFile *file, Arena *arena)
{
    const Source *source = &file->source;
    char first = source->text[strspn(source->text, " \t\r\n")];
    if (first == '<') {
        return tmx_parse(importer, source, arena, &file->root);
    }
    if (first != '{') {
        reader_error(importer->reader, (SourceLoc){source, 0, 0}, "%s",
                     first == '\0' ? "the file is empty"
                                   : "this is neither XML nor JSON, so it isn't a file of Tiled's "
                                     "or of LDtk's");
        return false;
    }
    return json_parse_packing(source, PACKED_KEYS, arena, importer->reader->diagnostics,
                              &file->root);
}

static bool is_tiled_map(const Node *root)
{
    const Node *type = importer_get(root, "type");
    return type ? node_is(type, "map") : node_get(root, "layers") && node_get(root, "tilewidth");
}

const MapFile *importer_open(Importer *importer, const char *path, SourceLoc named_at)
{
    Reader *reader = importer->reader;
    SceneFile *held = files_read(&reader->definition->files, path, named_at, reader->diagnostics);
    if (held && held->imported) {
        return held->imported;
    }
    if (!held) {
        reader->mistakes++;
        return NULL;
    }
    uint32_t mistakes = reader->mistakes;
    Arena *arena = &held->arena;
    arena->escape = importer->arena->escape;
    MapFile *file = ARENA_NEW(arena, MapFile, 1);
    file->source = held->source;
    file->source.is_data = true;
    if (!parse(importer, file, arena)) {
        reader->mistakes++;
    } else if (is_tiled_map(&file->root)) {
        tile_data_decode_layers(importer, file, arena);
    }
    arena->escape = NULL;
    if (reader->mistakes != mistakes) {
        return NULL;
    }
    if (file->grids.count > 0 && file->source.length > LARGEST_KEPT_TEXT) {
        files_forget_text(held);
        file->source.text = NULL;
        file->source.length = 0;
    }
    held->imported = file;
    return file;
}

const char *importer_path(Importer *importer, const Node *name)
{
    char *text = arena_string(&importer->scratch, name->text, name->count);
    for (char *at = text; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    Node plain = *name;
    plain.text = text;
    return reader_path(importer->reader, &plain);
}

/* From the scene's folder. */
static const char *scene_path_of(Importer *importer, const char *path)
{
    Buffer *text = reader_message(importer->reader);
    path_relative_to(text, importer->reader->definition->path, path);
    arena_require(importer->arena, !text->failed);
    return arena_string(importer->arena, buffer_string(text), text->length);
}

Datum importer_file_property(Importer *importer, const char *path)
{
    const char *name = scene_path_of(importer, path);
    NameTable *files = &importer->map->property_files;
    if (!names_find(files, name, strlen(name))) {
        names_add(files, importer->arena, name, strlen(name), importer->map);
    }
    return datum_of_text(name, strlen(name));
}

static uint32_t big_endian(const char *bytes)
{
    const unsigned char *at = (const unsigned char *)bytes;
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* A build that can't decode images must still number a sheet's tiles as the editor does. */
static void read_png_size(const Buffer *bytes, MapImage *image)
{
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    const size_t length = sizeof start - 1;
    if (bytes->length < length + 8 || memcmp(bytes->bytes, start, length) != 0) {
        return;
    }
    uint32_t width = big_endian(bytes->bytes + length);
    uint32_t height = big_endian(bytes->bytes + length + 4);
    if (width <= MAX_IMAGE_SIDE && height <= MAX_IMAGE_SIDE) {
        image->width = (int)width;
        image->height = (int)height;
    }
}

const MapImage *importer_image(Importer *importer, const char *path, MapImage stated)
{
    FileSet *files = &importer->reader->definition->files;
    stated.name = scene_path_of(importer, path);
    const MapImage *known = names_find(&importer->images, stated.name, strlen(stated.name));
    if (known && known->color_key == stated.color_key && known->width > 0) {
        return known;
    }
    arena_require(importer->arena, files_note(files, path, DEPENDENCY_ASSET));
    buffer_clear(&importer->bytes);
    int error = fs_read(files->fs, path, MAX_FILE_BYTES, &importer->bytes);
    if (error != 0) {
        files_report_unreadable(files->fs, path, error, stated.place,
                                importer->reader->diagnostics);
        importer->reader->mistakes++;
        return NULL;
    }
    read_png_size(&importer->bytes, &stated);
    MapImage *image = arena_duplicate(importer->arena, &stated, 1, sizeof stated);
    names_add(&importer->images, &importer->scratch, image->name, strlen(image->name), image);
    ARENA_PUSH(importer->arena, importer->map->images, image);
    return image;
}

MapLayer *importer_add_layer(Importer *importer, MapLayer layer)
{
    MapLayer *kept = arena_duplicate(importer->arena, &layer, 1, sizeof layer);
    ARENA_PUSH(importer->arena, importer->map->layers, kept);
    return kept;
}

Tile *importer_describe_tile(Importer *importer, Tileset *tileset, uint32_t id)
{
    ASSERT(id < MAX_TILE_IDS);
    while (tileset->tiles.count <= id) {
        ARENA_PUSH(importer->arena, tileset->tiles, NULL);
    }
    if (!tileset->tiles.items[id]) {
        tileset->tiles.items[id] =
            arena_duplicate(importer->arena, &(Tile){.class = ""}, 1, sizeof(Tile));
    }
    return (Tile *)tileset->tiles.items[id];
}

void importer_outline_box(Importer *importer, MapObject *object)
{
    Point half = {object->size.x / 2, object->size.y / 2};
    Polygon box = polygon_of_bounds((Bounds){{-half.x, -half.y}, half});
    object->outline.items = arena_duplicate(importer->arena, box.corners, 4, sizeof(Point));
    object->outline.count = object->outline.capacity = 4;
}

void importer_cut_outline(Reader *reader, const MapObject *object, PolygonList *out)
{
    const Point *corners = object->outline.items;
    if (object->is_open) {
        polygon_list_add_line(out, reader->arena, corners, object->outline.count);
    } else if (object->outline.count > MAX_OUTLINE_CORNERS) {
        reader_error(reader, object->place, "a solid polygon can have at most %d corners, not %u",
                     MAX_OUTLINE_CORNERS, object->outline.count);
    } else {
        polygon_list_add_outline(out, reader->arena, corners, object->outline.count);
    }
}

static void read_map(Importer *importer, const Node *name, const Node *level)
{
    Reader *reader = importer->reader;
    const MapFile *file = importer_open(importer, reader_path(reader, name), name->place);
    if (!file) {
        return;
    }
    const Node *root = &file->root;
    *importer->map = (Map){.place = root->place, .shape_reach = BOUNDS_EMPTY};
    if (node_get(root, "defs")) {
        ldtk_read_level(importer, root, level);
    } else if (node_get(root, "layerInstances")) {
        reader_error(reader, name->place,
                     "this is one level of an LDtk project; name the .ldtk file, and this as its "
                     "'level'");
    } else if (!is_tiled_map(root)) {
        reader_error(reader, name->place, "'%s' is neither a Tiled map nor an LDtk project",
                     name->text);
    } else if (level) {
        reader_error(reader, level->place, "'level' is for LDtk, and '%s' is a Tiled map",
                     name->text);
    } else {
        tiled_read_map(importer, file);
    }
}

static bool try_read_map(Importer *importer, const Node *file, const Node *level)
{
    importer->arena->escape = importer->scratch.escape = &importer->escape;
    if (setjmp(importer->escape)) {
        return false;
    }
    read_map(importer, file, level);
    return true;
}

Map *importer_read_map(Reader *reader, const Node *file, const Node *level, Point origin)
{
    Arena *arena = reader->arena;
    jmp_buf *outer = arena->escape;
    uint32_t mistakes = reader->mistakes;
    Importer importer = {.reader = reader,
                         .arena = arena,
                         .scratch = {.memory = arena->memory},
                         .bytes = {.memory = arena->memory},
                         .unpacked = {.memory = arena->memory},
                         .map = ARENA_NEW(arena, Map, 1),
                         .origin = origin};
    bool had_memory = try_read_map(&importer, file, level);
    arena->escape = outer;
    arena_free(&importer.scratch);
    buffer_free(&importer.bytes);
    buffer_free(&importer.unpacked);
    arena_require(arena, had_memory);
    return reader->mistakes == mistakes ? importer.map : NULL;
}
