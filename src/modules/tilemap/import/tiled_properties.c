/* Properties, and the classes that a Tiled project declares for them. */
#include "modules/tilemap/import/tiled.h"

#include "os/path.h"
#include "types/scalar.h"
#include "yaml/json.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_FOLDERS_UP = 4,
    DEEPEST_CLASS = 8,
};

typedef struct TiledClass {
    const Node *node;
    bool is_read; /* It is set first, so a class that holds itself holds an empty one. */
    Properties defaults;
} TiledClass;

/* The path of the first project in the folder, or NULL. */
static const char *find_project_in(Importer *importer, const char *folder)
{
    Buffer *names = &importer->bytes;
    buffer_clear(names);
    int error = fs_list(importer->reader->definition->files.fs, folder, names);
    arena_require(importer->arena, !names->failed);
    for (size_t at = 0; error == 0 && at < names->length; at += strlen(names->bytes + at) + 1) {
        if (path_has_extension(names->bytes + at, ".tiled-project")) {
            const char *joint = folder[strlen(folder) - 1] == '/' ? "" : "/";
            return arena_format(&importer->scratch, "%s%s%s", folder, joint, names->bytes + at);
        }
    }
    return NULL;
}

/* It is beside the map, or in a folder above that, as far up as the scene's. */
static const char *find_project(const Tiled *tiled)
{
    Importer *importer = tiled->importer;
    const Definition *definition = importer->reader->definition;
    const char *up = ".";
    for (int i = 0; i <= MOST_FOLDERS_UP; i++) {
        const Node name = {tiled->file->root.place, .text = up, .count = (uint32_t)strlen(up)};
        const char *folder = importer_path(importer, &name);
        const char *project = find_project_in(importer, folder);
        const char *scene = arena_format(&importer->scratch, "%s/%s", folder,
                                         definition->path + path_folder_length(definition->path));
        if (project || fs_same_file(definition->files.fs, scene, definition->path)) {
            return project;
        }
        up = arena_format(&importer->scratch, "%s/..", up);
    }
    return NULL;
}

static TiledClass *find_class(Tiled *tiled, const char *name)
{
    Importer *importer = tiled->importer;
    if (*name && !tiled->has_sought_project) {
        tiled->has_sought_project = true;
        const char *path = find_project(tiled);
        const MapFile *project = path ? importer_open(importer, path, (SourceLoc){0}) : NULL;
        NodeSpan types = importer_list(importer, project ? &project->root : NULL, "propertyTypes");
        for (uint32_t i = 0; i < types.count; i++) {
            const char *own = importer_text(importer, &types.items[i], "name");
            TiledClass *class = ARENA_NEW(&importer->scratch, TiledClass, 1);
            class->node = &types.items[i];
            names_add(&tiled->classes, &importer->scratch, own, strlen(own), class);
        }
    }
    return names_find(&tiled->classes, name, strlen(name));
}

const char *tiled_read_class(Tiled *tiled, const Node *node)
{
    const char *class = importer_text(tiled->importer, node, "class");
    return *class ? class : importer_text(tiled->importer, node, "type");
}

uint32_t tiled_read_color(Tiled *tiled, const Node *node, const char *key, uint32_t fallback)
{
    const Node *word = importer_word(tiled->importer, node, key);
    if (!word) {
        return fallback;
    }
    const char *digits = word->text + (word->text[0] == '#');
    size_t length = strlen(digits);
    Value color;
    const char *text = arena_format(&tiled->importer->scratch, "#%s%.*s",
                                    digits + (length == 8 ? 2 : 0), length == 8 ? 2 : 0, digits);
    if (scalar_parse(&(Type){.kind = KIND_COLOR}, text, strlen(text), &color) != FIT_OK) {
        reader_error(tiled->importer->reader, word->place,
                     "'%s' must be a color such as #ff8800, not '%s'", key, word->text);
        return fallback;
    }
    return (uint32_t)color.integer;
}

static Datum text_datum(const char *text)
{
    return datum_of_text(text, strlen(text));
}

static Datum read_number(Importer *importer, const Node *value, TypeKind kind)
{
    Value number;
    if (value->kind != NODE_SCALAR || value->packed ||
        scalar_parse(&(Type){.kind = kind}, value->text, value->count, &number) != FIT_OK) {
        reader_error(importer->reader, value->place, "this property's value must be a %snumber",
                     kind == KIND_INT ? "whole " : "");
        return (Datum){0};
    }
    return (Datum){.kind = kind == KIND_INT ? DATUM_INTEGER : DATUM_REAL,
                   .integer = number.integer};
}

static Datum read_value(Tiled *tiled, const Node *property, uint32_t depth);

static const Node *find_member(Tiled *tiled, const TiledClass *class, const Node *name)
{
    NodeSpan members = importer_list(tiled->importer, class ? class->node : NULL, "members");
    for (uint32_t i = 0; i < members.count; i++) {
        const Node *member = members.items + i;
        if (node_is(name, importer_text(tiled->importer, member, "name"))) {
            return member;
        }
    }
    return NULL;
}

