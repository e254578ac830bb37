/* The functions of the Lua table `tilemap`. Scripts count columns and rows from 1. */
#include "modules/tilemap/tilemap.h"

#include "base/hash.h"
#include "modules/tilemap/sweep.h"

#include <inttypes.h>
#include <string.h>

enum {
    OPTION_THROUGH,
    OPTION_DIAGONAL,
    OPTION_MAX_DISTANCE,
    MOST_CHECKED_NAMES = 256,
};

static const double FARTHEST_POINT = 1e12;

static Point point_at(const Variant *numbers)
{
    return (Point){numbers[0].number, numbers[1].number};
}

static bool return_point(ModuleCall *call, Point point)
{
    call_return(call, variant_number(point.x));
    return call_return(call, variant_number(point.y));
}

/* Of the first argument. */
static bool find_layer(ModuleCall *call, const char *function, LiveLayer *live)
{
    const Edits *edits = &((const Tilemaps *)call->instance)->edits;
    *live = edits_find_layer(edits, call->arguments[0].entity);
    if (live->layer && live->layer->kind == LAYER_OF_TILES) {
        return true;
    }
    call_fail(call, "%s takes a map's layer of tiles, as world:find(\"level/Ground\") gives, and ",
              function);
    edits->context->describe(edits->context, live->entity, call->error);
    buffer_add(call->error, live->layer ? " is an image layer" : " isn't one");
    return false;
}

/* Of the second and third arguments. False if no layer has such a cell. */
static bool find_cell(const ModuleCall *call, CellIndex *at)
{
    const int64_t farthest = 2 * (int64_t)FARTHEST_CELL;
    int64_t column = call->arguments[1].integer;
    int64_t row = call->arguments[2].integer;
    if (column < -farthest || column > farthest || row < -farthest || row > farthest) {
        return false;
    }
    *at = (CellIndex){(int32_t)column - 1, (int32_t)row - 1};
    return true;
}

static bool call_get(ModuleCall *call)
{
    LiveLayer live;
    CellIndex at;
    if (!find_layer(call, "tilemap.get", &live)) {
        return false;
    }
    bool is_inside = find_cell(call, &at) && cell_box_has(live_layer_box(&live), at.column, at.row);
    uint32_t cell = is_inside ? live_layer_get(&live, at.column, at.row) : 0;
    return call_return(call, variant_integer(cell & CELL_TILE_MASK));
}

static bool check_tile(ModuleCall *call, const char *function, const MapLayer *layer, int64_t tile)
{
    if (tile == 0 || (tile > 0 && tile <= CELL_TILE_MASK &&
                      map_find_tile(layer->tilesets, (uint32_t)tile).tileset)) {
        return true;
    }
    return call_fail(call, "%s was given the tile %" PRId64 ", which '%s' can't hold", function,
                     tile, layer->name);
}

static bool call_set(ModuleCall *call)
{
    Tilemaps *tilemaps = call->instance;
    int64_t tile = call->arguments[3].integer;
    LiveLayer live;
    CellIndex at;
    if (!find_layer(call, "tilemap.set", &live) ||
        !check_tile(call, "tilemap.set", live.layer, tile)) {
        return false;
    }
    CellBox box = live.layer->cells.box;
    if (live.layer->is_infinite) {
        box = (CellBox){-FARTHEST_CELL, -FARTHEST_CELL, FARTHEST_CELL, FARTHEST_CELL};
    }
    if (!find_cell(call, &at) || !cell_box_has(box, at.column, at.row)) {
        return call_fail(call,
                         "tilemap.set was given the cell %" PRId64 ", %" PRId64
                         ", and those of '%s' are from %d, %d to %d, %d",
                         call->arguments[1].integer, call->arguments[2].integer, live.layer->name,
                         box.left + 1, box.top + 1, box.right, box.bottom);
    }
    if (!edits_set(&tilemaps->edits, &live, at, (uint32_t)tile)) {
        return call_fail_out_of_memory(call);
    }
    solids_note_cell(&tilemaps->solids, &live, at);
    return true;
}

static bool call_cell(ModuleCall *call)
{
    LiveLayer live;
    if (!find_layer(call, "tilemap.cell", &live)) {
        return false;
    }
    CellIndex at = lattice_cell_at(&live.layer->lattice, point_at(&call->arguments[1]));
    call_return(call, variant_integer(at.column + 1));
    return call_return(call, variant_integer(at.row + 1));
}

