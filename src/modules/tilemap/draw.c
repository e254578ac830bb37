/* Only the cells that can show in the frame are visited, so a frame costs the same on any map. */
#include "modules/tilemap/draw.h"

#include "ecs/enabled.h"
#include "modules/tilemap_fields.h"

#include <stdlib.h>

static const double MOST_REPEATS = 1024; /* Of an image layer, along one axis. */

/* What one layer or object is drawn with. */
typedef struct Brush {
    View *view;
    LiveLayer live;
    DrawCommand style;
    Bounds seen; /* The frame, in the world before parallax. */
    int64_t milliseconds;
    const MapImage *image; /* The last that was drawn. */
    Asset *asset;
} Brush;

static Asset *find_asset(View *view, const MapImage *image)
{
    return assets_get_keyed(&view->assets, ASSET_IMAGE, image->name, image->color_key);
}

void draw_preload_map(const MapPainter *painter, const Map *map)
{
    View *view = painter->view;
    for (uint32_t i = 0; view && i < map->images.count; i++) {
        if (!find_asset(view, map->images.items[i])) {
            diag_error(view->context->diagnostics, map->images.items[i]->place, "%s",
                       assets_problem(&view->assets));
        }
    }
}

Bounds draw_area_seen(const DrawList *draw_list)
{
    Point shift = draw_list->transform.shift;
    double zoom = draw_list->transform.zoom;
    return (Bounds){{-shift.x / zoom, -shift.y / zoom},
                    {(draw_list->width - shift.x) / zoom, (draw_list->height - shift.y) / zoom}};
}

/* A layer is where the editor has it when the camera is at the map's parallax origin. */
static void aim(Brush *brush, ViewTransform camera, const Map *map, Point parallax)
{
    DrawList *draw_list = &brush->view->draw_list;
    Point eye = brush->view->camera;
    Point shift = {
        camera.shift.x + (eye.x - map->parallax_origin.x) * (1 - parallax.x) * camera.zoom,
        camera.shift.y + (eye.y - map->parallax_origin.y) * (1 - parallax.y) * camera.zoom};
    draw_list->transform = (ViewTransform){shift, camera.zoom};
    brush->seen = draw_area_seen(draw_list);
}

static bool take_image(Brush *brush, const MapImage *image)
{
    if (image != brush->image) {
        brush->image = image;
        brush->asset = image ? find_asset(brush->view, image) : NULL;
    }
    return brush->asset != NULL;
}

/* The part of the picture that is outside its image is left out. */
static void add_picture(Brush *brush, Picture picture, Placement placement, uint32_t color)
{
    SourceRect rect = picture.source_rect;
    if (!take_image(brush, picture.image)) {
        return;
    }
    int past_x = rect.x + rect.width - brush->asset->width;
    int past_y = rect.y + rect.height - brush->asset->height;
    if (past_x > 0 || past_y > 0) {
        Point cut = {fmax(past_x, 0), fmax(past_y, 0)};
        rect.width -= (int)cut.x;
        rect.height -= (int)cut.y;
        placement.at = placement_apply(&placement, (Point){-cut.x / 2, -cut.y / 2});
    }
    DrawCommand command = brush->style;
    command.kind = DRAW_IMAGE;
    command.color = color;
    command.at = placement.at;
    command.angle = placement.angle;
    command.width = rect.width * fabs(placement.scale.x);
    command.height = rect.height * fabs(placement.scale.y);
    command.flip = placement.scale.x < 0;
    command.flip_y = placement.scale.y < 0;
    command.asset = brush->asset;
    command.source_rect = rect;
    draw_list_add(&brush->view->draw_list, command);
}

static void add_cell(void *context, int32_t column, int32_t row)
{
    Brush *brush = context;
    const MapLayer *layer = brush->live.layer;
    uint32_t cell = live_layer_get(&brush->live, column, row);
    TileRef tile = cell != 0 ? map_find_tile(layer->tilesets, cell) : (TileRef){0};
    if (!tile.tileset) {
        return;
    }
    Picture picture = map_tile_picture(map_animate_tile(tile, brush->milliseconds));
    if (picture.image) {
        Point corner = lattice_corner(&layer->lattice, column, row);
        add_picture(
            brush, picture,
            map_place_tile(&layer->lattice, corner, tile.tileset, picture.source_rect, cell),
            brush->style.color);
        return;
    }
    DrawCommand box = brush->style;
    box.color = map_multiply_colors(box.color, map_tile_details(tile)->color);
    box.at = lattice_centre(&layer->lattice, column, row);
    box.width = layer->lattice.cell.x;
    box.height = layer->lattice.cell.y;
    draw_list_add(&brush->view->draw_list, box);
}

