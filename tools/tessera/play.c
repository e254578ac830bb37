/* `tessera play`: each frame takes the player's input, applies edits, runs the ticks that are due
 * and draws. */
#include "live_console.h"
#include "loop.h"
#include "os/clock.h"
#include "terminal.h"
#include "watchdog.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double NOTICE_SECONDS = 3;

enum {
    MESSAGE_BYTES = 4096 /* More than a window shows. */
};

typedef struct Play {
    Loop loop;
    bool closed;
    bool paused;
    bool in_timeline; /* It is paused too, and the window moves the world. */
    double notice_ends;
    char notice[MESSAGE_BYTES];
    char refusal[MESSAGE_BYTES]; /* Why the last edit wasn't applied. */
    char failure[MESSAGE_BYTES]; /* What halted the world. */
} Play;

static void notify(Play *play, const char *text)
{
    snprintf(play->notice, sizeof play->notice, "%s", text);
    play->notice_ends = os_clock_seconds() + NOTICE_SECONDS;
}

static void keep_error(const Play *play, char *message)
{
    snprintf(message, MESSAGE_BYTES, "%s", tess_error(play->loop.world));
}

static void tick(Play *play, double now)
{
    if (!loop_tick(&play->loop, now)) {
        keep_error(play, play->failure);
    }
}

static void restart(Play *play)
{
    Loop *loop = &play->loop;
    if (loop->arguments->record || loop->arguments->replay) {
        notify(play, "a recording can't hold a restart");
    } else if (session_check(loop->arguments, loop->world,
                             tess_eval(loop->world, "world:restart()"))) {
        loop->halted = false;
        loop->next_tick = os_clock_seconds();
        play->refusal[0] = '\0';
        notify(play, "restarted");
    } else {
        keep_error(play, play->refusal);
    }
}

static void serve(Play *play, tess_window_request request)
{
    switch (request) {
    case TESS_WINDOW_CLOSE:
        play->closed = true;
        break;
    case TESS_WINDOW_PAUSE:
        play->paused = !play->paused;
        play->loop.next_tick = os_clock_seconds();
        break;
    case TESS_WINDOW_STEP:
        play->paused = true;
        if (!play->loop.halted) {
            tick(play, os_clock_seconds());
        }
        break;
    case TESS_WINDOW_RESTART:
        restart(play);
        break;
    case TESS_WINDOW_RELOADED:
        loop_follow_reload(&play->loop, os_clock_seconds());
        play->refusal[0] = '\0';
        break;
    case TESS_WINDOW_TIMELINE_OPENED:
    case TESS_WINDOW_TIMELINE_CLOSED:
        play->paused = play->in_timeline = request == TESS_WINDOW_TIMELINE_OPENED;
        play->loop.halted = false;
        play->loop.next_tick = os_clock_seconds();
        break;
    default:
        break;
    }
}

static void apply_edits(Play *play)
{
    Edit edit = loop_apply_edits(&play->loop, os_clock_seconds());
    if (edit == EDIT_REFUSED) {
        keep_error(play, play->refusal);
    } else if (edit == EDIT_APPLIED) {
        play->refusal[0] = '\0';
    }
    if (terminal_reports()[0] != '\0') {
        notify(play, terminal_reports());
        terminal_forget_reports();
    }
}

static void run_due_ticks(Play *play)
{
    double began = os_clock_seconds();
    while (!play->paused && loop_frame_has_tick(&play->loop, began)) {
        tick(play, began);
    }
}

static void draw(Play *play)
{
    Loop *loop = &play->loop;
    double now = os_clock_seconds();
    double progress = play->paused || loop->halted ? 1 : loop_progress(loop, now);
    char status[80] = "";
    if (play->paused && !play->in_timeline) {
        snprintf(status, sizeof status, "paused at tick %" PRId64 ": F6 goes on, F7 runs one tick",
                 tess_tick(loop->world));
    }
    const char *error = play->refusal[0] == '\0' && loop->halted ? play->failure : play->refusal;
    tess_status drawn = tess_window_draw(loop->world, progress,
                                         now < play->notice_ends ? play->notice : status, error);
    /* A halted world is drawn as it is, mistakes and all, and they were told of once. */
    if (!loop->halted && !loop_check(loop, drawn)) {
        keep_error(play, play->failure);
    }
    fflush(stdout);
}

static bool show_stop(void *user, const char *error, const char *report)
{
    Play *play = user;
    tess_world *world = play->loop.world;
    if (play->closed) {
        return false;
    }
    for (tess_window_request request; (request = tess_window_poll(world)) != TESS_WINDOW_NOTHING;) {
        play->closed |= request == TESS_WINDOW_CLOSE;
        if (request == TESS_WINDOW_PAUSE) {
            return false;
        }
    }
    char notice[MESSAGE_BYTES];
    snprintf(notice, sizeof notice, "%.*s: continue() at the prompt or F6 goes on",
             (int)strcspn(report, "\n"), report);
    tess_window_draw(world, 1, notice, error);
    return !play->closed;
}

static int play_until_closed(Play *play)
{
    Loop *loop = &play->loop;
    watchdog_catch_stop(true);
    if (!live_console_open(loop->arguments, loop->world, show_stop, play)) {
        return EXIT_MISTAKE;
    }
    loop->next_tick = os_clock_seconds();
    while (!play->closed && loop_goes_on(loop)) {
        for (tess_window_request request;
             (request = tess_window_poll(loop->world)) != TESS_WINDOW_NOTHING;) {
            serve(play, request);
        }
        live_console_serve();
        apply_edits(play);
        run_due_ticks(play);
        terminal_forget_reports(); /* A script's own restore is part of the game, and no news. */
        draw(play);
    }
    live_console_close();
    loop_print_profile(loop);
    int status = EXIT_SUCCESS;
    tess_quit_requested(loop->world, &status);
    return loop->halted ? EXIT_MISTAKE : status;
}

int command_play(const Arguments *arguments)
{
    tess_world *world = session_open_with_window(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    Play play = {.loop = {arguments, world, .watches = !arguments->no_watch}};
    int status = play_until_closed(&play);
    return session_close(world) ? status : EXIT_MISTAKE;
}
