/* What scripts call: draw.* and sound.play. */
#include "base/bytes.h"
#include "modules/view/device.h"
#include "modules/view/view.h"
#include "modules/view_fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The options of every draw call start with `layer` and `alpha`. */
enum {
    OPTION_LAYER,
    OPTION_ALPHA,
    FIRST_OWN_OPTION
};
enum {
    RECT_OUTLINE = FIRST_OWN_OPTION,
    RECT_ANGLE
};
enum {
    CIRCLE_OUTLINE = FIRST_OWN_OPTION
};
enum {
    POLYGON_OUTLINE = FIRST_OWN_OPTION
};
enum {
    LINE_WIDTH = FIRST_OWN_OPTION
};
enum {
    TEXT_OPTION_SIZE = FIRST_OWN_OPTION,
    TEXT_OPTION_ALIGN,
    TEXT_OPTION_FONT,
    TEXT_OPTION_WIDTH
};
enum {
    IMAGE_FRAME = FIRST_OWN_OPTION,
    IMAGE_FRAME_WIDTH,
    IMAGE_FRAME_HEIGHT,
    IMAGE_FLIP,
    IMAGE_SCALE,
    IMAGE_ANGLE,
    IMAGE_COLOR
};
enum {
    SOUND_VOLUME
};

static const double DEFAULT_TEXT_SIZE = 16;

static Variant option(const Variant *options, uint32_t index)
{
    return options->kind == VARIANT_NIL ? *options : options->items[index];
}

static double number_or(Variant variant, double fallback)
{
    return variant.kind == VARIANT_NIL ? fallback : variant.number;
}

static int64_t integer_or(Variant variant, int64_t fallback)
{
    return variant.kind == VARIANT_NIL ? fallback : variant.integer;
}

/* One that was left out is zero. */
static bool check_size(ModuleCall *call, const char *name, const char *function, Variant size)
{
    if (size.number >= 0) {
        return true;
    }
    return call_fail(call, "'%s' of %s takes zero or more, not %g", name, function, size.number);
}

static bool check_alpha(ModuleCall *call, const char *function, const Variant *options)
{
    double alpha = number_or(option(options, OPTION_ALPHA), 1);
    if (alpha >= 0 && alpha <= 1) {
        return true;
    }
    return call_fail(call, "'alpha' of %s takes a number from 0 to 1, not %g", function, alpha);
}

static Point point_at(const Variant *arguments)
{
    return (Point){arguments[0].number, arguments[1].number};
}

static DrawCommand styled(Variant color, const Variant *options)
{
    return (DrawCommand){.color = draw_color_faded((uint32_t)integer_or(color, WHITE),
                                                   number_or(option(options, OPTION_ALPHA), 1)),
                         .layer = integer_or(option(options, OPTION_LAYER), INT64_MAX)};
}

static DrawList *draw_list_of(const ModuleCall *call)
{
    return &((View *)call->instance)->draw_list;
}

/* Four boxes inside the edge that don't overlap, so that a translucent one is even. */
static void add_frame(DrawList *draw_list, DrawCommand box, double thickness)
{
    for (int side = -1; side <= 1; side += 2) {
        DrawCommand bar = box;
        bar.height = thickness;
        bar.at = point_turned(box.at, (Point){0, side * (box.height - thickness) / 2}, box.angle);
        draw_list_add(draw_list, bar);
        bar.width = thickness;
        bar.height = box.height - 2 * thickness;
        bar.at = point_turned(box.at, (Point){side * (box.width - thickness) / 2, 0}, box.angle);
        draw_list_add(draw_list, bar);
    }
}

static bool draw_rect(ModuleCall *call)
{
    const Variant *given = call->arguments;
    if (!check_size(call, "width", "draw.rect", given[2]) ||
        !check_size(call, "height", "draw.rect", given[3]) ||
        !check_size(call, "outline", "draw.rect", option(&given[5], RECT_OUTLINE)) ||
        !check_alpha(call, "draw.rect", &given[5])) {
        return false;
    }
    DrawCommand command = styled(given[4], &given[5]);
    command.at =
        (Point){given[0].number + given[2].number / 2, given[1].number + given[3].number / 2};
    command.width = given[2].number;
    command.height = given[3].number;
    command.angle = number_or(option(&given[5], RECT_ANGLE), 0);
    double outline = number_or(option(&given[5], RECT_OUTLINE), 0);
    if (outline > 0 && 2 * outline < fmin(command.width, command.height)) {
        add_frame(draw_list_of(call), command, outline);
    } else {
        draw_list_add(draw_list_of(call), command);
    }
    return true;
}

