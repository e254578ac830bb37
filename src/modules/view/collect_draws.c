/* Turns the components that can be seen into commands. Within a layer, shapes are under sprites and
 * sprites under text, which also keeps a device's batches long. Those with `sort_y` come after the
 * other sprites. */
#include "ecs/enabled.h"
#include "modules/view/sprite_command.h"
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
    SpriteSource sprites;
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
    Value shape[SHAPE_FIELDS];
    field_layout_read(SHAPE_LAYOUT, shapes, slot, shape);
    bool is_circle = shape[SHAPE_KIND].integer == SHAPE_KIND_CIRCLE;
    double diameter = 2 * shape[SHAPE_RADIUS].real;
    double height = is_circle ? diameter : shape[SHAPE_HEIGHT].real;
    return (DrawCommand){
        .kind = is_circle ? DRAW_DISC : DRAW_BOX,
        .color = draw_color_faded((uint32_t)shape[SHAPE_COLOR].integer, shape[SHAPE_ALPHA].real),
        .layer = shape[SHAPE_LAYER].integer,
        .sort_y = shape[SHAPE_SORT_Y].integer != 0,
        .depth = pose.at.y + height / 2,
        .at = pose.at,
        .width = is_circle ? diameter : shape[SHAPE_WIDTH].real,
        .height = height,
        .angle = is_circle ? 0 : pose.angle};
}

static bool add_shape(Collector *collector, uint32_t slot, DrawPose pose)
{
    draw_list_add(&collector->view->draw_list, shape_command(collector->view->shapes, slot, pose));
    return true;
}

static bool add_sprite(Collector *collector, uint32_t slot, DrawPose pose)
{
    View *view = collector->view;
    const Pool *sprites = view->sprites;
    uint32_t row = pool_row(sprites, slot);
    DrawCommand command;
    if (!sprite_is_shown(sprites, row)) {
        return true;
    }
    if (!sprite_command(&collector->sprites, slot, pose, &command)) {
        return false;
    }
    view->draw_list.transform = transform_at(collector, cell(sprites, SPRITE_PARALLAX, row).real);
    draw_list_add(&view->draw_list, command);
    return true;
}

static DrawCommand text_command(const View *view, uint32_t slot, DrawPose pose)
{
    static const float across[] = {
        [TEXT_ALIGN_LEFT] = 0, [TEXT_ALIGN_CENTER] = 0.5F, [TEXT_ALIGN_RIGHT] = 1};
    const Pool *texts = view->texts;
    uint32_t row = pool_row(texts, slot);
    double size = cell(texts, TEXT_SIZE, row).real;
    size_t length = string_length(cell(texts, TEXT_TEXT, row).text);
    return (DrawCommand){
        .color = draw_color_faded((uint32_t)cell(texts, TEXT_COLOR, row).integer,
                                  cell(texts, TEXT_ALPHA, row).real),
        .layer = cell(texts, TEXT_LAYER, row).integer,
        .at = pose.at,
        .width = draw_text_width_at_most(size, length),
        .height = size,
        .asset = view->font,
        .text = {.across = across[cell(texts, TEXT_ALIGN, row).integer], .down = 0.5F}};
}

static bool add_text(Collector *collector, uint32_t slot, DrawPose pose)
{
    View *view = collector->view;
    const Pool *texts = view->texts;
    uint32_t row = pool_row(texts, slot);
    const String *text = cell(texts, TEXT_TEXT, row).text;
    const String *font = cell(texts, TEXT_FONT, row).text;
    DrawCommand command = text_command(view, slot, pose);
    if (font) {
        command.asset = assets_get(&view->assets, ASSET_FONT, font->bytes);
    }
    if (font && !command.asset) {
        module_report(view->context, slot, texts->schema, TEXT_FONT, "%s",
                      assets_problem(&view->assets));
        return false;
    }
    if (!text_layout_draw(&view->text_layout, &view->draw_list, command,
                          cell(texts, TEXT_WIDTH, row).real, string_bytes(text),
                          string_length(text))) {
        module_report(view->context, slot, texts->schema, TEXT_WIDTH, "can't wrap the text: %s",
                      view->text_layout.problem);
        return false;
    }
    return true;
}

/* Widens them for the command, at any angle that the entity may be shown at. */
static void include(DrawBounds *bounds, DrawCommand command)
{
    double offset = fabs(command.at.x - bounds->centre.x) + fabs(command.at.y - bounds->centre.y);
    bounds->reach = fmax(bounds->reach, offset + draw_command_reach(&command));
}

/* A sprite with a mistake must go on being reported, and one with parallax has no fixed place. */
static void include_sprite(DrawBounds *bounds, Collector *collector, uint32_t slot, DrawPose pose)
{
    DrawCommand command;
    if (pool_get(collector->view->sprites, slot, SPRITE_PARALLAX).real == 1 &&
        sprite_command_try(&collector->sprites, slot, pose, &command)) {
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
    if (pool_has(view->sprites, slot) &&
        sprite_is_shown(view->sprites, pool_row(view->sprites, slot))) {
        include_sprite(&bounds, collector, slot, pose);
    }
    if (pool_has(view->texts, slot)) {
        include(&bounds, text_command(view, slot, pose));
    }
    if (bounds.reach > 0) {
        bounds.reach += interpolation_lag(&view->interpolation, slot);
    }
    return bounds;
}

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
    draw_list->fullscreen = pool_get(view->window, RESOURCE_SLOT, WINDOW_FULLSCREEN).integer != 0;
    draw_list->integer_scale =
        pool_get(view->window, RESOURCE_SLOT, WINDOW_INTEGER_SCALE).integer != 0;
}

void view_begin_frame(View *view, double progress)
{
    DrawList *draw_list = &view->draw_list;
    view_begin_draw_list(view);
    Collector collector = {view, progress,
                           .middle = {draw_list->width / 2.0, draw_list->height / 2.0},
                           .sprites = {view}};
    find_camera(&collector);
    view->camera = collector.camera;
    find_font(view);
    collector.candidates = find_candidates(collector);
    draw_list->depth = -INFINITY;
    if (view->scenery.draw) {
        draw_list->transform = transform_at(&collector, 1);
        view->scenery.draw(view->scenery.context, progress);
    }
    add_all(&collector, view->shapes, add_shape);
    add_all(&collector, view->sprites, add_sprite);
    draw_list->depth = INFINITY;
    add_all(&collector, view->texts, add_text);
}
