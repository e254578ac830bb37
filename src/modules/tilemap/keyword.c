/* Reads the keyword's settings and the map that they name, and applies `solid` and `layers`. */
#include "modules/tilemap/keyword.h"

#include "modules/physics/physics.h"
#include "modules/tilemap/bodies.h"
#include "modules/tilemap/import/importer.h"
#include "modules/transform/keywords.h"
#include "scene/formulas/formula.h"
#include "scene/read/value.h"
#include "types/scalar.h"

#include <string.h>

enum {
    KEY_FILE,
    KEY_LEVEL,
    KEY_CLASSES,
    KEY_SOLID,
    KEY_LAYERS,
    KEY_COUNT,
};

static bool read_keys(Reader *reader, const Node *value, const Node **given)
{
    static const char *const keys[KEY_COUNT] = {"file", "level", "classes", "solid", "layers"};
    bool known = true;
    given[KEY_FILE] = value->kind == NODE_MAP ? NULL : value;
    for (uint32_t i = 0; value->kind == NODE_MAP && i < value->count; i++) {
        uint32_t key = reader_key_among(reader, value, i, "tilemap key", keys, KEY_COUNT);
        known &= key != NOT_FOUND;
        if (key != NOT_FOUND && !node_is_null(node_value(value, i))) {
            given[key] = node_value(value, i);
        }
    }
    if (known && !given[KEY_FILE]) {
        reader_error(reader, value->place, "'tilemap' needs a 'file', the path of a map");
    }
    return given[KEY_FILE] != NULL;
}

/* The node, or its formula's result in its place. NULL after a mistake. */
static const Node *read_text(Reader *reader, const Node *node, const char *what)
{
    if (!reader_expect_word(reader, node, what)) {
        return NULL;
    }
    if (!formula_starts(node)) {
        return node;
    }
    const Site outer = reader->site;
    Datum result;
    reader->site = (Site){.what = what};
    bool has_result = formula_evaluate(reader, node, &result);
    reader->site = outer;
    if (!has_result) {
        return NULL;
    }
    if (!datum_is_text(result) || result.count == 0 || strlen(result.text) != result.count) {
        buffer_format(reader_message(reader), "%s takes a name, and this formula gives ", what);
        datum_describe(result, &reader->message);
        reader_report(reader, node->place);
        return NULL;
    }
    Node text = reader_make_scalar(reader, node->place, "%s", result.text);
    return arena_duplicate(reader->arena, &text, 1, sizeof text);
}

static bool check_layer_name(Reader *reader, const Map *map, const Node *name, const char *what)
{
    if (!reader_expect_word(reader, name, what)) {
        return false;
    }
    Suggestion suggestion = suggestion_for(name->text);
    for (uint32_t i = 0; i < map->layers.count; i++) {
        for (const MapLayer *layer = map->layers.items[i]; layer; layer = layer->group) {
            if (node_is(name, layer->name)) {
                return true;
            }
            suggestion_offer(&suggestion, layer->name);
        }
    }
    reader_error(reader, name->place, "'%s' has no layer '%s'%s", map->place.source->path,
                 name->text, suggestion_hint(&suggestion));
    return false;
}

/* Whether a tile of the layer's can be of that kind. It offers their classes. */
static bool has_kind(const MapLayer *layer, SolidKind kind, Suggestion *suggestion)
{
    bool found = kind.tile != 0 && map_find_tile(layer->tilesets, kind.tile).tileset;
    for (uint32_t i = 0; i < layer->tilesets->count; i++) {
        const Tileset *tileset = layer->tilesets->items[i].tileset;
        for (uint32_t id = 0; id < tileset->tiles.count; id++) {
            const char *class = map_tile_details((TileRef){tileset, id})->class;
            found |= strcmp(class, kind.class) == 0;
            suggestion_offer(suggestion, class);
        }
    }
    return found;
}

static void add_solid_kind(Reader *reader, Map *map, const Node *layer_name, const Node *name)
{
    Value number = {0};
    scalar_parse(&(Type){.kind = KIND_INT}, name->text, name->count, &number);
    bool is_tile = number.integer > 0 && number.integer <= CELL_TILE_MASK;
    SolidKind kind = {name->text, is_tile ? (uint32_t)number.integer : 0};
    Suggestion suggestion = suggestion_for(name->text);
    bool is_known = false;
    for (uint32_t i = 0; i < map->layers.count; i++) {
        MapLayer *layer = map->layers.items[i];
        if (map_layer_is_called(layer, layer_name->text)) {
            ARENA_PUSH(reader->arena, layer->solid_kinds, kind);
            /* A level needn't have an object of each class. */
            is_known |= layer->kind == LAYER_OF_OBJECTS ||
                        (layer->kind == LAYER_OF_TILES && has_kind(layer, kind, &suggestion));
        }
    }
    if (!is_known) {
        reader_error(reader, name->place, "the tiles of '%s' have no class or value '%s'%s",
                     layer_name->text, name->text, suggestion_hint(&suggestion));
    }
}

