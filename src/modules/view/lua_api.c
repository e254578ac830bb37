/* What scripts call: draw.* and sound.play. */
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
    WRITING_SIZE = 1,
    WRITING_ALIGN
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

static Datum option(const Datum *options, uint32_t index)
{
    return options->kind == DATUM_NIL ? *options : options->items[index];
}

static double number_or(Datum datum, double fallback)
{
    return datum.kind == DATUM_NIL ? fallback : datum.number;
}

static int64_t integer_or(Datum datum, int64_t fallback)
{
    return datum.kind == DATUM_NIL ? fallback : datum.integer;
}

/* One that was left out is zero. */
static bool check_size(ModuleCall *call, const char *what, Datum size)
{
    return size.number >= 0 || call_fail(call, "%s takes zero or more, not %g", what, size.number);
}

static Point point_at(const Datum *arguments)
{
    return (Point){arguments[0].number, arguments[1].number};
}

static Mark styled(Datum color, const Datum *options)
{
    return (Mark){.color = (uint32_t)integer_or(color, WHITE),
                  .layer = integer_or(option(options, OPTION_LAYER), INT64_MAX)};
}

static Picture *picture_of(const ModuleCall *call)
{
    return &((View *)call->instance)->picture;
}

/* Four boxes inside the edge that don't overlap, so that a translucent one is even. */
static void add_frame(Picture *picture, Mark box, double thickness)
{
    for (int side = -1; side <= 1; side += 2) {
        Mark bar = box;
        bar.height = thickness;
        bar.at = point_turned(box.at, (Point){0, side * (box.height - thickness) / 2}, box.angle);
        picture_add(picture, bar);
        bar.width = thickness;
        bar.height = box.height - 2 * thickness;
        bar.at = point_turned(box.at, (Point){side * (box.width - thickness) / 2, 0}, box.angle);
        picture_add(picture, bar);
    }
}

static bool draw_rect(ModuleCall *call)
{
    const Datum *given = call->arguments;
    if (!check_size(call, "'width' of draw.rect", given[2]) ||
        !check_size(call, "'height' of draw.rect", given[3]) ||
        !check_size(call, "'outline' of draw.rect", option(&given[5], RECT_OUTLINE))) {
        return false;
    }
    Mark mark = styled(given[4], &given[5]);
    mark.at = (Point){given[0].number + given[2].number / 2, given[1].number + given[3].number / 2};
    mark.width = given[2].number;
    mark.height = given[3].number;
    mark.angle = number_or(option(&given[5], RECT_ANGLE), 0);
    double outline = number_or(option(&given[5], RECT_OUTLINE), 0);
    if (outline > 0 && 2 * outline < fmin(mark.width, mark.height)) {
        add_frame(picture_of(call), mark, outline);
    } else {
        picture_add(picture_of(call), mark);
    }
    return true;
}

static bool draw_circle(ModuleCall *call)
{
    const Datum *given = call->arguments;
    if (!check_size(call, "'radius' of draw.circle", given[2]) ||
        !check_size(call, "'outline' of draw.circle", option(&given[4], CIRCLE_OUTLINE))) {
        return false;
    }
    Mark mark = styled(given[3], &given[4]);
    mark.kind = MARK_DISC;
    mark.at = point_at(given);
    mark.width = mark.height = 2 * given[2].number;
    double outline = number_or(option(&given[4], CIRCLE_OUTLINE), 0);
    if (outline > 0 && outline < given[2].number) {
        picture_add_ring(picture_of(call), mark, given[2].number - outline / 2, outline);
    } else {
        picture_add(picture_of(call), mark);
    }
    return true;
}

static bool draw_line(ModuleCall *call)
{
    const Datum *given = call->arguments;
    if (!check_size(call, "'width' of draw.line", option(&given[5], LINE_WIDTH))) {
        return false;
    }
    picture_add_line(picture_of(call), styled(given[4], &given[5]), point_at(given),
                     point_at(given + 2), number_or(option(&given[5], LINE_WIDTH), 1));
    return true;
}

static bool read_alignment(ModuleCall *call, Datum align, float *across)
{
    static const char *const words[] = {"left", "center", "right"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (align.kind == DATUM_NIL || bytes_spell(align.string, align.count, words[i])) {
            *across = (float)i / 2;
            return true;
        }
    }
    return call_fail(call, "'align' of draw.text is \"left\", \"center\" or \"right\", not \"%s\"",
                     align.string);
}

static bool draw_text(ModuleCall *call)
{
    const Datum *given = call->arguments;
    if (!check_size(call, "'size' of draw.text", option(&given[4], WRITING_SIZE))) {
        return false;
    }
    char digits[32];
    Datum text = given[0];
    if (text.kind == DATUM_INTEGER || text.kind == DATUM_NUMBER) {
        int length = text.kind == DATUM_INTEGER
                         ? snprintf(digits, sizeof digits, "%" PRId64, text.integer)
                         : snprintf(digits, sizeof digits, "%.14g", text.number);
        text = (Datum){.kind = DATUM_STRING, .count = (uint32_t)length, .string = digits};
    }
    if (text.kind != DATUM_STRING) {
        return call_fail(call, "'text' of draw.text must be a string or a number");
    }
    Mark mark = styled(given[3], &given[4]);
    mark.at = point_at(given + 1);
    mark.height = number_or(option(&given[4], WRITING_SIZE), DEFAULT_TEXT_SIZE);
    mark.asset = ((const View *)call->instance)->font;
    if (!read_alignment(call, option(&given[4], WRITING_ALIGN), &mark.text.across)) {
        return false;
    }
    picture_add_text(picture_of(call), mark, text.string, text.count);
    return true;
}