static void add_cell_if_set(void *context, int32_t column, int32_t row)
{
    if (edits_find_cell(((const Brush *)context)->live.edits, column, row)) {
        add_cell(context, column, row);
    }
}

static void add_stamp(Brush *brush, const Stamp *stamp)
{
    const MapLayer *layer = brush->live.layer;
    const Tileset *tileset = layer->stamps.tileset;
    int side = tileset->tile_width;
    Point centre = {layer->lattice.origin.x + stamp->x + side / 2.0,
                    layer->lattice.origin.y + stamp->y + side / 2.0};
    if (brush->live.edits) {
        CellIndex at = lattice_cell_at(&layer->lattice, centre);
        if (edits_find_cell(brush->live.edits, at.column, at.row)) {
            return;
        }
    }
    add_picture(brush, (Picture){tileset->sheet, {stamp->source_x, stamp->source_y, side, side}},
                (Placement){centre, {stamp->flip_x ? -1 : 1, stamp->flip_y ? -1 : 1}, 0},
                draw_color_faded(brush->style.color, stamp->alpha));
}

static void add_stamps(Brush *brush)
{
    const Stamps *stamps = &brush->live.layer->stamps;
    for (uint32_t run = 0; run < stamps->runs.count; run++) {
        if (!bounds_meet(stamps->runs.items[run], brush->seen)) {
            continue;
        }
        for (uint32_t i = run * STAMPS_A_RUN; i < (run + 1) * STAMPS_A_RUN && i < stamps->all.count;
             i++) {
            add_stamp(brush, &stamps->all.items[i]);
        }
    }
}

static void add_tiles(Brush *brush)
{
    const MapLayer *layer = brush->live.layer;
    double reach = brush->live.map->picture_reach;
    Bounds area = {{brush->seen.least.x - reach, brush->seen.least.y - reach},
                   {brush->seen.most.x + reach, brush->seen.most.y + reach}};
    CellBox box = cell_box_intersection(lattice_cells_in(&layer->lattice, area),
                                        live_layer_box(&brush->live));
    if (!layer->stamps.tileset) {
        lattice_each(&layer->lattice, box, add_cell, brush);
        return;
    }
    add_stamps(brush);
    if (brush->live.edits) {
        lattice_each(&layer->lattice, box, add_cell_if_set, brush);
    }
}

/* Which copies of an image show along one axis, counting from the one at `start`. */
static Interval copies_seen(bool repeats, double start, double size, Interval seen)
{
    if (!repeats) {
        return (Interval){0, 0};
    }
    double first = floor((seen.from - start) / size);
    return (Interval){first, fmin(floor((seen.to - start) / size), first + MOST_REPEATS)};
}

static void add_image(Brush *brush)
{
    const MapLayer *layer = brush->live.layer;
    Picture picture = layer->picture;
    if (!take_image(brush, picture.image)) {
        return;
    }
    if (picture.source_rect.width == 0 || picture.source_rect.height == 0) {
        picture.source_rect = (SourceRect){0, 0, brush->asset->width, brush->asset->height};
    }
    Point start = layer->lattice.origin;
    Point size = {picture.source_rect.width * layer->picture_scale.x,
                  picture.source_rect.height * layer->picture_scale.y};
    Interval across = copies_seen(layer->repeats_x, start.x, size.x,
                                  (Interval){brush->seen.least.x, brush->seen.most.x});
    Interval down = copies_seen(layer->repeats_y, start.y, size.y,
                                (Interval){brush->seen.least.y, brush->seen.most.y});
    for (int y = 0; y <= down.to - down.from; y++) {
        for (int x = 0; x <= across.to - across.from; x++) {
            Point centre = {start.x + (across.from + x + 0.5) * size.x,
                            start.y + (down.from + y + 0.5) * size.y};
            add_picture(brush, picture, (Placement){centre, layer->picture_scale, 0},
                        brush->style.color);
        }
    }
}

