/* How the timeline looks: a line of where it is, the track with its marks, and a line of keys. */
#include "runtime/window/timeline.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    TEXT_SIZE = 13,
    MARGIN = 12,
    /* From the bar's top. */
    STATUS_TOP = 4,
    TRACK_MIDDLE = 32,
    KEYS_TOP = 44,
    TRACK_HEIGHT = 6,
    MARK_HEIGHT = 14,
    MARK_WIDTH = 3,
    CURSOR_HEIGHT = 18,
    CURSOR_WIDTH = 5,
};

static const uint32_t BAR_COLOR = 0x101820ff;
static const uint32_t PAST_COLOR = 0x4f8fd9ff;
static const uint32_t UNDONE_COLOR = 0x4a5563ff;
static const uint32_t LOOP_COLOR = 0xff7a00ff;
static const uint32_t EDIT_COLOR = 0xffe14aff;
static const uint32_t LOSS_COLOR = 0xff4545ff;
static const uint32_t TEXT_COLOR = 0xffffffff;
static const uint32_t KEYS_COLOR = 0x9fb0c4ff;

static double x_of(const tess_world *world, double width, int64_t place)
{
    int64_t start = history_start(world);
    int64_t span = history_end(&world->history) - start;
    double share = span > 0 ? fmax((double)(place - start) / (double)span, 0) : 1;
    return MARGIN + share * (width - 2 * MARGIN);
}

int64_t timeline_place_at(const tess_world *world, double width, double x)
{
    int64_t start = history_start(world);
    double share = fmin(fmax((x - MARGIN) / fmax(width - 2 * MARGIN, 1), 0), 1);
    return start + llround(share * (double)(history_end(&world->history) - start));
}

static double top_of(const DrawList *overlay)
{
    return overlay->height - TIMELINE_BAR_HEIGHT;
}

/* Centred on the track. */
static void add_box(DrawList *overlay, uint32_t color, double middle, double width, double height)
{
    draw_list_add(overlay, (DrawCommand){.kind = DRAW_BOX,
                                         .color = color,
                                         .at = {middle, top_of(overlay) + TRACK_MIDDLE},
                                         .width = width,
                                         .height = height});
}

static void add_stretch(DrawList *overlay, const tess_world *world, uint32_t color, int64_t from)
{
    double left = x_of(world, overlay->width, from);
    double right = overlay->width - MARGIN;
    add_box(overlay, color, (left + right) / 2, right - left, TRACK_HEIGHT);
}

/* Those from before the history's start gather at its left end. */
static void add_marks(DrawList *overlay, const tess_world *world)
{
    const Keyframes *keyframes = &world->history.keyframes;
    for (uint32_t i = 0; i < keyframes->list.count; i++) {
        const Keyframe *keyframe = &keyframes->list.items[i];
        if (keyframe->mark != MARK_NONE) {
            add_box(overlay, keyframe->mark == MARK_LOSS ? LOSS_COLOR : EDIT_COLOR,
                    x_of(world, overlay->width, keyframe->place), MARK_WIDTH, MARK_HEIGHT);
        }
    }
}

static void add_text(DrawList *overlay, uint32_t color, double top, const char *text)
{
    DrawCommand style = {
        .color = color, .at = {MARGIN, top_of(overlay) + top}, .height = TEXT_SIZE};
    draw_list_add_text(overlay, style, text, strlen(text));
}

static void add_status(DrawList *overlay, const Timeline *timeline, const tess_world *world)
{
    const History *history = &world->history;
    double seconds = (double)(history_end(history) - history->place) / tess_rate(world);
    char when[32] = "the present";
    if (history->place < history_end(history)) {
        snprintf(when, sizeof when, "%.2f s back", seconds);
    }
    char status[160];
    snprintf(status, sizeof status, "%stick %" PRId64 ", %s%s",
             timeline->is_looping ? "looping: " : "", tess_tick(world), when,
             timeline->trail.entity == 0 ? ". Click an entity to see its trail" : "");
    add_text(overlay, TEXT_COLOR, STATUS_TOP, status);
}

double timeline_draw_bar(const Timeline *timeline, const tess_world *world, DrawList *overlay)
{
    _Static_assert(2 * TRACK_MIDDLE == TIMELINE_BAR_HEIGHT, "the bar is centred on the track");
    if (!timeline->is_open) {
        return 0;
    }
    int64_t place = world->history.place;
    add_box(overlay, BAR_COLOR, overlay->width / 2.0, overlay->width, TIMELINE_BAR_HEIGHT);
    add_stretch(overlay, world, PAST_COLOR, history_start(world));
    if (timeline->is_looping) {
        add_stretch(overlay, world, LOOP_COLOR, timeline->loop_start);
    } else {
        add_stretch(overlay, world, UNDONE_COLOR, place);
    }
    add_box(overlay, TEXT_COLOR, x_of(world, overlay->width, place), CURSOR_WIDTH, CURSOR_HEIGHT);
    add_marks(overlay, world);
    add_status(overlay, timeline, world);
    add_text(overlay, KEYS_COLOR, KEYS_TOP,
             "Arrows scrub | L loops | Enter plays on | F8 returns | E: before the last edit");
    return TIMELINE_BAR_HEIGHT;
}
