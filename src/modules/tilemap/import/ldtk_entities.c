/* Entities and their fields. */
#include "modules/tilemap/import/ldtk.h"

#include <string.h>

static Datum text_datum(const Importer *importer, const char *text)
{
    return datum_of_text(arena_string(importer->arena, text, strlen(text)), strlen(text));
}

static Datum read_point(Importer *importer, const Node *value, const Lattice *lattice)
{
    int64_t column = importer_integer(importer, value, "cx", -FARTHEST_CELL, FARTHEST_CELL, 0);
    int64_t row = importer_integer(importer, value, "cy", -FARTHEST_CELL, FARTHEST_CELL, 0);
    Point centre = lattice_centre(lattice, (int32_t)column, (int32_t)row);
    const Datum pairs[] = {datum_of_text("x", 1),
                           {.kind = DATUM_REAL, .real = centre.x},
                           datum_of_text("y", 1),
                           {.kind = DATUM_REAL, .real = centre.y}};
    return datum_sorted_map(arena_duplicate(importer->arena, pairs, 4, sizeof *pairs), 2);
}

/* `type` is that of the value, or of a list of such. */
static Datum read_value(Ldtk *ldtk, const char *type, const Node *value, const Lattice *lattice)
{
    Importer *importer = ldtk->importer;
    if (value->kind == NODE_LIST) {
        Datum *items = ARENA_NEW(importer->arena, Datum, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            items[i] = read_value(ldtk, type, &value->items[i], lattice);
        }
        return (Datum){.kind = DATUM_LIST, .count = value->count, .items = items};
    }
    if (value->kind == NODE_MAP && strcmp(type, "Point") == 0) {
        return read_point(importer, value, lattice);
    }
    if (value->kind == NODE_MAP && strcmp(type, "EntityRef") == 0) {
        Datum link = text_datum(importer, importer_text(importer, value, "entityIid"));
        link.kind = DATUM_LINK;
        return link;
    }
    Datum datum = importer_to_datum(importer, value);
    if (datum.kind == DATUM_INTEGER && strcmp(type, "Float") == 0) {
        return (Datum){.kind = DATUM_REAL, .real = (double)datum.integer};
    }
    if (datum.kind == DATUM_TEXT && datum.count > 0 && strcmp(type, "FilePath") == 0) {
        return importer_file_property(importer, ldtk_path(ldtk, value));
    }
    return datum;
}

Properties ldtk_read_fields(Ldtk *ldtk, const Node *node, const Lattice *lattice)
{
    static const char array[] = "Array<";
    Importer *importer = ldtk->importer;
    Properties properties = {0};
    NodeSpan fields = importer_list(importer, node, "fieldInstances");
    for (uint32_t i = 0; i < fields.count; i++) {
        const Node *field = &fields.items[i];
        const Node *value = importer_get(field, "__value");
        const char *type = importer_text(importer, field, "__type");
        if (strncmp(type, array, strlen(array)) == 0) {
            type += strlen(array);
            type = arena_string(&importer->scratch, type, strcspn(type, ">"));
        }
        Property property = {
            text_datum(importer, importer_text(importer, field, "__identifier")).text,
            .place = value ? value->place : field->place};
        if (value) {
            property.value = read_value(ldtk, type, value, lattice);
        }
        properties_set(&properties, importer->arena, property);
    }
    return properties;
}

/* Cuts one axis of a picture down to what fits, keeping the part about the pivot. */
static void crop(int *start, int *length, double fitting, double pivot)
{
    int kept = (int)fmin(*length, fmax(round(fitting), 1));
    *start += (int)((*length - kept) * fmin(fmax(pivot, 0), 1));
    *length = kept;
}