/* `kinds` is NULL for the whole layer. */
static void make_solid(Reader *reader, Map *map, const Node *name, const Node *kinds)
{
    if (!check_layer_name(reader, map, name, "an item of 'solid'")) {
        return;
    }
    bool is_whole = !kinds || node_is_null(kinds) || node_is(kinds, "true");
    for (uint32_t i = 0; is_whole && i < map->layers.count; i++) {
        map->layers.items[i]->is_solid |= map_layer_is_called(map->layers.items[i], name->text);
    }
    if (is_whole) {
        return;
    }
    NodeSpan names = reader_items(reader, kinds, name->text);
    for (uint32_t i = 0; i < names.count; i++) {
        if (reader_expect_word(reader, &names.items[i], "a class")) {
            add_solid_kind(reader, map, name, &names.items[i]);
        }
    }
}

static void read_solid(Reader *reader, Map *map, const Node *node)
{
    if (node->kind == NODE_SCALAR) {
        make_solid(reader, map, node, NULL);
    }
    for (uint32_t i = 0; node->kind == NODE_LIST && i < node->count; i++) {
        read_solid(reader, map, &node->items[i]);
    }
    for (uint32_t i = 0; node->kind == NODE_MAP && i < node->count; i++) {
        make_solid(reader, map, node_key(node, i), node_value(node, i));
    }
}

/* With no object layer, all of the map is behind what has the default `layer`. */
static void number_layers(Map *map)
{
    uint32_t middle = 0;
    while (middle < map->layers.count && map->layers.items[middle]->kind != LAYER_OF_OBJECTS) {
        middle++;
    }
    for (uint32_t i = 0; i < map->layers.count; i++) {
        map->layers.items[i]->order = i;
        map->layers.items[i]->depth = (int64_t)i - middle;
    }
}

static void read_depths(Reader *reader, Map *map, const Node *node)
{
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *name = node_key(node, i);
        Value depth;
        if (!check_layer_name(reader, map, name, "a key of 'layers'") ||
            !read_scalar(reader, &(Type){.kind = KIND_INT}, name + 1, name->text, &depth)) {
            continue;
        }
        for (uint32_t j = 0; j < map->layers.count; j++) {
            if (map_layer_is_called(map->layers.items[j], name->text)) {
                map->layers.items[j]->depth = depth.integer;
            }
        }
    }
}

static void check_orientation(Reader *reader, const Map *map, const Node *solid)
{
    if (map->lattice.orientation == ORIENTATION_ORTHOGONAL) {
        return;
    }
    if (solid) {
        reader_error(reader, solid->place, "'solid' needs an orthogonal map, and '%s' isn't one",
                     map->place.source->path);
    } else if (map->shape_reach.least.x <= map->shape_reach.most.x &&
               definition_uses(reader->definition, &PHYSICS_MODULE.extension)) {
        diag_warning(reader->diagnostics, map->place,
                     "this map isn't orthogonal, so its tiles' collision shapes do nothing");
    }
}

Expansion keyword_expand_tilemap(Reader *reader, const Node *body, const Node *value)
{
    static const Expansion invalid = {.invalid = true};
    const Node *given[KEY_COUNT] = {0};
    uint32_t mistakes = reader->mistakes;
    if (!read_keys(reader, value, given)) {
        return invalid;
    }
    const Node *file = read_text(reader, given[KEY_FILE], "a map's 'file'");
    const Node *level = given[KEY_LEVEL] ? read_text(reader, given[KEY_LEVEL], "'level'") : NULL;
    Point origin = {keywords_written_coordinate(reader, body, 0), 0};
    origin.y = keywords_written_coordinate(reader, body, 1);
    if (!(fabs(origin.x) <= IMPORT_LARGEST && fabs(origin.y) <= IMPORT_LARGEST)) {
        reader_error(reader, value->place, "a map's Position must be within a billion of zero");
        return invalid;
    }
    Map *map = file && (level || !given[KEY_LEVEL]) ? importer_read_map(reader, file, level, origin)
                                                    : NULL;
    if (!map) {
        return invalid;
    }
    number_layers(map);
    check_orientation(reader, map, given[KEY_SOLID]);
    if (given[KEY_SOLID]) {
        read_solid(reader, map, given[KEY_SOLID]);
    }
    if (given[KEY_LAYERS] && reader_expect_map(reader, given[KEY_LAYERS], "'layers'")) {
        read_depths(reader, map, given[KEY_LAYERS]);
    }
    const Node *classes = given[KEY_CLASSES];
    Expansion expansion = bodies_expand_map(
        reader, map, classes && reader_expect_map(reader, classes, "'classes'") ? classes : NULL);
    expansion.invalid = reader->mistakes != mistakes;
    return expansion;
}
