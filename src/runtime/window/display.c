/* Joins a window to whichever version is current: its events go to `input`, and its frames come
 * from `view`, the draw systems, the inspector and the overlay. Its speakers follow `audio`. */
#include "runtime/window/display.h"

#include "modules/view/window.h"

#include "modules/audio/playback.h"
#include "modules/input/input.h"
#include "modules/view/picking.h"
#include "modules/view/ui/status_overlay.h"
#include "os/clock.h"
#include "runtime/tools/stop.h"
#include "runtime/window/frames.h"
#include "runtime/window/inspector.h"
#include "runtime/window/timeline.h"

#include <math.h>

/* By USB HID usage. */
enum {
    KEY_F1 = 58,
    KEY_F3 = 60,
    KEY_F5 = 62,
    KEY_F6 = 63,
    KEY_F7 = 64,
    KEY_F8 = 65,
};

struct Display {
    Window *window;
    DrawList blank; /* For a scene that has stopped using `view`. */
    DrawList overlay;
    Inspector inspector;
    Timeline timeline;
    Playback playback;
    double drawn_at;
    bool shows_colliders;
};

void display_free(Display *display)
{
    if (display) {
        playback_stop(&display->playback);
        window_close(display->window);
        draw_list_free(&display->overlay);
        inspector_free(&display->inspector);
        timeline_free(&display->timeline);
        mem_free(display);
    }
}

const Inspector *display_inspector(const Display *display)
{
    return display && display->inspector.is_open ? &display->inspector : NULL;
}

void display_follow_version(Display *display, bool is_edit)
{
    if (display) {
        inspector_follow_version(&display->inspector, is_edit);
    }
}

void display_follow_rewind(Display *display, const Instance *from, const Instance *to)
{
    if (display) {
        inspector_follow_rewind(&display->inspector, from, to);
    }
}

/* NULL if the scene doesn't use it. */
static Audio *audio_of(const tess_world *world)
{
    return modules_instance(world->current.modules, &AUDIO_MODULE);
}

static void open_display(tess_world *world)
{
    View *view = frames_view(world);
    Display *display = mem_zeroed(&world->memory, 1, sizeof *display);
    const char *why = "out of memory";
    view_begin_draw_list(view);
    if (display) {
        draw_list_begin(&display->blank, &world->memory, view->draw_list.width,
                        view->draw_list.height);
        display->window = window_open(&world->memory, view_title(view), view->draw_list.width,
                                      view->draw_list.height, &why);
    }
    if (!display || !display->window) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "can't open a window: %s", why);
        display_free(display);
        return;
    }
    playback_begin(&display->playback, audio_of(world));
    display->drawn_at = os_clock_seconds();
    view->in_window = true;
    view->sound_queue = NULL;
    world->display = display;
}

tess_status tess_window_open(tess_world *world)
{
    tess_status status = runtime_enter(world, true, true);
    if (status != TESS_OK) {
        return status;
    }
    if (!world->display && frames_require_view(world, "open a window")) {
        open_display(world);
    }
    return runtime_leave(world);
}

static tess_window_request press_own_key(Display *display, const WindowEvent *event)
{
    if (event->repeats && event->control != KEY_F7) {
        return TESS_WINDOW_NOTHING;
    }
    switch (event->control) {
    case KEY_F1:
        inspector_toggle(&display->inspector);
        return TESS_WINDOW_NOTHING;
    case KEY_F3:
        display->shows_colliders = !display->shows_colliders;
        return TESS_WINDOW_NOTHING;
    case KEY_F5:
        return TESS_WINDOW_RESTART;
    case KEY_F6:
        return TESS_WINDOW_PAUSE;
    case KEY_F7:
        return TESS_WINDOW_STEP;
    default:
        return TESS_WINDOW_NOTHING;
    }
}

static void advance_timeline(tess_world *world, double dt)
{
    Display *display = world->display;
    timeline_advance(&display->timeline, world, display->inspector.selection,
                     inspector_is_editing(&display->inspector), dt);
}

static bool offer_to_inspector(tess_world *world, const WindowEvent *event)
{
    Display *display = world->display;
    if (!display->inspector.is_open || stop_enter(world, true) != TESS_OK) {
        return false;
    }
    bool is_taken = inspector_take_event(&display->inspector, world, display->window,
                                         frames_view(world), event);
    /* At once, since a tap's release comes before the next frame. */
    if (display->timeline.is_looping && inspector_is_editing(&display->inspector)) {
        advance_timeline(world, 0);
    }
    runtime_leave(world);
    return is_taken;
}

static tess_window_request take_event(tess_world *world, const WindowEvent *event)
{
    Controls *controls = &world->controls;
    for (uint32_t i = 0; i < event->count; i++) {
        input_set_control(controls, event->control + i, event->strengths[i]);
    }
    if (event->closes) {
        return TESS_WINDOW_CLOSE;
    }
    if (event->strengths[0] > 0 && !world->options.no_author_keys &&
        !input_binds(controls->input, event->control)) {
        return press_own_key(world->display, event);
    }
    return TESS_WINDOW_NOTHING;
}

/* Its bar lies over all else. With the inspector closed, it takes the click that selects. */
static bool offer_mouse_to_timeline(tess_world *world, const WindowEvent *event)
{
    Display *display = world->display;
    const View *view = frames_view(world);
    if (!display->timeline.is_open || world->is_stopped) {
        return false;
    }
    if (timeline_take_mouse(&display->timeline, world, window_size(display->window), event)) {
        return true;
    }
    if (display->inspector.is_open || !view || event->control != CONTROL_MOUSE ||
        event->strengths[0] == 0) {
        return false;
    }
    inspector_select(&display->inspector,
                     picking_entity_at(view, window_to_frame(display->window, event->at)));
    return true;
}