static bool draw_circle(ModuleCall *call)
{
    const Variant *given = call->arguments;
    if (!check_size(call, "radius", "draw.circle", given[2]) ||
        !check_size(call, "outline", "draw.circle", option(&given[4], CIRCLE_OUTLINE)) ||
        !check_alpha(call, "draw.circle", &given[4])) {
        return false;
    }
    DrawCommand command = styled(given[3], &given[4]);
    command.kind = DRAW_DISC;
    command.at = point_at(given);
    command.width = command.height = 2 * given[2].number;
    double outline = number_or(option(&given[4], CIRCLE_OUTLINE), 0);
    if (outline > 0 && outline < given[2].number) {
        draw_list_add_ring(draw_list_of(call), command, given[2].number - outline / 2, outline);
    } else {
        draw_list_add(draw_list_of(call), command);
    }
    return true;
}

static bool draw_line(ModuleCall *call)
{
    const Variant *given = call->arguments;
    if (!check_size(call, "width", "draw.line", option(&given[5], LINE_WIDTH)) ||
        !check_alpha(call, "draw.line", &given[5])) {
        return false;
    }
    draw_list_add_line(draw_list_of(call), styled(given[4], &given[5]), point_at(given),
                       point_at(given + 2), number_or(option(&given[5], LINE_WIDTH), 1));
    return true;
}

static bool draw_polygon(ModuleCall *call)
{
    const Variant *given = call->arguments;
    Variant outline = option(&given[2], POLYGON_OUTLINE);
    if (!check_size(call, "outline", "draw.polygon", outline) ||
        !check_alpha(call, "draw.polygon", &given[2])) {
        return false;
    }
    if (given[0].count < 3) {
        return call_fail(call, "'points' of draw.polygon takes 3 points or more, not %u",
                         given[0].count);
    }
    draw_list_add_polygon(draw_list_of(call), styled(given[1], &given[2]), given[0].coordinates,
                          given[0].count, number_or(outline, 0));
    return true;
}

/* What draw.text and draw.measure are both given. */
typedef struct TextRequest {
    const char *function;
    const char *text;
    size_t length;
    char digits[32]; /* The text, if that is a number. */
    TextFormat format;
    float across;
} TextRequest;

static bool read_words(ModuleCall *call, Variant text, TextRequest *request)
{
    if (text.kind == VARIANT_STRING) {
        request->text = text.string;
        request->length = text.count;
        return true;
    }
    if (text.kind == VARIANT_INTEGER) {
        snprintf(request->digits, sizeof request->digits, "%" PRId64, text.integer);
    } else if (text.kind == VARIANT_NUMBER) {
        snprintf(request->digits, sizeof request->digits, "%.14g", text.number);
    } else {
        return call_fail(call, "'text' of %s must be a string or a number", request->function);
    }
    request->text = request->digits;
    request->length = strlen(request->digits);
    return true;
}

static bool read_alignment(ModuleCall *call, Variant align, TextRequest *request)
{
    static const char *const words[] = {"left", "center", "right"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (align.kind == VARIANT_NIL || bytes_spell(align.string, align.count, words[i])) {
            request->across = (float)i / 2;
            return true;
        }
    }
    return call_fail(call, "'align' of %s is \"left\", \"center\" or \"right\", not \"%s\"",
                     request->function, align.string);
}

static bool read_font(ModuleCall *call, Variant font, TextRequest *request)
{
    View *view = call->instance;
    /* The frame has looked for the Window's already, and has told if it is missing. */
    if (font.count == 0 && call->drawing) {
        request->format.font = view->font;
        return true;
    }
    const char *name = font.count > 0
                           ? font.string
                           : string_bytes(pool_get(view->window, RESOURCE_SLOT, WINDOW_FONT).text);
    if (name[0] == '\0') {
        return true;
    }
    request->format.font = assets_get(&view->assets, ASSET_FONT, name);
    return request->format.font || call_fail(call, "%s", assets_problem(&view->assets));
}

