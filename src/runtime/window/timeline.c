/* What the timeline's keys do, and its moves and its loop. */
#include "runtime/window/timeline.h"

#include "runtime/history/rewind.h"

/* By USB HID usage. */
enum {
    KEY_E = 8,
    KEY_L = 15,
    KEY_ENTER = 40,
    KEY_F5 = 62,
    KEY_F6 = 63,
    KEY_F7 = 64,
    KEY_F8 = 65,
    KEY_HOME = 74,
    KEY_END = 77,
    KEY_RIGHT = 79,
    KEY_LEFT = 80,
    KEY_DOWN = 81,
    KEY_UP = 82,
    KEY_PAD_ENTER = 88,
};

static const double REFUSAL_SECONDS = 3;
static const double LONGEST_FRAME = 0.05; /* A world too slow for its rate loops more slowly. */
static const double REST_SECONDS = 0.5;   /* At the loop's end, to see how it came out. */

/* A move applies today's files, and would take an edit from under the host's watcher. */
static const double LONGEST_WAIT_FOR_EDIT = 0.25;

void timeline_free(Timeline *timeline)
{
    trail_free(&timeline->trail);
    buffer_free(&timeline->error);
    *timeline = (Timeline){0};
}

void timeline_open(Timeline *timeline, tess_world *world)
{
    ASSERT(!timeline->is_open);
    const char *obstacle = rewind_obstacle(world);
    if (obstacle) {
        timeline->refusal = obstacle;
        timeline->refusal_left = REFUSAL_SECONDS;
        return;
    }
    *timeline = (Timeline){.is_open = true,
                           .request = TESS_WINDOW_TIMELINE_OPENED,
                           .edits = world->history.edits,
                           .error = {.memory = &world->memory}};
}

static void close_now(Timeline *timeline, tess_world *world)
{
    timeline_free(timeline);
    timeline->request = TESS_WINDOW_TIMELINE_CLOSED;
    /* The keys that scrubbed aren't presses for the game. */
    rewind_hand_over_input(world);
}

static int64_t shown_place(const Timeline *timeline, const tess_world *world)
{
    return timeline->move == MOVE_TO_GOAL ? timeline->goal : world->history.place;
}

static void aim_at(Timeline *timeline, int64_t place)
{
    timeline->move = MOVE_TO_GOAL;
    timeline->goal = place;
}

static void scrub_to(Timeline *timeline, const tess_world *world, int64_t place)
{
    int64_t start = history_start(world);
    int64_t end = history_end(&world->history);
    place = place > start ? place : start;
    place = place < end ? place : end;
    timeline->is_looping = false;
    timeline->move = MOVE_NONE;
    if (place != world->history.place) {
        aim_at(timeline, place);
    }
}

static void toggle_loop(Timeline *timeline, const tess_world *world)
{
    int64_t place = shown_place(timeline, world);
    if (timeline->is_looping) {
        scrub_to(timeline, world, timeline->loop_start);
    } else if (place < history_end(&world->history)) {
        timeline->is_looping = true;
        timeline->loop_start = place;
        aim_at(timeline, place);
    }
}

/* Zero for a key that doesn't scrub. */
static int64_t steps_for_key(const tess_world *world, const WindowEvent *event)
{
    int64_t second = (int64_t)fmax(round(tess_rate(world)), 1);
    int64_t step = event->repeats ? 2 : 1; /* Keys repeat at about half the usual rate. */
    switch (event->control) {
    case KEY_LEFT:
        return -step;
    case KEY_RIGHT:
    case KEY_F7:
        return step;
    case KEY_DOWN:
        return -second;
    case KEY_UP:
        return second;
    case KEY_HOME:
        return -(int64_t)UINT32_MAX;
    case KEY_END:
        return UINT32_MAX;
    default:
        return 0;
    }
}

static void press_key(Timeline *timeline, tess_world *world, uint32_t key)
{
    if (key == KEY_L) {
        toggle_loop(timeline, world);
    } else if (key == KEY_E) {
        timeline->is_looping = false;
        timeline->move = MOVE_TO_EDIT;
    } else if (key == KEY_F8) {
        scrub_to(timeline, world, history_end(&world->history));
        timeline->closes = true;
    } else {
        timeline->closes = true;
    }
}

/* The arrows stay the game's too, so that one which is held as play goes on is known to be. */
bool timeline_take_key(Timeline *timeline, tess_world *world, const WindowEvent *event)
{
    uint32_t key = event->control;
    int64_t steps = steps_for_key(world, event);
    if (steps != 0) {
        scrub_to(timeline, world, shown_place(timeline, world) + steps);
        return key == KEY_F7;
    }
    if (key == KEY_F5 && !input_binds(world->controls.input, key)) {
        close_now(timeline, world);
        return false;
    }
    if (key != KEY_L && key != KEY_E && key != KEY_F8 && key != KEY_F6 && key != KEY_ENTER &&
        key != KEY_PAD_ENTER) {
        return false;
    }
    if (!event->repeats) {
        press_key(timeline, world, key);
    }
    return true;
}