/* JSON leaves the types of a class's members to the project. */
static Datum read_member(Tiled *tiled, const Node *declared, const Node *value, uint32_t depth)
{
    if (!declared) {
        return importer_to_datum(tiled->importer, value);
    }
    Node *pairs = ARENA_NEW(&tiled->importer->scratch, Node, ((size_t)declared->count + 1) * 2);
    pairs[0] = (Node){.place = value->place, .text = "value", .count = 5};
    pairs[1] = *value;
    memcpy(pairs + 2, declared->items, (size_t)declared->count * 2 * sizeof(Node));
    return read_value(tiled, &(Node){value->place, .items = pairs, declared->count + 1, NODE_MAP},
                      depth);
}

static void add_list(Tiled *tiled, NodeSpan list, Properties *properties, uint32_t depth)
{
    Importer *importer = tiled->importer;
    for (uint32_t i = 0; i < list.count; i++) {
        const Node *node = &list.items[i];
        properties_set(properties, importer->arena,
                       (Property){importer_text(importer, node, "name"),
                                  read_value(tiled, node, depth), node->place});
    }
}

static void add_members(Tiled *tiled, const TiledClass *class, const Node *map,
                        Properties *properties, uint32_t depth)
{
    for (uint32_t i = 0; i < map->count; i++) {
        const Node *name = node_key(map, i);
        Datum value = read_member(tiled, find_member(tiled, class, name), name + 1, depth);
        properties_set(properties, tiled->importer->arena,
                       (Property){name->text, value, name->place});
    }
}

static void add_defaults(Tiled *tiled, TiledClass *class, Properties *properties, uint32_t depth)
{
    if (class && !class->is_read && depth < DEEPEST_CLASS) {
        Properties defaults = {0};
        class->is_read = true;
        add_list(tiled, importer_list(tiled->importer, class->node, "members"), &defaults,
                 depth + 1);
        class->defaults = defaults;
    }
    if (class) {
        properties_set_all(properties, tiled->importer->arena, &class->defaults);
    }
}

void tiled_add_defaults(Tiled *tiled, const char *class, Properties *properties)
{
    add_defaults(tiled, find_class(tiled, class), properties, 0);
}

static Datum read_class_value(Tiled *tiled, const Node *property, uint32_t depth)
{
    Importer *importer = tiled->importer;
    const char *name = importer_text(importer, property, "propertytype");
    TiledClass *class =
        find_class(tiled, *name ? name : importer_text(importer, property, "propertyType"));
    const Node *value = importer_get(property, "value");
    Properties members = {0};
    add_defaults(tiled, class, &members, depth);
    add_list(tiled, importer_list(importer, property, "properties"), &members, depth);
    if (value && value->kind == NODE_MAP) {
        add_members(tiled, class, value, &members, depth);
    }
    return properties_to_datum(&members, importer->arena);
}

static Datum read_list_value(Tiled *tiled, const Node *property, uint32_t depth)
{
    const Node *value = importer_get(property, "value");
    NodeSpan nodes = importer_list(tiled->importer, property,
                                   value && value->kind == NODE_LIST ? "value" : "items");
    Datum *items = ARENA_NEW(tiled->importer->arena, Datum, nodes.count);
    for (uint32_t i = 0; i < nodes.count; i++) {
        items[i] = read_value(tiled, &nodes.items[i], depth);
    }
    return (Datum){.kind = DATUM_LIST, .count = nodes.count, .items = items};
}

static Datum read_color_value(Tiled *tiled, const Node *property)
{
    uint32_t color = tiled_read_color(tiled, property, "value", COLOR_WHITE);
    return text_datum(arena_format(tiled->importer->arena, "#%08" PRIx32, color));
}

static Datum read_link(Importer *importer, const Node *property)
{
    int64_t id = importer_integer(importer, property, "value", 0, INT32_MAX, 0);
    Datum link = text_datum(arena_format(importer->arena, "%" PRId64, id));
    link.kind = DATUM_LINK;
    return id != 0 ? link : (Datum){0};
}

static Datum read_value(Tiled *tiled, const Node *property, uint32_t depth)
{
    Importer *importer = tiled->importer;
    const char *type = importer_text(importer, property, "type");
    const Node *value = importer_get(property, "value");
    if (strcmp(type, "class") == 0) {
        return read_class_value(tiled, property, depth);
    }
    if (strcmp(type, "list") == 0) {
        return read_list_value(tiled, property, depth);
    }
    if (value && (*type == '\0' || strcmp(type, "string") == 0)) {
        return importer_to_datum(importer, value);
    }
    if (!importer_word(importer, property, "value")) {
        return (Datum){0};
    }
    if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0) {
        return read_number(importer, value, *type == 'i' ? KIND_INT : KIND_FLOAT);
    }
    if (strcmp(type, "bool") == 0) {
        return (Datum){.kind = DATUM_BOOL,
                       .integer = importer_flag(importer, property, "value", false)};
    }
    if (strcmp(type, "color") == 0) {
        return read_color_value(tiled, property);
    }
    if (strcmp(type, "file") == 0) {
        return importer_file_property(importer, importer_path(importer, value));
    }
    return strcmp(type, "object") == 0 ? read_link(importer, property)
                                       : importer_to_datum(importer, value);
}

void tiled_add_properties(Tiled *tiled, const Node *node, Properties *properties)
{
    const Node *given = importer_get(node, "properties");
    if (given && given->kind == NODE_MAP) {
        add_members(tiled, NULL, given, properties, 0); /* JSON before Tiled 1.2. */
    } else {
        add_list(tiled, importer_list(tiled->importer, node, "properties"), properties, 0);
    }
}