static void fit_picture(const char *mode, Point pivot, MapObject *object)
{
    SourceRect *rect = &object->picture.source_rect;
    Point size = object->size;
    Point scale = {size.x / rect->width, size.y / rect->height};
    if (strcmp(mode, "FitInside") == 0) {
        scale.x = scale.y = fmin(scale.x, scale.y);
    } else if (strcmp(mode, "Cover") == 0) {
        scale.x = scale.y = fmax(scale.x, scale.y);
    } else if (strcmp(mode, "FullSizeCropped") == 0 || strcmp(mode, "FullSizeUncropped") == 0) {
        scale = (Point){1, 1};
    }
    if (strcmp(mode, "FullSizeUncropped") != 0) {
        crop(&rect->x, &rect->width, size.x / scale.x, pivot.x);
        crop(&rect->y, &rect->height, size.y / scale.y, pivot.y);
    }
    Point share = {rect->width * scale.x / size.x, rect->height * scale.y / size.y};
    object->placement =
        (Placement){{(pivot.x - 0.5) * (1 - share.x), (pivot.y - 0.5) * (1 - share.y)}, share, 0};
}

static void read_picture(Ldtk *ldtk, const Node *node, Point pivot, MapObject *object)
{
    Importer *importer = ldtk->importer;
    const Node *tile = importer_get(node, "__tile");
    const Tileset *tileset = ldtk_find_tileset(ldtk, tile, "tilesetUid");
    if (!tileset || !tileset->sheet || object->size.x <= 0 || object->size.y <= 0) {
        return;
    }
    SourceRect *rect = &object->picture.source_rect;
    object->picture.image = tileset->sheet;
    rect->x = (int)importer_integer(importer, tile, "x", 0, MAX_IMAGE_SIDE, 0);
    rect->y = (int)importer_integer(importer, tile, "y", 0, MAX_IMAGE_SIDE, 0);
    rect->width = (int)importer_integer(importer, tile, "w", 1, MAX_IMAGE_SIDE, 1);
    rect->height = (int)importer_integer(importer, tile, "h", 1, MAX_IMAGE_SIDE, 1);
    const Node *definition = ldtk_find_definition(ldtk, "entities", node, "defUid");
    const Node *mode = importer_word(importer, definition, "tileRenderMode");
    object->alpha = importer_number(importer, definition, "tileOpacity", 1);
    bool is_resized = object->size.x != rect->width || object->size.y != rect->height;
    if (mode && is_resized && (node_is(mode, "Repeat") || node_is(mode, "NineSlice"))) {
        diag_warning(importer->reader->diagnostics, mode->place,
                     "Tessera doesn't draw an entity's tile as '%s', so that of %s is stretched",
                     mode->text, object->class);
    }
    fit_picture(mode ? mode->text : "", pivot, object);
}

void ldtk_read_entities(Ldtk *ldtk, const Node *node, const MapLayer *layer)
{
    Importer *importer = ldtk->importer;
    Map *map = importer->map;
    NodeSpan entities = importer_list(importer, node, "entityInstances");
    for (uint32_t i = 0; i < entities.count; i++) {
        const Node *entity = &entities.items[i];
        MapObject object = {.place = entity->place, .layer = layer, .alpha = 1};
        object.id = text_datum(importer, importer_text(importer, entity, "iid")).text;
        if (!*object.id) {
            object.id = arena_format(importer->arena, "0.%u", map->objects.count + 1);
        }
        object.class = text_datum(importer, importer_text(importer, entity, "__identifier")).text;
        object.name = object.class;
        object.size.x = importer_number(importer, entity, "width", 0);
        object.size.y = importer_number(importer, entity, "height", 0);
        Point pivot = {ldtk_read_item(ldtk, entity, "__pivot", 0),
                       ldtk_read_item(ldtk, entity, "__pivot", 1)};
        object.centre = layer->lattice.origin;
        object.centre.x += ldtk_read_item(ldtk, entity, "px", 0) + (0.5 - pivot.x) * object.size.x;
        object.centre.y += ldtk_read_item(ldtk, entity, "px", 1) + (0.5 - pivot.y) * object.size.y;
        object.properties = ldtk_read_fields(ldtk, entity, &layer->lattice);
        importer_outline_box(importer, &object);
        read_picture(ldtk, entity, pivot, &object);
        ARENA_PUSH(importer->arena, map->objects, object);
    }
}