static bool call_center(ModuleCall *call)
{
    LiveLayer live;
    CellIndex at;
    if (!find_layer(call, "tilemap.center", &live)) {
        return false;
    }
    if (!find_cell(call, &at)) {
        return call_fail(call,
                         "tilemap.center takes a column and a row within two million of zero");
    }
    return return_point(call, lattice_centre(&live.layer->lattice, at.column, at.row));
}

static Variant variant_of(ModuleCall *call, Datum value)
{
    if (datum_is_text(value)) {
        return (Variant){.kind = VARIANT_STRING, .count = value.count, .string = value.text};
    }
    if (value.kind == DATUM_BOOL) {
        return variant_bool(value.integer != 0);
    }
    if (value.kind == DATUM_INTEGER || value.kind == DATUM_REAL) {
        return value.kind == DATUM_REAL ? variant_number(value.real)
                                        : variant_integer(value.integer);
    }
    if (value.kind == DATUM_NIL) {
        return (Variant){0};
    }
    bool is_map = value.kind == DATUM_MAP;
    Variant *items = ARENA_NEW(call->arena, Variant, (size_t)value.count + 1);
    const char **keys =
        is_map ? ARENA_NEW(call->arena, const char *, (size_t)value.count + 1) : NULL;
    for (uint32_t i = 0; i < value.count; i++) {
        items[i] = variant_of(call, is_map ? *datum_value(value, i) : value.items[i]);
        if (is_map) {
            keys[i] = datum_key(value, i)->text;
        }
    }
    return (Variant){.kind = VARIANT_TABLE, .count = value.count, .items = items, .keys = keys};
}

static bool call_properties(ModuleCall *call)
{
    int64_t number = call->arguments[1].integer;
    LiveLayer live;
    if (!find_layer(call, "tilemap.properties", &live) ||
        !check_tile(call, "tilemap.properties", live.layer, number)) {
        return false;
    }
    const Tile *tile = map_tile_details(map_find_tile(live.layer->tilesets, (uint32_t)number));
    Properties all = {0};
    properties_set_all(&all, call->arena, &tile->properties);
    if (*tile->class) {
        properties_set(
            &all, call->arena,
            (Property){"class", .value = datum_of_text(tile->class, strlen(tile->class))});
    }
    return call_return(call, variant_of(call, properties_to_datum(&all, call->arena)));
}

static void offer(Suggestion *suggestion, bool *is_known, const char *name)
{
    *is_known |= strcmp(name, suggestion->typed) == 0;
    suggestion_offer(suggestion, name);
}

static void offer_names_of(const Map *map, Suggestion *suggestion, bool *is_known)
{
    const TilesetList *offered = NULL;
    for (uint32_t i = 0; i < map->objects.count; i++) {
        offer(suggestion, is_known, map->objects.items[i].class);
    }
    for (uint32_t i = 0; i < map->layers.count; i++) {
        const TilesetList *tilesets = map->layers.items[i]->tilesets;
        for (const MapLayer *layer = map->layers.items[i]; layer; layer = layer->group) {
            offer(suggestion, is_known, layer->name);
            offer(suggestion, is_known, layer->class);
        }
        for (uint32_t j = 0; tilesets && tilesets != offered && j < tilesets->count; j++) {
            const Tileset *tileset = tilesets->items[j].tileset;
            for (uint32_t id = 0; id < tileset->tiles.count; id++) {
                offer(suggestion, is_known, map_tile_details((TileRef){tileset, id})->class);
            }
        }
        offered = tilesets;
    }
}

/* One script may serve many maps, so only a name that is close to a real one is warned of. */
static void check_passable(Tilemaps *tilemaps, const char *function, const char *name)
{
    const ModuleContext *context = tilemaps->edits.context;
    uint64_t key = hash_string(0, name) | 1;
    if (idmap_get(&tilemaps->checked_names, key) ||
        tilemaps->checked_names.count >= MOST_CHECKED_NAMES ||
        !idmap_put(&tilemaps->checked_names, context->memory, key, 1)) {
        return;
    }
    Suggestion suggestion = suggestion_for(name);
    bool is_known = false;
    for (uint32_t i = 0; i < tilemaps->maps.count; i++) {
        offer_names_of(tilemaps->maps.items[i], &suggestion, &is_known);
    }
    if (!is_known && suggestion.nearest) {
        diag_warning(context->diagnostics, (SourceLoc){0},
                     "%s is to pass through '%s', which is no class or layer%s", function, name,
                     suggestion_hint(&suggestion));
    }
}

