/* Objects, and the templates that they take what they leave out from. */
#include "modules/tilemap/import/tiled.h"

#include <string.h>

enum {
    ROUND_CORNERS = 16
};

typedef struct Template {
    const Node *object; /* NULL after a mistake. */
    TilesetList tilesets;
} Template;

typedef struct ObjectReader {
    Tiled *tiled;
    Importer *importer;
    const Node *node;
    const Template *template;
    const Lattice *lattice;
    MapObject object;
} ObjectReader;

static const Template *read_template(Tiled *tiled, const Node *name)
{
    static const Template none = {0};
    Importer *importer = tiled->importer;
    if (!name) {
        return &none;
    }
    const char *path = importer_path(importer, name);
    Template *template = names_find(&tiled->templates, path, strlen(path));
    if (template) {
        return template;
    }
    template = ARENA_NEW(&importer->scratch, Template, 1);
    names_add(&tiled->templates, &importer->scratch, path, strlen(path), template);
    const MapFile *file = importer_open(importer, path, name->place);
    if (!file) {
        return template;
    }
    const Node *tileset = importer_get(&file->root, "tileset");
    template->object = importer_get(&file->root, "object");
    if (!template->object) {
        reader_error(importer->reader, name->place, "'%s' isn't a template", name->text);
    } else if (tileset) {
        tiled_read_tileset(tiled, tileset, &template->tilesets);
    }
    return template;
}

/* The object, or its template if the object leaves the key out. */
static const Node *holder_of(const ObjectReader *reader, const char *key)
{
    return importer_get(reader->node, key) ? reader->node : reader->template->object;
}

static double read_number(const ObjectReader *reader, const char *key, double fallback)
{
    const Node *holder = node_get(reader->node, key) ? reader->node : reader->template->object;
    return importer_number(reader->importer, holder, key, fallback);
}

/* XML has an element for a kind of shape, and JSON has true. */
static const Node *find_shape(const ObjectReader *reader, const char *key)
{
    const Node *shape = importer_get(holder_of(reader, key), key);
    return shape && !node_is(shape, "false") ? shape : NULL;
}

/* An isometric map measures both of its axes in cells' heights. */
static Point project(const Lattice *lattice, Point point)
{
    if (lattice->orientation != ORIENTATION_ISOMETRIC) {
        return point;
    }
    return (Point){(point.x - point.y) * lattice->cell.x / lattice->cell.y / 2,
                   (point.x + point.y) / 2};
}

static Point read_anchor(const ObjectReader *reader)
{
    const Lattice *lattice = reader->lattice;
    Point at = {read_number(reader, "x", 0), 0};
    at.y = read_number(reader, "y", 0);
    at = project(lattice, at);
    double tip = lattice->orientation == ORIENTATION_ISOMETRIC ? lattice->cell.x / 2 : 0;
    return (Point){lattice->origin.x + tip + at.x, lattice->origin.y + at.y};
}

static void add_corner(ObjectReader *reader, double x, double y)
{
    ARENA_PUSH(reader->importer->arena, reader->object.outline, (Point){x, y});
}

static double take_coordinate(ObjectReader *reader, const Node *points, const char **at)
{
    size_t length = strcspn(*at, ", \t\r\n");
    const Node word = {points->place, .text = arena_string(&reader->importer->scratch, *at, length),
                       (uint32_t)length};
    *at += length + strspn(*at + length, ", \t\r\n");
    return importer_to_number(reader->importer, &word, "points", 0);
}

static void read_points(ObjectReader *reader, const Node *shape)
{
    Importer *importer = reader->importer;
    const Node *points = importer_word(importer, shape, "points");
    for (const char *at = points ? points->text + strspn(points->text, " ") : ""; *at;) {
        double x = take_coordinate(reader, points, &at);
        add_corner(reader, x, take_coordinate(reader, points, &at));
    }
    for (uint32_t i = 0; shape->kind == NODE_LIST && i < shape->count; i++) {
        double x = importer_number(importer, &shape->items[i], "x", 0);
        add_corner(reader, x, importer_number(importer, &shape->items[i], "y", 0));
    }
}

/* Each quarter has its own centre, so with less than half the size for `radius` it is a capsule. */
static void outline_round(ObjectReader *reader, Point size, Point radius)
{
    const int steps = ROUND_CORNERS / 4;
    for (int quarter = 0; quarter < 4; quarter++) {
        Point centre = {quarter == 0 || quarter == 3 ? size.x - radius.x : radius.x,
                        quarter < 2 ? size.y - radius.y : radius.y};
        for (int step = 0; step <= steps; step++) {
            const Placement turn = {.scale = {1, 1},
                                    .angle = 90.0 * (quarter * steps + step) / steps};
            Point way = placement_apply(&turn, (Point){1, 0});
            add_corner(reader, centre.x + way.x * radius.x, centre.y + way.y * radius.y);
        }
    }
}

