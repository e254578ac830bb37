#include "modules/tilemap/bodies.h"

#include "modules/tilemap/import/importer.h"
#include "scene/formulas/formula.h"

#include <inttypes.h>
#include <string.h>

/* What a class of objects stands for. */
typedef struct ClassUse {
    const Node *entry; /* Of `classes`, as a body. Or NULL. */
    bool reads_properties;
    uint32_t shared;   /* Otherwise the entry's index among the expansion's bodies. */
    bool names_prefab; /* It has no entry, and is the name of one. */
} ClassUse;

typedef ARRAY(Node) Nodes;

typedef struct BodyWriter {
    Reader *reader;
    Arena *arena;
    Map *map;
    const Node *classes;
    NameTable uses; /* By class. */
    NameTable object_ids;
    Nodes shared;
    ARRAY(ImportedChild) children;
} BodyWriter;

static Node text_of(BodyWriter *writer, SourceLoc place, Datum value)
{
    if (datum_is_text(value)) {
        return node_word(place, value.text);
    }
    Buffer *text = reader_message(writer->reader);
    properties_write_text(value, text);
    arena_require(writer->arena, !text->failed);
    return node_word(place, arena_string(writer->arena, buffer_string(text), text->length));
}

static Node number(BodyWriter *writer, SourceLoc place, double real)
{
    return text_of(writer, place, (Datum){.kind = DATUM_REAL, .real = real + 0.0});
}

static Node integer(BodyWriter *writer, SourceLoc place, int64_t value)
{
    return text_of(writer, place, datum_of_integer(value));
}

static void add_pair(BodyWriter *writer, Nodes *pairs, const char *key, Node value)
{
    ARENA_PUSH(writer->arena, *pairs, node_word(value.place, key));
    ARENA_PUSH(writer->arena, *pairs, value);
}

static Node map_of(SourceLoc place, Nodes pairs)
{
    return (Node){.place = place, .items = pairs.items, .count = pairs.count / 2, .kind = NODE_MAP};
}

static Node map_of_one(BodyWriter *writer, const char *key, Node value)
{
    const Node pair[] = {node_word(value.place, key), value};
    return reader_make_map(writer->reader, value.place, pair, 1);
}

/* The value as a field or a formula takes it: a link that leaves the map is nil, and a list or a
 * class leaves out what is nil. */
static Datum within_map(BodyWriter *writer, Datum value)
{
    if (value.kind == DATUM_LINK && !names_find(&writer->object_ids, value.text, value.count)) {
        return (Datum){0};
    }
    if (value.kind < DATUM_LIST) {
        return value;
    }
    size_t width = value.kind == DATUM_MAP ? 2 : 1;
    Datum *items = ARENA_NEW(writer->arena, Datum, value.count * width);
    Datum kept = {.kind = value.kind, .items = items};
    for (size_t i = 0; i < value.count; i++) {
        Datum item = within_map(writer, value.items[i * width + width - 1]);
        if (item.kind != DATUM_NIL) {
            items[kept.count * width] = value.items[i * width];
            items[kept.count++ * width + width - 1] = item;
        }
    }
    return kept;
}

static Node node_of(BodyWriter *writer, SourceLoc place, Datum value)
{
    if (value.kind < DATUM_LIST) {
        return text_of(writer, place, value);
    }
    size_t count = value.kind == DATUM_MAP ? (size_t)value.count * 2 : value.count;
    Node *items = ARENA_NEW(writer->arena, Node, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = node_of(writer, place, value.items[i]);
    }
    return (Node){.place = place,
                  .items = items,
                  .count = value.count,
                  .kind = value.kind == DATUM_MAP ? NODE_MAP : NODE_LIST};
}

static Node texts_of(BodyWriter *writer, SourceLoc place, const Properties *properties)
{
    Nodes pairs = {0};
    for (uint32_t i = 0; i < properties->count; i++) {
        const Property *property = &properties->items[i];
        if (property->value.kind != DATUM_NIL) {
            add_pair(writer, &pairs, property->name,
                     text_of(writer, property->place, property->value));
        }
    }
    return map_of(place, pairs);
}

/* Health.stats.armor becomes Health: {stats: {armor: value}}. */
static void add_nested(BodyWriter *writer, Nodes *pairs, const char *path, Node value)
{
    const char *end = path + strlen(path);
    for (const char *at = end; at-- > path;) {
        if (*at == '.') {
            value = map_of_one(writer, arena_string(writer->arena, at + 1, (size_t)(end - at - 1)),
                               value);
            end = at;
        }
    }
    add_pair(writer, pairs, arena_string(writer->arena, path, (size_t)(end - path)), value);
}