bool timeline_take_mouse(Timeline *timeline, const tess_world *world, Point size,
                         const WindowEvent *event)
{
    ASSERT(timeline->is_open);
    bool is_press = event->count > 0 && event->strengths[0] > 0;
    bool is_button = event->count > 0 && event->control == CONTROL_MOUSE;
    if (is_button && is_press) {
        timeline->is_dragging = event->at.y >= size.y - TIMELINE_BAR_HEIGHT;
    }
    if (timeline->is_dragging && (is_button || event->moves)) {
        scrub_to(timeline, world, timeline_place_at(world, size.x, event->at.x));
        timeline->is_dragging = is_press || event->moves;
        return true;
    }
    return false;
}

tess_window_request timeline_next_request(Timeline *timeline)
{
    tess_window_request request = timeline->request;
    timeline->request = TESS_WINDOW_NOTHING;
    return request;
}

static bool has_error(const Timeline *timeline)
{
    return timeline->error.length > 0 || timeline->error.failed;
}

static void follow_edits(Timeline *timeline, const tess_world *world)
{
    if (timeline->edits == world->history.edits) {
        return;
    }
    timeline->edits = world->history.edits;
    trail_note_edit(&timeline->trail);
    buffer_clear(&timeline->error);
    if (timeline->is_looping) {
        aim_at(timeline, timeline->loop_start);
    }
}

static bool waits_for_edit(Timeline *timeline, const tess_world *world, double dt)
{
    timeline->waited += dt;
    return timeline->waited - dt < LONGEST_WAIT_FOR_EDIT &&
           files_find_changed(&world->current.definition->files, true);
}

static void make_move(Timeline *timeline, tess_world *world)
{
    int64_t end = history_end(&world->history);
    if (timeline->move == MOVE_TO_EDIT) {
        rewind_to_edit(world);
    } else {
        rewind_to(world, timeline->goal < end ? timeline->goal : end);
    }
    timeline->move = MOVE_NONE;
    timeline->lag = timeline->waited = 0;
    buffer_clear(&timeline->error);
    if (timeline->is_looping) {
        trail_record(&timeline->trail, world);
    }
}

static void run_loop(Timeline *timeline, tess_world *world, double dt)
{
    const History *history = &world->history;
    timeline->lag += fmin(dt, LONGEST_FRAME);
    while (history->place < history_end(history) && timeline->lag * tess_rate(world) >= 1) {
        timeline->lag -= 1 / tess_rate(world);
        if (!rewind_redo_step(world)) {
            return;
        }
        trail_record(&timeline->trail, world);
    }
    if (history->place == history_end(history) && timeline->lag >= REST_SECONDS) {
        aim_at(timeline, timeline->loop_start);
    }
}

/* What each move's restore has to report was reported when the files were saved. */
static void keep_only_errors(Timeline *timeline, tess_world *world, const Diagnostics *before)
{
    if (world->diagnostics.error_count == before->error_count) {
        diag_rewind(&world->diagnostics, before);
    } else {
        runtime_flush(world, &timeline->error);
        timeline->closes = false;
    }
}

void timeline_advance(Timeline *timeline, tess_world *world, Entity selection, bool is_held,
                      double dt)
{
    timeline->refusal_left -= dt;
    if (!timeline->is_open || world->is_stopped) {
        return;
    }
    const Diagnostics before = world->diagnostics;
    follow_edits(timeline, world);
    trail_follow(&timeline->trail, world, selection);
    if (world->vm_config.was_written) {
        trail_note_edit(&timeline->trail);
    }
    bool loops = timeline->is_looping && !has_error(timeline) && !timeline->closes;
    if (loops && is_held && world->history.place > timeline->loop_start &&
        world->history.place > history_start(world)) {
        aim_at(timeline, timeline->loop_start);
    }
    if (timeline->move != MOVE_NONE) {
        if (waits_for_edit(timeline, world, dt)) {
            return;
        }
        make_move(timeline, world);
    } else if (loops && !is_held) {
        run_loop(timeline, world, dt);
    }
    keep_only_errors(timeline, world, &before);
    if (timeline->closes) {
        close_now(timeline, world);
    }
}

double timeline_progress(const Timeline *timeline, const tess_world *world)
{
    bool is_running = timeline->is_looping && !has_error(timeline) &&
                      world->history.place < history_end(&world->history);
    return is_running ? timeline->lag * tess_rate(world) : 1;
}

void timeline_draw_trail(const Timeline *timeline, const tess_world *world, DrawList *draw_list)
{
    trail_draw(&timeline->trail, timeline->is_looping ? timeline->loop_start : world->history.place,
               draw_list);
}

const char *timeline_error(const Timeline *timeline, const char *hosts)
{
    if (has_error(timeline)) {
        return timeline->error.failed ? "error: out of memory" : timeline->error.bytes;
    }
    return timeline->refusal_left > 0 ? timeline->refusal : hosts;
}