/* For a call whose arguments are `count` numbers and then its options. NULL after a mistake. */
static Solids *begin_query(ModuleCall *call, const char *function, uint32_t count,
                           Passable *passable)
{
    Tilemaps *tilemaps = call->instance;
    Solids *solids = &tilemaps->solids;
    for (uint32_t i = 0; i < count; i++) {
        if (fabs(call->arguments[i].number) > FARTHEST_POINT) {
            call_fail(call, "%s was given %g, but needs numbers between %g and %g", function,
                      call->arguments[i].number, -FARTHEST_POINT, FARTHEST_POINT);
            return NULL;
        }
    }
    if (!solids_update(solids)) {
        call_fail_out_of_memory(call);
        return NULL;
    }
    if (solids->areas.count == 0 && solids->has_other_maps) {
        call_fail(call, "%s needs an orthogonal map", function);
        return NULL;
    }
    const Variant *options = &call->arguments[count];
    const Variant *through =
        options->kind == VARIANT_TABLE ? &options->items[OPTION_THROUGH] : NULL;
    *passable = through ? (Passable){through->items, through->count} : (Passable){0};
    for (uint32_t i = 0; i < passable->count; i++) {
        check_passable(tilemaps, function, passable->names[i].string);
    }
    return solids;
}

static bool call_solid(ModuleCall *call)
{
    Passable passable;
    const Solids *solids = begin_query(call, "tilemap.solid", 2, &passable);
    if (!solids) {
        return false;
    }
    return call_return(call,
                       variant_bool(sweep_point(solids, point_at(call->arguments), passable)));
}

static bool call_raycast(ModuleCall *call)
{
    static const char *const keys[] = {"entity", "x", "y", "normal_x", "normal_y", "distance"};
    Passable passable;
    const Solids *solids = begin_query(call, "tilemap.raycast", 4, &passable);
    if (!solids) {
        return false;
    }
    Point from = point_at(&call->arguments[0]);
    Point to = point_at(&call->arguments[2]);
    SolidHit hit = sweep_line(solids, from, to, passable, (SolidFilter){0});
    if (hit.entity == 0) {
        return call_return(call, (Variant){0});
    }
    Point way = {(to.x - from.x) * hit.crossing.fraction, (to.y - from.y) * hit.crossing.fraction};
    const Variant items[] = {variant_entity(hit.entity),
                             variant_number(from.x + way.x),
                             variant_number(from.y + way.y),
                             variant_number(hit.crossing.normal.x),
                             variant_number(hit.crossing.normal.y),
                             variant_number(hypot(way.x, way.y))};
    return call_return(call, call_table(call, items, COUNT_OF(items), keys));
}

static bool call_move(ModuleCall *call)
{
    Passable passable;
    const Solids *solids = begin_query(call, "tilemap.move", 6, &passable);
    Point size = point_at(&call->arguments[2]);
    if (!solids) {
        return false;
    }
    if (size.x < 0 || size.y < 0) {
        return call_fail(call, "tilemap.move can't take a negative size");
    }
    Slide slide = sweep_box(solids, point_at(&call->arguments[0]), size,
                            point_at(&call->arguments[4]), passable);
    return_point(call, slide.at);
    return return_point(call, slide.normal);
}

static bool return_path(ModuleCall *call, const Paths *paths)
{
    static const char *const keys[] = {"x", "y"};
    size_t count = paths->found.count;
    Variant *points = ARENA_NEW(call->arena, Variant, count * 3 + 1);
    for (size_t i = 0; i < count; i++) {
        Point point = paths->found.items[count - 1 - i];
        Variant *fields = &points[count + i * 2];
        fields[0] = variant_number(point.x);
        fields[1] = variant_number(point.y);
        points[i] = (Variant){.kind = VARIANT_TABLE, .count = 2, .items = fields, .keys = keys};
    }
    return call_return(call,
                       (Variant){.kind = VARIANT_TABLE, .count = (uint32_t)count, .items = points});
}