/* The text is the call's first argument. */
static bool read_text_request(ModuleCall *call, const Variant *options, TextRequest *request)
{
    Variant size = option(options, TEXT_OPTION_SIZE);
    Variant width = option(options, TEXT_OPTION_WIDTH);
    request->format.size = number_or(size, DEFAULT_TEXT_SIZE);
    request->format.wrap_width = number_or(width, 0);
    return check_size(call, "size", request->function, size) &&
           check_size(call, "width", request->function, width) &&
           check_alpha(call, request->function, options) &&
           read_words(call, call->arguments[0], request) &&
           read_alignment(call, option(options, TEXT_OPTION_ALIGN), request) &&
           read_font(call, option(options, TEXT_OPTION_FONT), request);
}

static bool draw_text(ModuleCall *call)
{
    View *view = call->instance;
    const Variant *given = call->arguments;
    TextRequest request = {.function = "draw.text"};
    if (!read_text_request(call, &given[4], &request)) {
        return false;
    }
    DrawCommand command = styled(given[3], &given[4]);
    command.at = point_at(given + 1);
    command.height = request.format.size;
    command.asset = request.format.font;
    command.text.across = request.across;
    if (!text_layout_draw(&view->text_layout, &view->draw_list, command, request.format.wrap_width,
                          request.text, request.length)) {
        return call_fail(call, "can't wrap the text: %s", view->text_layout.problem);
    }
    return true;
}

static bool draw_measure(ModuleCall *call)
{
    TextLayout *layout = &((View *)call->instance)->text_layout;
    TextRequest request = {.function = "draw.measure"};
    Point size;
    if (!read_text_request(call, &call->arguments[1], &request)) {
        return false;
    }
    if (!text_layout_measure(layout, request.format, request.text, request.length, &size)) {
        return call_fail(call, "can't measure the text: %s", layout->problem);
    }
    call_return(call, variant_number(size.x));
    return call_return(call, variant_number(size.y));
}

static bool draw_image(ModuleCall *call)
{
    Assets *assets = &((View *)call->instance)->assets;
    const Variant *options = &call->arguments[3];
    if (!check_size(call, "scale", "draw.image", option(options, IMAGE_SCALE)) ||
        !check_alpha(call, "draw.image", options)) {
        return false;
    }
    if (call->arguments[0].count == 0) {
        return call_fail(call, "'path' of draw.image takes a file's path, not an empty string");
    }
    DrawCommand command = styled(option(options, IMAGE_COLOR), options);
    command.kind = DRAW_IMAGE;
    command.asset = assets_get(assets, ASSET_IMAGE, call->arguments[0].string);
    Sheet sheet = {command.asset, integer_or(option(options, IMAGE_FRAME_WIDTH), 0),
                   integer_or(option(options, IMAGE_FRAME_HEIGHT), 0)};
    if (!command.asset || !assets_cut(assets, sheet, integer_or(option(options, IMAGE_FRAME), 0),
                                      &command.source_rect)) {
        return call_fail(call, "%s", assets_problem(assets));
    }
    double scale = number_or(option(options, IMAGE_SCALE), 1);
    Point corner = point_at(call->arguments + 1);
    command.width = command.source_rect.width * scale;
    command.height = command.source_rect.height * scale;
    command.at = (Point){corner.x + command.width / 2, corner.y + command.height / 2};
    command.angle = number_or(option(options, IMAGE_ANGLE), 0);
    command.flip = option(options, IMAGE_FLIP).boolean;
    draw_list_add(draw_list_of(call), command);
    return true;
}

static bool draw_screen(ModuleCall *call)
{
    DrawList *draw_list = draw_list_of(call);
    ViewTransform transform = draw_list->transform;
    bool on_screen = draw_list->on_screen;
    draw_list->transform = IDENTITY_TRANSFORM;
    draw_list->on_screen = true;
    bool succeeded = call->run_action(call, &call->arguments[0]);
    draw_list->transform = transform;
    draw_list->on_screen = on_screen;
    return succeeded;
}