static void add_layer(const MapPainter *painter, Brush *brush, ViewTransform camera, uint32_t slot)
{
    Value fields[TILE_LAYER_FIELDS];
    field_layout_read(TILE_LAYER_LAYOUT, painter->layers, slot, fields);
    brush->live =
        edits_find_layer(painter->edits, store_entity(&brush->view->context->world->store, slot));
    brush->style =
        (DrawCommand){.color = draw_color_faded((uint32_t)fields[TILE_LAYER_COLOR].integer,
                                                fields[TILE_LAYER_ALPHA].real),
                      .layer = fields[TILE_LAYER_LAYER].integer};
    aim(brush, camera, brush->live.map,
        (Point){fields[TILE_LAYER_PARALLAX_X].real, fields[TILE_LAYER_PARALLAX_Y].real});
    if (!fields[TILE_LAYER_VISIBLE].integer || (brush->style.color & 0xff) == 0 ||
        !isfinite(brush->seen.least.x + brush->seen.least.y)) {
        return;
    }
    if (brush->live.layer->kind == LAYER_OF_IMAGE) {
        add_image(brush);
    } else {
        add_tiles(brush);
    }
}

static void add_object(const MapPainter *painter, Brush *brush, const DrawnPart *drawn,
                       double progress)
{
    const MapObject *object = drawn->part->object;
    const MapLayer *layer = object->layer;
    Picture picture = object->picture;
    if (object->tile.tileset) {
        picture = map_tile_picture(map_animate_tile(object->tile, brush->milliseconds));
    }
    DrawPose pose = interpolation_pose(&brush->view->interpolation, drawn->slot, progress);
    Point size = {pool_get(painter->objects, drawn->slot, MAP_OBJECT_WIDTH).real,
                  pool_get(painter->objects, drawn->slot, MAP_OBJECT_HEIGHT).real};
    Placement placement = {
        placement_apply(&(Placement){pose.at, size, pose.angle}, object->placement.at),
        {object->placement.scale.x * size.x / picture.source_rect.width,
         object->placement.scale.y * size.y / picture.source_rect.height},
        pose.angle};
    brush->style = (DrawCommand){
        .layer = layer->depth, .sort_y = layer->sorts_objects, .depth = pose.at.y + object->depth};
    add_picture(brush, picture, placement,
                draw_color_faded(layer->color, layer->alpha * object->alpha));
}

static bool is_drawn(const MapPainter *painter, const MapPart *part, uint32_t slot, bool as_object)
{
    const View *view = painter->view;
    const MapObject *object = part->object;
    if (!as_object || !object) {
        return !as_object && !object && part->layer;
    }
    return (object->tile.tileset || object->picture.image) && part->layer->visible &&
           !pool_has(view->sprites, slot) && pool_has(view->interpolation.positions, slot);
}

static void gather(MapPainter *painter, const Pool *pool)
{
    const ModuleContext *context = painter->view->context;
    BITSET_EACH (slot, &pool->present) {
        const MapPart *part = edits_part_of(painter->edits, slot);
        if (part && !enabled_is_hidden(&context->world->store, slot) &&
            is_drawn(painter, part, slot, pool == painter->objects) &&
            !ARRAY_PUSH(context->memory, painter->parts, (DrawnPart){part, slot})) {
            painter->view->draw_list.failed = true;
        }
    }
}

/* The editor's order, which a reload may have made other than that of the slots. */
static int compare_parts(const void *left, const void *right)
{
    const DrawnPart *a = left;
    const DrawnPart *b = right;
    if (a->part->order != b->part->order) {
        return a->part->order < b->part->order ? -1 : 1;
    }
    return (a->slot > b->slot) - (a->slot < b->slot);
}

static void sort(MapPainter *painter)
{
    DrawnPart *parts = painter->parts.items;
    for (uint32_t i = 1; i < painter->parts.count; i++) {
        if (compare_parts(&parts[i - 1], &parts[i]) > 0) {
            qsort(parts, painter->parts.count, sizeof *parts, compare_parts);
            return;
        }
    }
}

void draw_maps(void *context, double progress)
{
    MapPainter *painter = context;
    View *view = painter->view;
    const World *world = view->context->world;
    const ViewTransform camera = view->draw_list.transform;
    Brush brush = {view, .milliseconds = (int64_t)(clock_seconds(&world->clock) * 1000 + 0.5)};
    painter->parts.count = 0;
    gather(painter, painter->layers);
    gather(painter, painter->objects);
    sort(painter);
    for (uint32_t i = 0; i < painter->parts.count; i++) {
        const DrawnPart *drawn = &painter->parts.items[i];
        view->draw_list.owner = store_entity(&world->store, drawn->slot);
        if (drawn->part->object) {
            aim(&brush, camera, drawn->part->map, drawn->part->layer->parallax);
            add_object(painter, &brush, drawn, progress);
        } else {
            add_layer(painter, &brush, camera, drawn->slot);
        }
    }
    view->draw_list.owner = 0;
    view->draw_list.transform = camera;
}