static bool draw_image(ModuleCall *call)
{
    Assets *assets = &((View *)call->instance)->assets;
    const Datum *options = &call->arguments[3];
    if (!check_size(call, "'scale' of draw.image", option(options, IMAGE_SCALE))) {
        return false;
    }
    if (call->arguments[0].count == 0) {
        return call_fail(call, "'path' of draw.image takes a file's path, not an empty string");
    }
    Mark mark = styled(option(options, IMAGE_COLOR), options);
    mark.kind = MARK_IMAGE;
    mark.asset = assets_get(assets, ASSET_IMAGE, call->arguments[0].string);
    Sheet sheet = {mark.asset, integer_or(option(options, IMAGE_FRAME_WIDTH), 0),
                   integer_or(option(options, IMAGE_FRAME_HEIGHT), 0)};
    if (!mark.asset ||
        !assets_cut(assets, sheet, integer_or(option(options, IMAGE_FRAME), 0), &mark.cutout)) {
        return call_fail(call, "%s", assets_problem(assets));
    }
    double scale = number_or(option(options, IMAGE_SCALE), 1);
    Point corner = point_at(call->arguments + 1);
    mark.width = mark.cutout.width * scale;
    mark.height = mark.cutout.height * scale;
    mark.at = (Point){corner.x + mark.width / 2, corner.y + mark.height / 2};
    mark.angle = number_or(option(options, IMAGE_ANGLE), 0);
    mark.flip = integer_or(option(options, IMAGE_FLIP), false) != 0;
    picture_add(picture_of(call), mark);
    return true;
}

static bool draw_screen(ModuleCall *call)
{
    Picture *picture = picture_of(call);
    Lens lens = picture->lens;
    bool on_screen = picture->on_screen;
    picture->lens = PLAIN_LENS;
    picture->on_screen = true;
    bool succeeded = call->run_action(call, &call->arguments[0]);
    picture->lens = lens;
    picture->on_screen = on_screen;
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
    const char *flaw = view->in_window ? media_play(sound, volume) : NULL;
    return !flaw || call_fail(call, "can't play '%s': %s", sound->name, flaw);
}

/* clang-format off */
#define NUMBER(name) {name, DATUM_NUMBER, false, NULL}
#define PATH {"path", DATUM_STRING, false, NULL}
#define MAYBE(name, kind) {name, kind, true, NULL}
#define COLOR MAYBE("color", DATUM_COLOR)
#define LAYER MAYBE("layer", DATUM_INTEGER)
#define OPTIONS(...) {"options", DATUM_TABLE, true, (const Parameter[]){__VA_ARGS__, {0}}}

const ModuleFunction VIEW_FUNCTIONS[] = {
    {"draw.rect", CONDUCT_DRAWS,
     {NUMBER("x"), NUMBER("y"), NUMBER("width"), NUMBER("height"), COLOR,
      OPTIONS(LAYER, MAYBE("outline", DATUM_NUMBER), MAYBE("angle", DATUM_NUMBER))},
     NULL, "Draws a rectangle whose top left corner is at x, y.", draw_rect},
    {"draw.circle", CONDUCT_DRAWS,
     {NUMBER("x"), NUMBER("y"), NUMBER("radius"), COLOR,
      OPTIONS(LAYER, MAYBE("outline", DATUM_NUMBER))},
     NULL, "Draws a circle whose centre is at x, y.", draw_circle},
    {"draw.line", CONDUCT_DRAWS,
     {NUMBER("x1"), NUMBER("y1"), NUMBER("x2"), NUMBER("y2"), COLOR,
      OPTIONS(LAYER, MAYBE("width", DATUM_NUMBER))},
     NULL, "Draws a straight line.", draw_line},
    {"draw.text", CONDUCT_DRAWS,
     {{"text", DATUM_ANY, false, NULL}, NUMBER("x"), NUMBER("y"), COLOR,
      OPTIONS(LAYER, MAYBE("size", DATUM_NUMBER), MAYBE("align", DATUM_STRING))},
     NULL, "Draws a string or a number with its top at y. `align` says which part of it is at x.",
     draw_text},
    {"draw.image", CONDUCT_DRAWS,
     {PATH, NUMBER("x"), NUMBER("y"),
      OPTIONS(LAYER, MAYBE("frame", DATUM_INTEGER), MAYBE("frame_width", DATUM_INTEGER),
              MAYBE("frame_height", DATUM_INTEGER), MAYBE("flip", DATUM_BOOL),
              MAYBE("scale", DATUM_NUMBER), MAYBE("angle", DATUM_NUMBER), COLOR)},
     NULL, "Draws an image, or a frame of a sheet, whose top left corner is at x, y.", draw_image},
    {"draw.screen", CONDUCT_DRAWS, {{"fn", DATUM_ACTION, false, NULL}},
     NULL, "Calls fn, which draws in the screen's pixels, above the world.", draw_screen},
    {"sound.play", CONDUCT_LOOKS, {PATH, OPTIONS(MAYBE("volume", DATUM_NUMBER))},
     NULL, "Plays a sound file once, if there is a window. The volume is from 0 to 1.", play_sound},
    {0},
};
/* clang-format on */