/* Returns its centre, from its anchor and before it is turned. */
static Point read_shape(ObjectReader *reader)
{
    MapObject *object = &reader->object;
    const Node *polygon = find_shape(reader, "polygon");
    const Node *polyline = find_shape(reader, "polyline");
    Point size = object->size;
    Point half = {size.x / 2, size.y / 2};
    if (polygon || polyline) {
        object->lists_points = true;
        object->is_open = !polygon;
        read_points(reader, polygon ? polygon : polyline);
    } else if (find_shape(reader, "ellipse")) {
        outline_round(reader, size, half);
    } else if (find_shape(reader, "capsule")) {
        outline_round(reader, size, (Point){fmin(half.x, half.y), fmin(half.x, half.y)});
    } else if (!find_shape(reader, "point")) {
        add_corner(reader, 0, 0);
        add_corner(reader, size.x, 0);
        add_corner(reader, size.x, size.y);
        add_corner(reader, 0, size.y);
    }
    Point *corners = object->outline.items;
    if (object->outline.count == 0) {
        return (Point){0};
    }
    for (uint32_t i = 0; i < object->outline.count; i++) {
        corners[i] = project(reader->lattice, corners[i]);
    }
    Bounds bounds = bounds_of_points(corners, object->outline.count);
    Point centre = {(bounds.least.x + bounds.most.x) / 2, (bounds.least.y + bounds.most.y) / 2};
    for (uint32_t i = 0; i < object->outline.count; i++) {
        corners[i] = (Point){corners[i].x - centre.x, corners[i].y - centre.y};
    }
    if (object->lists_points) {
        object->size = (Point){bounds.most.x - bounds.least.x, bounds.most.y - bounds.least.y};
    }
    return centre;
}

static void place_tile_shapes(ObjectReader *reader, Point picture)
{
    MapObject *object = &reader->object;
    const Placement *unit = &object->placement;
    const PolygonList *shapes = &map_tile_details(object->tile)->shapes;
    const Placement placement = {
        {unit->at.x * object->size.x, unit->at.y * object->size.y},
        {unit->scale.x * object->size.x / picture.x, unit->scale.y * object->size.y / picture.y},
        0};
    for (uint32_t i = 0; i < shapes->count; i++) {
        ARENA_PUSH(reader->importer->arena, object->shapes,
                   polygon_placed(&shapes->items[i], &placement));
    }
}

/* Likewise. */
static Point read_tile(ObjectReader *reader, uint32_t cell)
{
    MapObject *object = &reader->object;
    const Tileset *tileset = object->tile.tileset;
    SourceRect rect = map_tile_picture(object->tile).source_rect;
    Point picture = {fmax(rect.width, 1), fmax(rect.height, 1)};
    if (object->size.x == 0 || object->size.y == 0) {
        object->size = picture;
    }
    Point share = {1, 1};
    if (tileset->keeps_aspect) {
        double scale = fmin(object->size.x / picture.x, object->size.y / picture.y);
        share = (Point){scale * picture.x / object->size.x, scale * picture.y / object->size.y};
    }
    object->placement = (Placement){
        {tileset->offset.x * share.x / picture.x, tileset->offset.y * share.y / picture.y},
        {cell & CELL_FLIP_X ? -share.x : share.x, cell & CELL_FLIP_Y ? -share.y : share.y},
        0};
    place_tile_shapes(reader, picture);
    importer_outline_box(reader->importer, object);
    return (Point){(0.5 - tileset->anchor.x) * object->size.x,
                   (0.5 - tileset->anchor.y) * object->size.y};
}

/* A template's id is one of the template's own tileset. */
static uint32_t read_cell(ObjectReader *reader)
{
    const Node *holder = holder_of(reader, "gid");
    uint32_t cell = (uint32_t)importer_integer(reader->importer, holder, "gid", 0, UINT32_MAX, 0);
    const TilesetList *tilesets =
        holder == reader->node ? reader->tiled->tilesets : &reader->template->tilesets;
    reader->object.tile = map_find_tile(tilesets, cell);
    if ((cell & CELL_TILE_MASK) != 0 && !reader->object.tile.tileset) {
        tiled_report_unknown_tile(reader->tiled, tilesets, cell, "this object", holder->place);
    }
    return cell;
}

static void read_class_and_properties(ObjectReader *reader)
{
    Tiled *tiled = reader->tiled;
    MapObject *object = &reader->object;
    const Tile *tile = map_tile_details(object->tile);
    const Node *text = find_shape(reader, "text");
    object->class = tiled_read_class(tiled, reader->node);
    if (!*object->class) {
        object->class = tiled_read_class(tiled, reader->template->object);
    }
    if (!*object->class) {
        object->class = tile->class;
    }
    tiled_add_defaults(tiled, object->class, &object->properties);
    properties_set_all(&object->properties, reader->importer->arena, &tile->properties);
    if (text) {
        const char *words = importer_text(reader->importer, text, "text");
        object->is_text = true;
        properties_set(&object->properties, reader->importer->arena,
                       (Property){"text", datum_of_text(words, strlen(words)), text->place});
    }
    tiled_add_properties(tiled, reader->template->object, &object->properties);
    tiled_add_properties(tiled, reader->node, &object->properties);
}

MapObject tiled_read_object(Tiled *tiled, const Node *node, const Lattice *lattice)
{
    Importer *importer = tiled->importer;
    ObjectReader reader = {.tiled = tiled,
                           .importer = importer,
                           .node = node,
                           .template =
                               read_template(tiled, importer_word(importer, node, "template")),
                           .lattice = lattice};
    MapObject *object = &reader.object;
    object->place = node->place;
    object->name = importer_text(importer, holder_of(&reader, "name"), "name");
    object->size.x = read_number(&reader, "width", 0);
    object->size.y = read_number(&reader, "height", 0);
    object->angle = read_number(&reader, "rotation", 0);
    if (importer_flag(importer, holder_of(&reader, "visible"), "visible", true)) {
        object->alpha = read_number(&reader, "opacity", 1);
    }
    uint32_t cell = read_cell(&reader);
    read_class_and_properties(&reader);
    const Placement about_anchor = {read_anchor(&reader), {1, 1}, object->angle};
    object->centre = placement_apply(&about_anchor, object->tile.tileset ? read_tile(&reader, cell)
                                                                         : read_shape(&reader));
    object->depth = about_anchor.at.y - object->centre.y;
    return *object;
}