static void warn_if_near_component(BodyWriter *writer, const Property *property, size_t length)
{
    const Catalog *catalog = &writer->reader->definition->catalog;
    Suggestion suggestion = suggestion_for(arena_string(writer->arena, property->name, length));
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_COMPONENT].count; i++) {
        suggestion_offer(&suggestion, catalog->schemas[SCHEMA_COMPONENT].items[i]->name);
    }
    if (suggestion.nearest) {
        diag_warning(writer->reader->diagnostics, property->place,
                     "the property '%s' sets nothing, since there is no component '%s'%s",
                     property->name, suggestion.typed, suggestion_hint(&suggestion));
    }
}

/* Which parameters the object's prefab has isn't known yet, so `with` gets all that any has. */
static void add_settings(BodyWriter *writer, const MapObject *object, Nodes *body)
{
    const Definition *definition = writer->reader->definition;
    Nodes with = {0};
    for (uint32_t i = 0; i < object->properties.count; i++) {
        const Property *property = &object->properties.items[i];
        const char *name = property->name;
        size_t length = strcspn(name, ".");
        Datum value = within_map(writer, property->value);
        bool is_component = catalog_find(&definition->catalog, SCHEMA_COMPONENT, name, length);
        bool is_parameter = names_find(&definition->param_names, name, strlen(name)) ||
                            names_find(&definition->former_params, name, strlen(name));
        if (value.kind == DATUM_NIL) {
            continue;
        }
        if (is_component && (name[length] == '.' || value.kind == DATUM_MAP)) {
            add_nested(writer, body, name, node_of(writer, property->place, value));
        } else if (is_parameter) {
            add_pair(writer, &with, name, node_of(writer, property->place, value));
        } else if (name[length] == '.') {
            warn_if_near_component(writer, property, length);
        }
    }
    if (with.count > 0) {
        add_pair(writer, body, "with", map_of(object->place, with));
    }
}

static Node point_of(BodyWriter *writer, SourceLoc place, Point at, double angle)
{
    const Node pairs[] = {node_word(place, "x"),     number(writer, place, at.x),
                          node_word(place, "y"),     number(writer, place, at.y),
                          node_word(place, "angle"), number(writer, place, angle)};
    return reader_make_map(writer->reader, place, pairs, angle != 0 ? 3 : 2);
}

static Node fields_of_object(BodyWriter *writer, const MapObject *object)
{
    SourceLoc place = object->place;
    const Placement placement = {object->centre, {1, 1}, object->angle};
    uint32_t count = object->lists_points ? object->outline.count : 0;
    Node *points = ARENA_NEW(writer->arena, Node, count);
    for (uint32_t i = 0; i < count; i++) {
        points[i] =
            point_of(writer, place, placement_apply(&placement, object->outline.items[i]), 0);
    }
    const Node pairs[] = {
        node_word(place, "id"),         node_word(place, object->id),
        node_word(place, "class"),      node_word(place, object->class),
        node_word(place, "width"),      number(writer, place, object->size.x),
        node_word(place, "height"),     number(writer, place, object->size.y),
        node_word(place, "points"),     {place, .items = points, count, NODE_LIST},
        node_word(place, "properties"), texts_of(writer, place, &object->properties)};
    return reader_make_map(writer->reader, place, pairs, COUNT_OF(pairs) / 2);
}

static size_t item_count(const Node *node)
{
    if (node->kind == NODE_SCALAR) {
        return 0;
    }
    return node->kind == NODE_MAP ? (size_t)node->count * 2 : node->count;
}

static bool reads_properties(const Node *node)
{
    for (size_t i = 0; i < item_count(node); i++) {
        if (reads_properties(&node->items[i])) {
            return true;
        }
    }
    return formula_starts(node) && strstr(node->text, "properties");
}

/* A copy whose formulas have their places in `source`. */
static Node with_formulas_in(BodyWriter *writer, Node node, const Source *source)
{
    if (formula_starts(&node)) {
        node.place.source = source;
    } else if (node.kind != NODE_SCALAR) {
        Node *items = ARENA_NEW(writer->arena, Node, item_count(&node));
        for (size_t i = 0; i < item_count(&node); i++) {
            items[i] = with_formulas_in(writer, node.items[i], source);
        }
        node.items = items;
    }
    return node;
}

static uint32_t share(BodyWriter *writer, Node body)
{
    ARENA_PUSH(writer->arena, writer->shared, body);
    return writer->shared.count - 1;
}

