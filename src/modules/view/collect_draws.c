/* Turns the components that can be seen into marks. Within a layer, shapes are under sprites and
 * sprites under text, which also keeps a device's batches long. */
#include "modules/view/view.h"

#include <math.h>

enum {
    LARGEST_SIDE = 8192,
    KIND_CIRCLE = 1,
};

typedef struct Gathering {
    View *view;
    double progress;
    Point middle; /* Of the picture. */
    Point camera;
    double zoom;
    const String *image_name; /* Neighbours mostly have the same image. */
    Asset *image;
} Gathering;

static bool is_placed(const View *view, uint32_t slot)
{
    return pool_has(view->interpolation.positions, slot);
}

static void find_camera(Gathering *gathering)
{
    const View *view = gathering->view;
    gathering->camera = gathering->middle;
    gathering->zoom = 1;
    BITSET_EACH (slot, &view->cameras->present) {
        if (is_placed(view, slot)) {
            gathering->camera =
                interpolation_pose(&view->interpolation, slot, gathering->progress).at;
            gathering->zoom = pool_get(view->cameras, slot, CAMERA_ZOOM).real;
            break;
        }
    }
    if (!isfinite(gathering->zoom) || gathering->zoom <= 0) {
        module_report(view->context, bitset_next(&view->cameras->present, 0), view->cameras->schema,
                      CAMERA_ZOOM, "Camera.zoom must be above zero, not %g", gathering->zoom);
        gathering->zoom = 1;
    }
}

static ViewTransform transform_at(const Gathering *gathering, double parallax)
{
    Point middle = gathering->middle;
    Point seen = {middle.x + (gathering->camera.x - middle.x) * parallax,
                  middle.y + (gathering->camera.y - middle.y) * parallax};
    return (ViewTransform){
        {middle.x - seen.x * gathering->zoom, middle.y - seen.y * gathering->zoom},
        gathering->zoom};
}

static bool add_shape(Gathering *gathering, uint32_t slot, DrawPose pose)
{
    const Pool *shapes = gathering->view->shapes;
    bool is_circle = pool_get(shapes, slot, SHAPE_KIND).integer == KIND_CIRCLE;
    double diameter = 2 * pool_get(shapes, slot, SHAPE_RADIUS).real;
    draw_list_add(
        &gathering->view->draw_list,
        (DrawCommand){.kind = is_circle ? DRAW_DISC : DRAW_BOX,
                      .color = (uint32_t)pool_get(shapes, slot, SHAPE_COLOR).integer,
                      .layer = pool_get(shapes, slot, SHAPE_LAYER).integer,
                      .at = pose.at,
                      .width = is_circle ? diameter : pool_get(shapes, slot, SHAPE_WIDTH).real,
                      .height = is_circle ? diameter : pool_get(shapes, slot, SHAPE_HEIGHT).real,
                      .angle = is_circle ? 0 : pose.angle});
    return true;
}

static bool add_sprite(Gathering *gathering, uint32_t slot, DrawPose pose)
{
    View *view = gathering->view;
    const Pool *sprites = view->sprites;
    const String *name = pool_get(sprites, slot, SPRITE_IMAGE).text;
    if (!name || !pool_get(sprites, slot, SPRITE_VISIBLE).integer) {
        return true;
    }
    if (name != gathering->image_name) {
        gathering->image_name = name;
        gathering->image = assets_get(&view->assets, ASSET_IMAGE, name->bytes);
    }
    DrawCommand command = {.kind = DRAW_IMAGE,
                           .color = WHITE,
                           .layer = pool_get(sprites, slot, SPRITE_LAYER).integer,
                           .flip = pool_get(sprites, slot, SPRITE_FLIP).integer != 0,
                           .angle = pose.angle,
                           .asset = gathering->image};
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
        transform_at(gathering, pool_get(sprites, slot, SPRITE_PARALLAX).real);
    draw_list_add(&view->draw_list, command);
    return true;
}

static bool add_text(Gathering *gathering, uint32_t slot, DrawPose pose)
{
    const Pool *texts = gathering->view->texts;
    const String *text = pool_get(texts, slot, TEXT_TEXT).text;
    draw_list_add_text(&gathering->view->draw_list,
                       (DrawCommand){.color = (uint32_t)pool_get(texts, slot, TEXT_COLOR).integer,
                                     .layer = pool_get(texts, slot, TEXT_LAYER).integer,
                                     .at = pose.at,
                                     .height = pool_get(texts, slot, TEXT_SIZE).real,
                                     .asset = gathering->view->font,
                                     .text = {.across = 0.5F, .down = 0.5F}},
                       string_bytes(text), string_length(text));
    return true;
}

/* It stops at a mistake, which thousands of entities may share. */
static void add_all(Gathering *gathering, const Pool *pool,
                    bool (*add)(Gathering *, uint32_t, DrawPose))
{
    View *view = gathering->view;
    view->draw_list.transform = transform_at(gathering, 1);
    BITSET_EACH (slot, &pool->present) {
        view->draw_list.owner = store_entity(&view->interpolation.world->store, slot);
        if (is_placed(view, slot) &&
            !add(gathering, slot,
                 interpolation_pose(&view->interpolation, slot, gathering->progress))) {
            break;
        }
    }
    view->draw_list.owner = 0;
}

/* A script may assign a size past the field's bounds. */
static int side_of(const View *view, uint32_t field)
{
    int64_t side = pool_get(view->window, RESOURCE_SLOT, field).integer;
    return side < 1 ? 1 : side > LARGEST_SIDE ? LARGEST_SIDE : (int)side;
}

static void find_font(View *view)
{
    const String *name = pool_get(view->window, RESOURCE_SLOT, WINDOW_FONT).text;
    view->font = name ? assets_get(&view->assets, ASSET_FONT, name->bytes) : NULL;
    if (name && !view->font) {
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
    Gathering gathering = {view, progress,
                           .middle = {draw_list->width / 2.0, draw_list->height / 2.0}};
    find_camera(&gathering);
    find_font(view);
    add_all(&gathering, view->shapes, add_shape);
    add_all(&gathering, view->sprites, add_sprite);
    add_all(&gathering, view->texts, add_text);
}