static bool offer_key_to_timeline(tess_world *world, const WindowEvent *event)
{
    Timeline *timeline = &world->display->timeline;
    if (world->is_stopped || world->options.no_author_keys || event->strengths[0] == 0) {
        return false;
    }
    if (timeline->is_open) {
        return timeline_take_key(timeline, world, event);
    }
    if (event->control != KEY_F8 || event->repeats || input_binds(world->controls.input, KEY_F8)) {
        return false;
    }
    timeline_open(timeline, world);
    return true;
}

/* Through the transform of the last frame, which is what the player was pointing at. */
static void feed_mouse(const Display *display, const View *view, Controls *controls)
{
    ViewTransform transform = view ? view->draw_list.transform : IDENTITY_TRANSFORM;
    Point at = window_pointer(display->window);
    if (transform.zoom > 0) {
        input_set_mouse(controls, (Mouse){(at.x - transform.shift.x) / transform.zoom,
                                          (at.y - transform.shift.y) / transform.zoom, at.x, at.y});
    }
}

tess_window_request tess_window_poll(tess_world *world)
{
    if (!world || !world->display || stop_refuses_calls(world)) {
        return TESS_WINDOW_NOTHING;
    }
    Display *display = world->display;
    tess_window_request request = TESS_WINDOW_NOTHING;
    WindowEvent event;
    while (request == TESS_WINDOW_NOTHING && window_next_event(display->window, &event)) {
        if (offer_mouse_to_timeline(world, &event)) {
            continue;
        }
        if (!offer_to_inspector(world, &event) && !offer_key_to_timeline(world, &event)) {
            request = take_event(world, &event);
        }
        if (display->inspector.has_reloaded) {
            display->inspector.has_reloaded = false;
            request = TESS_WINDOW_RELOADED;
        }
    }
    window_take_text(display->window, inspector_is_typing(&display->inspector));
    feed_mouse(display, frames_view(world), &world->controls);
    if (request == TESS_WINDOW_NOTHING && !world->is_stopped) {
        request = timeline_next_request(&display->timeline);
    }
    return request;
}

static void compose(tess_world *world, View *view, double progress, double dt)
{
    Display *display = world->display;
    view->in_window = true;
    progress = progress >= 0 ? fmin(progress, 1) : 0;
    view_begin_frame(view, progress);
    /* One that never ends would otherwise hold up every frame for the whole time limit. */
    if (!view->draw_systems_failed) {
        view->draw_systems_failed = !frames_run_draw_systems(world, dt);
    }
    if (display->shows_colliders) {
        frames_draw_colliders(view);
    }
    draw_list_sort(&view->draw_list);
    timeline_draw_trail(&display->timeline, world, &view->draw_list);
    bool shows_selection = display->inspector.is_open || display->timeline.is_open;
    Entity selection = shows_selection ? display->inspector.selection : 0;
    if (selection != 0 && store_alive(&world->current.instance->ecs.store, selection)) {
        picking_add_outline(view, selection, progress);
    }
}

static void draw(tess_world *world, double progress, const char *notice, const char *error)
{
    Display *display = world->display;
    double now = os_clock_seconds();
    double dt = now - display->drawn_at;
    display->drawn_at = now;
    Timeline *timeline = &display->timeline;
    advance_timeline(world, dt);
    if (timeline->is_open) {
        progress = timeline_progress(timeline, world);
    }
    View *view = frames_view(world);
    /* A stopped script keeps the last frame up. */
    if (view && world->is_stopped && view->draw_list.width == 0) {
        view_begin_draw_list(view);
    } else if (view && !world->is_stopped) {
        compose(world, view, progress, dt);
    }
    if (timeline->is_open) {
        playback_hold(&display->playback, dt);
    } else {
        playback_follow(&display->playback, audio_of(world), view ? view->camera : (Point){0}, dt);
    }
    Point size = window_size(display->window);
    draw_list_begin(&display->overlay, &world->memory, (int)size.x, (int)size.y);
    notice = view ? notice : "This scene has no 'use: [view]'.";
    double above = status_overlay_add_error(&display->overlay, timeline_error(timeline, error));
    double below = timeline_draw_bar(timeline, world, &display->overlay);
    window_keep_bottom_clear(display->window, below);
    if (timeline->is_open) {
        above += status_overlay_add_notice_at_top(&display->overlay, notice, above);
    } else {
        below = status_overlay_add_notice(&display->overlay, notice);
    }
    if (display->inspector.is_open) {
        inspector_draw(&display->inspector, world->current.instance, &display->overlay, above,
                       below, progress);
    }
    const char *problem = window_show(display->window, view ? view_title(view) : "Tessera",
                                      view ? &view->draw_list : &display->blank, &display->overlay);
    if (problem) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "can't draw: %s", problem);
    }
}

tess_status tess_window_draw(tess_world *world, double progress, const char *notice,
                             const char *error)
{
    tess_status status = stop_enter(world, true);
    if (status != TESS_OK) {
        return status;
    }
    if (world->display) {
        draw(world, progress, notice, error);
    } else {
        diag_error(&world->diagnostics, (SourceLoc){0}, "no window is open");
    }
    return runtime_leave(world);
}

/* A box is as wide as its longest line, even where the screen isn't. */
bool tess_message_box(const char *title, const char *text)
{
    enum {
        BOX_COLUMNS = 64,
        BOX_ROWS = 24
    };
    if (!title || !text) {
        return false;
    }
    Buffer rows = {.memory = &(Memory){0}};
    status_overlay_wrap(text, BOX_COLUMNS, BOX_ROWS, &rows);
    bool was_shown = window_show_message(title, rows.failed ? text : buffer_string(&rows));
    buffer_free(&rows);
    return was_shown;
}