static uint32_t share_with_properties(BodyWriter *writer, const Node *entry,
                                      const MapObject *object)
{
    Datum properties = within_map(writer, properties_to_datum(&object->properties, writer->arena));
    const Source *source = formula_bind_local(
        writer->reader, entry->place.source,
        (FormulaLocal){"properties", properties,
                       arena_format(writer->arena, "the object at %s:%u",
                                    object->place.source->path, object->place.line),
                       &writer->map->property_files});
    return share(writer, with_formulas_in(writer, *entry, source));
}

static ClassUse *add_use(BodyWriter *writer, const char *class)
{
    ClassUse *use = ARENA_NEW(writer->arena, ClassUse, 1);
    use->shared = NOT_FOUND;
    names_add(&writer->uses, writer->arena, class, strlen(class), use);
    return use;
}

/* An entry that is null says that the class is no prefab, whatever it looks like. */
static void read_entry(BodyWriter *writer, const Node *class)
{
    Reader *reader = writer->reader;
    const Node *entry = node_value_of(class);
    ClassUse *use = add_use(writer, class->text);
    if (node_is_null(entry)) {
        return;
    }
    /* Those of a class that no object has yet would otherwise go unchecked. */
    const Node *prefabs = entry->kind == NODE_MAP ? node_get(entry, "prefab") : entry;
    NodeSpan names = prefabs ? reader_items(reader, prefabs, "'prefab'") : (NodeSpan){0};
    for (uint32_t i = 0; i < names.count; i++) {
        reader_find_prefab(reader, &names.items[i]);
    }
    Node body = entry->kind == NODE_MAP ? *entry : map_of_one(writer, "prefab", *entry);
    use->entry = arena_duplicate(writer->arena, &body, 1, sizeof body);
    use->reads_properties = reads_properties(entry);
    use->shared = use->reads_properties ? NOT_FOUND : share(writer, body);
}

static void warn_if_near_prefab(BodyWriter *writer, const MapObject *object)
{
    const Definition *definition = writer->reader->definition;
    Suggestion suggestion = suggestion_for(object->class);
    for (uint32_t i = 0; writer->classes && i < writer->classes->count; i++) {
        suggestion_offer(&suggestion, node_key(writer->classes, i)->text);
    }
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        if (!definition->prefabs.items[i]->abstract) {
            suggestion_offer(&suggestion, definition->prefabs.items[i]->name);
        }
    }
    if (suggestion.nearest) {
        diag_warning(writer->reader->diagnostics, object->place,
                     "the class '%s' is no prefab and isn't in 'classes'%s", object->class,
                     suggestion_hint(&suggestion));
    }
}

static const ClassUse *use_of(BodyWriter *writer, const MapObject *object)
{
    const Definition *definition = writer->reader->definition;
    size_t length = strlen(object->class);
    ClassUse *use = names_find(&writer->uses, object->class, length);
    if (use) {
        return use;
    }
    use = add_use(writer, object->class);
    /* Reading a former name reports it. */
    use->names_prefab = definition_find_prefab(definition, object->class, length) ||
                        definition_find_former_prefab(definition, object->class, length);
    if (!use->names_prefab && length > 0) {
        warn_if_near_prefab(writer, object);
    }
    return use;
}

/* With _ for the two characters that paths use. */
static const char *path_step_of(BodyWriter *writer, const char *name)
{
    if (!strpbrk(name, "/#")) {
        return name;
    }
    char *copy = arena_string(writer->arena, name, strlen(name));
    for (char *at = copy; (at = strpbrk(at, "/#"));) {
        *at = '_';
    }
    return copy;
}

static void add_child(BodyWriter *writer, const char *id, const char *name, uint32_t shared,
                      Node body, MapPart part)
{
    part.order = (uint64_t)part.layer->order << 32 | writer->children.count;
    Import import = {arena_duplicate(writer->arena, &part, 1, sizeof part),
                     *name ? path_step_of(writer, name) : NULL, true};
    ARENA_PUSH(
        writer->arena, writer->children,
        (ImportedChild){node_word(body.place, path_step_of(writer, id)), shared, body, import});
}

/* A tile's shapes make scenery solid. They don't make a prefab so, which may well walk about. */
static void settle_solidity(BodyWriter *writer, MapObject *object, bool is_scenery)
{
    bool is_named = map_layer_makes_solid(object->layer, object->class, 0);
    if (is_named && object->shapes.count == 0) {
        importer_cut_outline(writer->reader, object, &object->shapes);
    }
    object->is_solid = object->shapes.count > 0 && (is_named || is_scenery) &&
                       writer->map->lattice.orientation == ORIENTATION_ORTHOGONAL;
    for (uint32_t i = 0; i < object->shapes.count; i++) {
        const Polygon *shape = &object->shapes.items[i];
        for (uint32_t j = 0; j < shape->count; j++) {
            object->radius = fmax(object->radius, hypot(shape->corners[j].x, shape->corners[j].y));
        }
    }
}

