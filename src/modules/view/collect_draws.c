/* Turns the components that can be seen into commands. Within a layer, shapes are under sprites and
 * sprites under text, which also keeps a device's batches long. */
#include "ecs/enabled.h"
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
    const Bitset *candidates; /* NULL is every slot. */
    const String *image_name; /* Neighbours mostly have the same image. */
    Asset *image;
} Collector;

static bool is_placed(const View *view, uint32_t slot)
{
    return enabled_has(&view->interpolation.world->store, view->interpolation.positions, slot);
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

static inline Value cell(const Pool *pool, uint32_t field, uint32_t row)
{
    return column_get(&pool->columns[field], row);
}

static inline DrawCommand shape_command(const Pool *shapes, uint32_t slot, DrawPose pose)
{
    uint32_t row = pool_row(shapes, slot);
    bool is_circle = cell(shapes, SHAPE_KIND, row).integer == SHAPE_KIND_CIRCLE;
    double diameter = 2 * cell(shapes, SHAPE_RADIUS, row).real;
    return (DrawCommand){.kind = is_circle ? DRAW_DISC : DRAW_BOX,
                         .color = (uint32_t)cell(shapes, SHAPE_COLOR, row).integer,
                         .layer = cell(shapes, SHAPE_LAYER, row).integer,
                         .at = pose.at,
                         .width = is_circle ? diameter : cell(shapes, SHAPE_WIDTH, row).real,
                         .height = is_circle ? diameter : cell(shapes, SHAPE_HEIGHT, row).real,
                         .angle = is_circle ? 0 : pose.angle};
}

static bool add_shape(Collector *collector, uint32_t slot, DrawPose pose)
{
    draw_list_add(&collector->view->draw_list, shape_command(collector->view->shapes, slot, pose));
    return true;
}

static bool is_shown(const Pool *sprites, uint32_t row)
{
    return cell(sprites, SPRITE_IMAGE, row).text && cell(sprites, SPRITE_VISIBLE, row).integer;
}

/* False if the assets have a problem with it. */
static bool sprite_command(Collector *collector, uint32_t row, DrawPose pose, DrawCommand *command)
{
    View *view = collector->view;
    const Pool *sprites = view->sprites;
    const String *name = cell(sprites, SPRITE_IMAGE, row).text;
    if (name != collector->image_name) {
        collector->image_name = name;
        collector->image = assets_get(&view->assets, ASSET_IMAGE, name->bytes);
    }
    *command = (DrawCommand){.kind = DRAW_IMAGE,
                             .color = WHITE,
                             .layer = cell(sprites, SPRITE_LAYER, row).integer,
                             .flip = cell(sprites, SPRITE_FLIP, row).integer != 0,
                             .angle = pose.angle,
                             .asset = collector->image};
    Sheet sheet = {command->asset, cell(sprites, SPRITE_FRAME_WIDTH, row).integer,
                   cell(sprites, SPRITE_FRAME_HEIGHT, row).integer};
    if (!command->asset ||
        !assets_cut(&view->assets, sheet, cell(sprites, SPRITE_FRAME, row).integer,
                    &command->source_rect)) {
        return false;
    }
    Point offset = {cell(sprites, SPRITE_OFFSET_X, row).real * (command->flip ? -1 : 1),
                    cell(sprites, SPRITE_OFFSET_Y, row).real};
    command->at =
        offset.x == 0 && offset.y == 0 ? pose.at : point_turned(pose.at, offset, pose.angle);
    command->width = command->source_rect.width;
    command->height = command->source_rect.height;
    return true;
}

static bool add_sprite(Collector *collector, uint32_t slot, DrawPose pose)
{
    View *view = collector->view;
    const Pool *sprites = view->sprites;
    uint32_t row = pool_row(sprites, slot);
    DrawCommand command;
    if (!is_shown(sprites, row)) {
        return true;
    }
    if (!sprite_command(collector, row, pose, &command)) {
        module_report(view->context, slot, sprites->schema,
                      command.asset ? SPRITE_FRAME : SPRITE_IMAGE, "%s",
                      assets_problem(&view->assets));
        return false;
    }
    view->draw_list.transform = transform_at(collector, cell(sprites, SPRITE_PARALLAX, row).real);
    draw_list_add(&view->draw_list, command);
    return true;
}

static DrawCommand text_command(const View *view, uint32_t slot, DrawPose pose)
{
    const Pool *texts = view->texts;
    uint32_t row = pool_row(texts, slot);
    double size = cell(texts, TEXT_SIZE, row).real;
    size_t length = string_length(cell(texts, TEXT_TEXT, row).text);
    return (DrawCommand){.color = (uint32_t)cell(texts, TEXT_COLOR, row).integer,
                         .layer = cell(texts, TEXT_LAYER, row).integer,
                         .at = pose.at,
                         .width = draw_text_width_at_most(size, length),
                         .height = size,
                         .asset = view->font,
                         .text = {.across = 0.5F, .down = 0.5F}};
}

static bool add_text(Collector *collector, uint32_t slot, DrawPose pose)
{
    View *view = collector->view;
    const String *text = pool_get(view->texts, slot, TEXT_TEXT).text;
    draw_list_add_text(&view->draw_list, text_command(view, slot, pose), string_bytes(text),
                       string_length(text));
    return true;
}

/* Widens them for the command, at any angle that the entity may be shown at. */
static void include(DrawBounds *bounds, DrawCommand command)
{
    double offset = fabs(command.at.x - bounds->centre.x) + fabs(command.at.y - bounds->centre.y);
    bounds->reach = fmax(bounds->reach, offset + draw_command_reach(&command));
}

/* A sprite with a mistake must go on being reported, and one with parallax has no fixed place. */
static void include_sprite(DrawBounds *bounds, Collector *collector, uint32_t row, DrawPose pose)
{
    DrawCommand command;
    if (cell(collector->view->sprites, SPRITE_PARALLAX, row).real == 1 &&
        sprite_command(collector, row, pose, &command)) {
        include(bounds, command);
    } else {
        bounds->reach = INFINITY;
    }
}

static DrawBounds bounds_of(void *context, uint32_t slot)
{
    Collector *collector = context;
    const View *view = collector->view;
    if (!is_placed(view, slot)) {
        return (DrawBounds){0};
    }
    DrawPose pose = {interpolation_pose(&view->interpolation, slot, 1).at, 0};
    DrawBounds bounds = {pose.at, 0};
    if (pool_has(view->shapes, slot)) {
        include(&bounds, shape_command(view->shapes, slot, pose));
    }
    if (pool_has(view->sprites, slot) && is_shown(view->sprites, pool_row(view->sprites, slot))) {
        include_sprite(&bounds, collector, pool_row(view->sprites, slot), pose);
    }
    if (pool_has(view->texts, slot)) {
        include(&bounds, text_command(view, slot, pose));
    }
    if (bounds.reach > 0) {
        bounds.reach += interpolation_lag(&view->interpolation, slot);
    }
    return bounds;
}

/* The collector is a copy, so that an image which fails here fails again where it is reported. */
static const Bitset *find_candidates(Collector collector)
{
    View *view = collector.view;
    Point half = {collector.middle.x / collector.zoom, collector.middle.y / collector.zoom};
    CullingQuery query = {.least = {collector.camera.x - half.x, collector.camera.y - half.y},
                          .most = {collector.camera.x + half.x, collector.camera.y + half.y},
                          .slot_count = view->interpolation.world->store.entities.slots.count,
                          .bounds_of = bounds_of,
                          .context = &collector};
    return culling_find(&view->culling, view->context->memory, &query);
}

typedef bool (*Adder)(Collector *collector, uint32_t slot, DrawPose pose);

static bool add_word(Collector *collector, uint32_t word, uint64_t bits, Adder add)
{
    View *view = collector->view;
    for (; bits != 0; bits &= bits - 1) {
        uint32_t slot = word * 64 + ctz64(bits);
        view->draw_list.owner = store_entity(&view->interpolation.world->store, slot);
        if (!add(collector, slot,
                 interpolation_pose(&view->interpolation, slot, collector->progress))) {
            return false;
        }
    }
    return true;
}

/* It stops at a mistake, which thousands of entities may share. */
static void add_all(Collector *collector, const Pool *pool, Adder add)
{
    View *view = collector->view;
    const Bitset *candidates = collector->candidates ? collector->candidates : &pool->present;
    const Bitset *hidden = &view->interpolation.world->store.entities.hidden;
    view->draw_list.transform = transform_at(collector, 1);
    for (uint32_t i = 0; i < pool->present.word_count; i++) {
        uint64_t bits =
            pool->present.words[i] & bitset_word(candidates, i) & ~bitset_word(hidden, i);
        if (bits != 0 &&
            !add_word(collector, i, bits & bitset_word(&view->interpolation.positions->present, i),
                      add)) {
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
    collector.candidates = find_candidates(collector);
    add_all(&collector, view->shapes, add_shape);
    add_all(&collector, view->sprites, add_sprite);
    add_all(&collector, view->texts, add_text);
}