/* The file is read with no window too, so that a test meets the same mistakes as a player. */
static bool play_sound(ModuleCall *call)
{
    View *view = call->instance;
    double volume = number_or(option(&call->arguments[1], SOUND_VOLUME), 1);
    if (volume < 0 || volume > 1) {
        return call_fail(call, "'volume' of sound.play takes a number from 0 to 1, not %g", volume);
    }
    if (call->arguments[0].count == 0) {
        return true;
    }
    Asset *sound = assets_get(&view->assets, ASSET_SOUND, call->arguments[0].string);
    if (!sound) {
        return call_fail(call, "%s", assets_problem(&view->assets));
    }
    if (!view->in_window || view->is_muted) {
        return true;
    }
    if (view->sound_queue) {
        sound_queue_add(view->sound_queue, sound, volume);
        return true;
    }
    const char *problem = device_play_sound(sound, volume);
    if (problem) {
        return call_fail(call, "can't play '%s': %s", sound->name, problem);
    }
    return true;
}

/* clang-format off */
#define NUMBER(name) {name, VARIANT_NUMBER, false, NULL}
#define PATH {"path", VARIANT_STRING, false, NULL}
#define MAYBE(name, kind) {name, kind, true, NULL}
#define COLOR MAYBE("color", VARIANT_COLOR)
#define SHARED MAYBE("layer", VARIANT_INTEGER), MAYBE("alpha", VARIANT_NUMBER)
#define TEXT {"text", VARIANT_ANY, false, NULL}
#define OPTIONS(...) {"options", VARIANT_TABLE, true, (const Parameter[]){__VA_ARGS__, {0}}}
#define TEXT_OPTIONS OPTIONS(SHARED, MAYBE("size", VARIANT_NUMBER), MAYBE("align", VARIANT_STRING), \
                             MAYBE("font", VARIANT_STRING), MAYBE("width", VARIANT_NUMBER))

const ModuleFunction VIEW_FUNCTIONS[] = {
    {"draw.rect", EFFECT_DRAWS,
     {NUMBER("x"), NUMBER("y"), NUMBER("width"), NUMBER("height"), COLOR,
      OPTIONS(SHARED, MAYBE("outline", VARIANT_NUMBER), MAYBE("angle", VARIANT_NUMBER))},
     NULL, "Draws a rectangle whose top left corner is at x, y.", draw_rect},
    {"draw.circle", EFFECT_DRAWS,
     {NUMBER("x"), NUMBER("y"), NUMBER("radius"), COLOR,
      OPTIONS(SHARED, MAYBE("outline", VARIANT_NUMBER))},
     NULL, "Draws a circle whose centre is at x, y.", draw_circle},
    {"draw.line", EFFECT_DRAWS,
     {NUMBER("x1"), NUMBER("y1"), NUMBER("x2"), NUMBER("y2"), COLOR,
      OPTIONS(SHARED, MAYBE("width", VARIANT_NUMBER))},
     NULL, "Draws a straight line.", draw_line},
    {"draw.polygon", EFFECT_DRAWS,
     {{"points", VARIANT_POINTS, false, NULL}, COLOR,
      OPTIONS(SHARED, MAYBE("outline", VARIANT_NUMBER))},
     NULL, "Draws a polygon with those corners, each {x, y}. It may be concave.", draw_polygon},
    {"draw.text", EFFECT_DRAWS, {TEXT, NUMBER("x"), NUMBER("y"), COLOR, TEXT_OPTIONS},
     NULL, "Draws a string or a number with its top at y. `align` says which part of it is at x.",
     draw_text},
    {"draw.measure", EFFECT_READS, {TEXT, TEXT_OPTIONS},
     "number, number", "The width and height that draw.text would give it. Any system may ask.",
     draw_measure},
    {"draw.image", EFFECT_DRAWS,
     {PATH, NUMBER("x"), NUMBER("y"),
      OPTIONS(SHARED, MAYBE("frame", VARIANT_INTEGER), MAYBE("frame_width", VARIANT_INTEGER),
              MAYBE("frame_height", VARIANT_INTEGER), MAYBE("flip", VARIANT_BOOL),
              MAYBE("scale", VARIANT_NUMBER), MAYBE("angle", VARIANT_NUMBER), COLOR)},
     NULL, "Draws an image, or a frame of a sheet, whose top left corner is at x, y.", draw_image},
    {"draw.screen", EFFECT_DRAWS, {{"fn", VARIANT_ACTION, false, NULL}},
     NULL, "Calls fn, which draws in the screen's pixels, above the world.", draw_screen},
    {"sound.play", EFFECT_READS, {PATH, OPTIONS(MAYBE("volume", VARIANT_NUMBER))},
     NULL, "Plays a sound file once, if there is a window. The volume is from 0 to 1.", play_sound},
    {0},
};
/* clang-format on */
