/* Turns the components that can be seen into commands. Within a layer, shapes are under sprites and
 * sprites under text, which also keeps a device's batches long. */
#include "modules/view/view.h"
#include "modules/view_fields.h"

#include <math.h>

enum {
    LARGEST_SIDE = 8192,
};

typedef struct Collector {
    View *view;
    double progress;
    Point middle; /* Of the frame. */
    Point camera;
    double zoom;
    const String *image_name; /* Neighbours mostly have the same image. */
    Asset *image;
} Collector;

static bool is_placed(const View *view, uint32_t slot)
{
    return pool_has(view->interpolation.positions, slot);
}

static void find_camera(Collector *collector)
{
    const View *view = collector->view;
    collector->camera = collector->middle;
    collector->zoom = 1;
    BITSET_EACH (slot, &view->cameras->present) {
        if (is_placed(view, slot)) {
            collector->camera =
                interpolation_pose(&view->interpolation, slot, collector->progress).at;
            collector->zoom = pool_get(view->cameras, slot, CAMERA_ZOOM).real;
            break;
        }
    }
    if (!isfinite(collector->zoom) || collector->zoom <= 0) {
        module_report(view->context, bitset_next(&view->cameras->present, 0), view->cameras->schema,
                      CAMERA_ZOOM, "Camera.zoom must be above zero, not %g", collector->zoom);
        collector->zoom = 1;
    }
}

static ViewTransform transform_at(const Collector *collector, double parallax)
{
    Point middle = collector->middle;
    Point seen = {middle.x + (collector->camera.x - middle.x) * parallax,
                  middle.y + (collector->camera.y - middle.y) * parallax};
    return (ViewTransform){
        {middle.x - seen.x * collector->zoom, middle.y - seen.y * collector->zoom},
        collector->zoom};
}

static bool add_shape(Collector *collector, uint32_t slot, DrawPose pose)
{
    const Pool *shapes = collector->view->shapes;
    bool is_circle = pool_get(shapes, slot, SHAPE_KIND).integer == SHAPE_KIND_CIRCLE;
    double diameter = 2 * pool_get(shapes, slot, SHAPE_RADIUS).real;
    draw_list_add(
        &collector->view->draw_list,
        (DrawCommand){.kind = is_circle ? DRAW_DISC : DRAW_BOX,
                      .color = (uint32_t)pool_get(shapes, slot, SHAPE_COLOR).integer,
                      .layer = pool_get(shapes, slot, SHAPE_LAYER).integer,
                      .at = pose.at,
                      .width = is_circle ? diameter : pool_get(shapes, slot, SHAPE_WIDTH).real,
                      .height = is_circle ? diameter : pool_get(shapes, slot, SHAPE_HEIGHT).real,
                      .angle = is_circle ? 0 : pose.angle});
    return true;
}

static bool add_sprite(Collector *collector, uint32_t slot, DrawPose pose)
{
    View *view = collector->view;
    const Pool *sprites = view->sprites;
    const String *name = pool_get(sprites, slot, SPRITE_IMAGE).text;
    if (!name || !pool_get(sprites, slot, SPRITE_VISIBLE).integer) {
        return true;
    }
    if (name != collector->image_name) {
        collector->image_name = name;
        collector->image = assets_get(&view->assets, ASSET_IMAGE, name->bytes);
    }
    DrawCommand command = {.kind = DRAW_IMAGE,
                           .color = WHITE,
                           .layer = pool_get(sprites, slot, SPRITE_LAYER).integer,
                           .flip = pool_get(sprites, slot, SPRITE_FLIP).integer != 0,
                           .angle = pose.angle,
                           .asset = collector->image};
    Sheet sheet = {command.asset, pool_get(sprites, slot, SPRITE_FRAME_WIDTH).integer,
                   pool_get(sprites, slot, SPRITE_FRAME_HEIGHT).integer};
    if (!command.asset ||
        !assets_cut(&view->assets, sheet, pool_get(sprites, slot, SPRITE_FRAME).integer,
                    &command.source_rect)) {
        module_report(view->context, slot, sprites->schema,
                      command.asset ? SPRITE_FRAME : SPRITE_IMAGE, "%s",
                      assets_problem(&view->assets));
        return false;
    }
    Point offset = {pool_get(sprites, slot, SPRITE_OFFSET_X).real * (command.flip ? -1 : 1),
                    pool_get(sprites, slot, SPRITE_OFFSET_Y).real};
    command.at =
        offset.x == 0 && offset.y == 0 ? pose.at : point_turned(pose.at, offset, pose.angle);
    command.width = command.source_rect.width;
    command.height = command.source_rect.height;
    view->draw_list.transform =
        transform_at(collector, pool_get(sprites, slot, SPRITE_PARALLAX).real);
    draw_list_add(&view->draw_list, command);
    return true;
}