static bool call_path(ModuleCall *call)
{
    Paths *paths = &((Tilemaps *)call->instance)->paths;
    const Variant *options = &call->arguments[4];
    PathRequest request = {point_at(&call->arguments[0]), point_at(&call->arguments[2]),
                           .max_distance = INFINITY};
    Solids *solids = begin_query(call, "tilemap.path", 4, &request.passable);
    if (!solids) {
        return false;
    }
    if (options->kind == VARIANT_TABLE) {
        const Variant *limit = &options->items[OPTION_MAX_DISTANCE];
        request.diagonal = options->items[OPTION_DIAGONAL].boolean;
        request.max_distance = limit->kind != VARIANT_NIL ? limit->number : INFINITY;
    }
    PathResult result = paths_find(paths, solids, &request);
    if (result == PATH_OUT_OF_MEMORY) {
        return call_fail_out_of_memory(call);
    }
    return result == PATH_FOUND ? return_path(call, paths) : call_return(call, (Variant){0});
}

/* clang-format off */
#define LAYER {"layer", VARIANT_ENTITY, false, NULL}
#define WHOLE(name) {name, VARIANT_INTEGER, false, NULL}
#define NUMBER(name) {name, VARIANT_NUMBER, false, NULL}
#define THROUGH {"through", VARIANT_STRINGS, true, NULL}
#define OPTIONS(list) {"options", VARIANT_TABLE, true, list}
#define ENDS NUMBER("from_x"), NUMBER("from_y"), NUMBER("to_x"), NUMBER("to_y")
/* clang-format on */

static const Parameter SOLID_OPTIONS[] = {THROUGH, {0}};
static const Parameter PATH_OPTIONS[] = {THROUGH,
                                         {"diagonal", VARIANT_BOOL, true, NULL},
                                         {"max_distance", VARIANT_NUMBER, true, NULL},
                                         {0}};

const ModuleFunction TILEMAP_FUNCTIONS[] = {
    {.name = "tilemap.get",
     .effect = EFFECT_READS,
     .parameters = {LAYER, WHOLE("column"), WHOLE("row")},
     .returns = "integer",
     .doc = "The tile in a cell, or 0 for none. Cell 1, 1 is the editor's 0, 0.",
     .call = call_get},
    {.name = "tilemap.set",
     .effect = EFFECT_WRITES,
     .parameters = {LAYER, WHOLE("column"), WHOLE("row"), WHOLE("tile")},
     .doc = "Puts a tile in a cell, or with 0 empties it.",
     .call = call_set},
    {.name = "tilemap.cell",
     .effect = EFFECT_READS,
     .parameters = {LAYER, NUMBER("x"), NUMBER("y")},
     .returns = "integer, integer",
     .doc = "The column and row of the cell at a point.",
     .call = call_cell},
    {.name = "tilemap.center",
     .effect = EFFECT_READS,
     .parameters = {LAYER, WHOLE("column"), WHOLE("row")},
     .returns = "number, number",
     .doc = "The x and y of a cell's centre.",
     .call = call_center},
    {.name = "tilemap.properties",
     .effect = EFFECT_READS,
     .parameters = {LAYER, WHOLE("tile")},
     .returns = "{class: string?, [string]: any}",
     .doc = "A new table of a tile's properties, with its class under `class`.",
     .call = call_properties},
    {.name = "tilemap.solid",
     .effect = EFFECT_READS,
     .parameters = {NUMBER("x"), NUMBER("y"), OPTIONS(SOLID_OPTIONS)},
     .returns = "boolean",
     .doc = "Whether anything solid covers the point.",
     .call = call_solid},
    {.name = "tilemap.raycast",
     .effect = EFFECT_READS,
     .parameters = {ENDS, OPTIONS(SOLID_OPTIONS)},
     .returns = "{entity: Entity, x: number, y: number, normal_x: number, normal_y: number, "
                "distance: number}?",
     .doc = "Where the line from one point to another first meets something solid, or nil.",
     .call = call_raycast},
    {.name = "tilemap.move",
     .effect = EFFECT_READS,
     .parameters = {NUMBER("x"), NUMBER("y"), NUMBER("width"), NUMBER("height"), NUMBER("dx"),
                    NUMBER("dy"), OPTIONS(SOLID_OPTIONS)},
     .returns = "number, number, number, number",
     .doc = "Slides a box along what is solid. It gives the box's new centre, then the normal of "
            "what stopped it.",
     .call = call_move},
    {.name = "tilemap.path",
     .effect = EFFECT_READS,
     .parameters = {ENDS, OPTIONS(PATH_OPTIONS)},
     .returns = "{x: number, y: number}[]?",
     .doc = "A shortest path, as the centres of the cells after the first. Or nil.",
     .call = call_path},
    {0},
};
