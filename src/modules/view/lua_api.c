/* What scripts call: draw.* and sound.play. */
#include "base/bytes.h"
#include "modules/view/device.h"
#include "modules/view/view.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The options of every draw call start with `layer`. */
enum {
    OPTION_LAYER
};
enum {
    RECT_OUTLINE = 1,
    RECT_ANGLE
};
enum {
    CIRCLE_OUTLINE = 1
};
enum {
    LINE_WIDTH = 1
};
enum {
    TEXT_OPTION_SIZE = 1,
    TEXT_OPTION_ALIGN
};
enum {
    IMAGE_FRAME = 1,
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
static bool check_size(ModuleCall *call, const char *what, Variant size)
{
    if (size.number >= 0) {
        return true;
    }
    return call_fail(call, "%s takes zero or more, not %g", what, size.number);
}

static Point point_at(const Variant *arguments)
{
    return (Point){arguments[0].number, arguments[1].number};
}

static DrawCommand styled(Variant color, const Variant *options)
{
    return (DrawCommand){.color = (uint32_t)integer_or(color, WHITE),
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
    if (!check_size(call, "'width' of draw.rect", given[2]) ||
        !check_size(call, "'height' of draw.rect", given[3]) ||
        !check_size(call, "'outline' of draw.rect", option(&given[5], RECT_OUTLINE))) {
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
    if (!check_size(call, "'radius' of draw.circle", given[2]) ||
        !check_size(call, "'outline' of draw.circle", option(&given[4], CIRCLE_OUTLINE))) {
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
    if (!check_size(call, "'width' of draw.line", option(&given[5], LINE_WIDTH))) {
        return false;
    }
    draw_list_add_line(draw_list_of(call), styled(given[4], &given[5]), point_at(given),
                       point_at(given + 2), number_or(option(&given[5], LINE_WIDTH), 1));
    return true;
}

static bool read_alignment(ModuleCall *call, Variant align, float *across)
{
    static const char *const words[] = {"left", "center", "right"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (align.kind == VARIANT_NIL || bytes_spell(align.string, align.count, words[i])) {
            *across = (float)i / 2;
            return true;
        }
    }
    return call_fail(call, "'align' of draw.text is \"left\", \"center\" or \"right\", not \"%s\"",
                     align.string);
}

static bool draw_text(ModuleCall *call)
{
    const Variant *given = call->arguments;
    if (!check_size(call, "'size' of draw.text", option(&given[4], TEXT_OPTION_SIZE))) {
        return false;
    }
    char digits[32] = "";
    Variant text = given[0];
    if (text.kind == VARIANT_INTEGER) {
        snprintf(digits, sizeof digits, "%" PRId64, text.integer);
    } else if (text.kind == VARIANT_NUMBER) {
        snprintf(digits, sizeof digits, "%.14g", text.number);
    }
    if (digits[0] != '\0') {
        text =
            (Variant){.kind = VARIANT_STRING, .count = (uint32_t)strlen(digits), .string = digits};
    }
    if (text.kind != VARIANT_STRING) {
        return call_fail(call, "'text' of draw.text must be a string or a number");
    }
    DrawCommand command = styled(given[3], &given[4]);
    command.at = point_at(given + 1);
    command.height = number_or(option(&given[4], TEXT_OPTION_SIZE), DEFAULT_TEXT_SIZE);
    command.asset = ((const View *)call->instance)->font;
    if (!read_alignment(call, option(&given[4], TEXT_OPTION_ALIGN), &command.text.across)) {
        return false;
    }
    draw_list_add_text(draw_list_of(call), command, text.string, text.count);
    return true;
}

static bool draw_image(ModuleCall *call)
{
    Assets *assets = &((View *)call->instance)->assets;
    const Variant *options = &call->arguments[3];
    if (!check_size(call, "'scale' of draw.image", option(options, IMAGE_SCALE))) {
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
    if (!view->in_window) {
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
#define LAYER MAYBE("layer", VARIANT_INTEGER)
#define OPTIONS(...) {"options", VARIANT_TABLE, true, (const Parameter[]){__VA_ARGS__, {0}}}

const ModuleFunction VIEW_FUNCTIONS[] = {
    {"draw.rect", EFFECT_DRAWS,
     {NUMBER("x"), NUMBER("y"), NUMBER("width"), NUMBER("height"), COLOR,
      OPTIONS(LAYER, MAYBE("outline", VARIANT_NUMBER), MAYBE("angle", VARIANT_NUMBER))},
     NULL, "Draws a rectangle whose top left corner is at x, y.", draw_rect},
    {"draw.circle", EFFECT_DRAWS,
     {NUMBER("x"), NUMBER("y"), NUMBER("radius"), COLOR,
      OPTIONS(LAYER, MAYBE("outline", VARIANT_NUMBER))},
     NULL, "Draws a circle whose centre is at x, y.", draw_circle},
    {"draw.line", EFFECT_DRAWS,
     {NUMBER("x1"), NUMBER("y1"), NUMBER("x2"), NUMBER("y2"), COLOR,
      OPTIONS(LAYER, MAYBE("width", VARIANT_NUMBER))},
     NULL, "Draws a straight line.", draw_line},
    {"draw.text", EFFECT_DRAWS,
     {{"text", VARIANT_ANY, false, NULL}, NUMBER("x"), NUMBER("y"), COLOR,
      OPTIONS(LAYER, MAYBE("size", VARIANT_NUMBER), MAYBE("align", VARIANT_STRING))},
     NULL, "Draws a string or a number with its top at y. `align` says which part of it is at x.",
     draw_text},
    {"draw.image", EFFECT_DRAWS,
     {PATH, NUMBER("x"), NUMBER("y"),
      OPTIONS(LAYER, MAYBE("frame", VARIANT_INTEGER), MAYBE("frame_width", VARIANT_INTEGER),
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