static bool add_text(Collector *collector, uint32_t slot, DrawPose pose)
{
    const Pool *texts = collector->view->texts;
    const String *text = pool_get(texts, slot, TEXT_TEXT).text;
    draw_list_add_text(&collector->view->draw_list,
                       (DrawCommand){.color = (uint32_t)pool_get(texts, slot, TEXT_COLOR).integer,
                                     .layer = pool_get(texts, slot, TEXT_LAYER).integer,
                                     .at = pose.at,
                                     .height = pool_get(texts, slot, TEXT_SIZE).real,
                                     .asset = collector->view->font,
                                     .text = {.across = 0.5F, .down = 0.5F}},
                       string_bytes(text), string_length(text));
    return true;
}

/* It stops at a mistake, which thousands of entities may share. */
static void add_all(Collector *collector, const Pool *pool,
                    bool (*add)(Collector *, uint32_t, DrawPose))
{
    View *view = collector->view;
    view->draw_list.transform = transform_at(collector, 1);
    BITSET_EACH (slot, &pool->present) {
        view->draw_list.owner = store_entity(&view->interpolation.world->store, slot);
        if (is_placed(view, slot) &&
            !add(collector, slot,
                 interpolation_pose(&view->interpolation, slot, collector->progress))) {
            break;
        }
    }
    view->draw_list.owner = 0;
}

/* A script may assign a size past the field's bounds. */
static int side_of(const View *view, uint32_t field)
{
    int64_t side = pool_get(view->window, RESOURCE_SLOT, field).integer;
    if (side < 1) {
        return 1;
    }
    return side > LARGEST_SIDE ? LARGEST_SIDE : (int)side;
}

static void find_font(View *view)
{
    const String *name = pool_get(view->window, RESOURCE_SLOT, WINDOW_FONT).text;
    view->font = NULL;
    if (!name) {
        return;
    }
    view->font = assets_get(&view->assets, ASSET_FONT, name->bytes);
    if (!view->font) {
        module_report(view->context, RESOURCE_SLOT, view->window->schema, WINDOW_FONT, "%s",
                      assets_problem(&view->assets));
    }
}

const char *view_title(const View *view)
{
    return string_bytes(pool_get(view->window, RESOURCE_SLOT, WINDOW_TITLE).text);
}

void view_begin_draw_list(View *view)
{
    DrawList *draw_list = &view->draw_list;
    draw_list_begin(draw_list, view->context->memory, side_of(view, WINDOW_WIDTH),
                    side_of(view, WINDOW_HEIGHT));
    draw_list->background =
        (uint32_t)pool_get(view->window, RESOURCE_SLOT, WINDOW_BACKGROUND).integer;
}

void view_begin_frame(View *view, double progress)
{
    const DrawList *draw_list = &view->draw_list;
    view_begin_draw_list(view);
    Collector collector = {view, progress,
                           .middle = {draw_list->width / 2.0, draw_list->height / 2.0}};
    find_camera(&collector);
    find_font(view);
    add_all(&collector, view->shapes, add_shape);
    add_all(&collector, view->sprites, add_sprite);
    add_all(&collector, view->texts, add_text);
}