static void add_object(BodyWriter *writer, MapObject *object)
{
    SourceLoc place = object->place;
    const ClassUse *use = use_of(writer, object);
    bool is_scenery = !use->entry && !use->names_prefab;
    Nodes body = {0};
    if (use->names_prefab) {
        add_pair(writer, &body, "prefab", node_word(place, object->class));
    }
    add_pair(writer, &body, "Position", point_of(writer, place, object->centre, object->angle));
    add_pair(writer, &body, "MapObject", fields_of_object(writer, object));
    add_settings(writer, object, &body);
    settle_solidity(writer, object, is_scenery);
    if (object->is_text && is_scenery && object->alpha > 0 && object->layer->visible) {
        diag_warning(writer->reader->diagnostics, place,
                     "a text object isn't drawn; give it a class whose body has "
                     "'Text: {text: =properties.text}', in a file with 'format: 2'");
    }
    uint32_t shared =
        use->reads_properties ? share_with_properties(writer, use->entry, object) : use->shared;
    add_child(writer, object->id, object->name, shared, map_of(place, body),
              (MapPart){.map = writer->map, .layer = object->layer, .object = object});
}

static void add_layer(BodyWriter *writer, const MapLayer *layer)
{
    SourceLoc place = layer->place;
    Nodes fields = {0};
    add_pair(writer, &fields, "visible", node_word(place, layer->visible ? "true" : "false"));
    add_pair(writer, &fields, "alpha", number(writer, place, layer->alpha));
    add_pair(writer, &fields, "color",
             node_word(place, arena_format(writer->arena, "#%08" PRIx32, layer->color)));
    add_pair(writer, &fields, "layer", integer(writer, place, layer->depth));
    add_pair(writer, &fields, "parallax_x", number(writer, place, layer->parallax.x));
    add_pair(writer, &fields, "parallax_y", number(writer, place, layer->parallax.y));
    add_child(writer, layer->id, layer->name, NOT_FOUND,
              map_of_one(writer, "TileLayer", map_of(place, fields)),
              (MapPart){.map = writer->map, .layer = layer, .object = NULL});
}

static const Node *fields_of_map(BodyWriter *writer)
{
    const Map *map = writer->map;
    SourceLoc place = map->place;
    Nodes fields = {0};
    add_pair(writer, &fields, "width", integer(writer, place, map->box.right - map->box.left));
    add_pair(writer, &fields, "height", integer(writer, place, map->box.bottom - map->box.top));
    add_pair(writer, &fields, "tile_width", integer(writer, place, (int64_t)map->lattice.cell.x));
    add_pair(writer, &fields, "tile_height", integer(writer, place, (int64_t)map->lattice.cell.y));
    add_pair(writer, &fields, "world_x", number(writer, place, map->world.x));
    add_pair(writer, &fields, "world_y", number(writer, place, map->world.y));
    add_pair(writer, &fields, "properties", texts_of(writer, place, &map->properties));
    Node node = map_of(place, fields);
    return arena_duplicate(writer->arena, &node, 1, sizeof node);
}

Expansion bodies_expand_map(Reader *reader, Map *map, const Node *classes)
{
    BodyWriter writer = {reader, reader->arena, map, .classes = classes};
    for (uint32_t i = 0; classes && i < classes->count; i++) {
        read_entry(&writer, node_key(classes, i));
    }
    for (uint32_t i = 0; i < map->objects.count; i++) {
        const char *id = map->objects.items[i].id;
        names_add(&writer.object_ids, writer.arena, id, strlen(id), map);
    }
    for (uint32_t i = 0; i < map->layers.count; i++) {
        if (map->layers.items[i]->kind != LAYER_OF_OBJECTS) {
            add_layer(&writer, map->layers.items[i]);
        }
    }
    for (uint32_t i = 0; i < map->objects.count; i++) {
        add_object(&writer, &map->objects.items[i]);
    }
    return (Expansion){
        .children = writer.children.items,
        .child_count = writer.children.count,
        .bodies = {writer.shared.items, writer.shared.count},
        .component = "Tilemap",
        .fields = fields_of_map(&writer),
        .attachment = arena_duplicate(writer.arena, &(MapPart){.map = map}, 1, sizeof(MapPart))};
}
