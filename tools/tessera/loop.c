#include "loop.h"

#include "live_console.h"
#include "os/clock.h"
#include "terminal.h"
#include "watchdog.h"

#include <stdio.h>

static const double POLL_SECONDS = 0.01;

/* Further behind than this, as after a suspension, it gives up catching up. */
static const double LONGEST_LAG = 0.25;

/* A world too slow for its rate is slowed down, so that frames still come. */
static const double LONGEST_TICKING = 0.05;

/* A failure is told, and is no reason to stop the game. */
static void refresh_editor_files(const Loop *loop)
{
    session_check(loop->arguments, loop->world, tess_write_editor_files(loop->world, false));
}

Edit loop_apply_edits(Loop *loop, double now)
{
    if (!loop->watches || now < loop->next_poll) {
        return EDIT_NONE;
    }
    if (loop->next_poll == 0) {
        refresh_editor_files(loop);
    }
    loop->next_poll = now + POLL_SECONDS;
    if (!tess_files_changed(loop->world)) {
        return EDIT_NONE;
    }
    if (!session_check(loop->arguments, loop->world, tess_reload(loop->world))) {
        terminal_say("nothing was applied; the world is as it was\n");
        return EDIT_REFUSED;
    }
    loop_follow_reload(loop, now);
    return EDIT_APPLIED;
}

void loop_follow_reload(Loop *loop, double now)
{
    refresh_editor_files(loop);
    if (loop->halted) {
        terminal_say("the world goes on\n");
        loop->halted = false;
        loop->next_tick = now;
    }
}

bool loop_tick_is_due(Loop *loop, double now)
{
    /* After a reload to a faster rate, the wait that the slower one began is cut short. */
    double latest = now + 1 / tess_rate(loop->world);
    loop->next_tick = loop->next_tick < latest ? loop->next_tick : latest;
    return !loop->halted && now >= loop->next_tick;
}

bool loop_check(Loop *loop, tess_status status)
{
    loop->halted = !session_check(loop->arguments, loop->world, status);
    if (loop->halted && loop->watches && !watchdog_stop_requested()) {
        terminal_say("the world is stopped until the next good save\n");
    }
    return !loop->halted;
}

bool loop_frame_has_tick(Loop *loop, double began)
{
    return loop_goes_on(loop) && loop_tick_is_due(loop, began) &&
           os_clock_seconds() - began < LONGEST_TICKING;
}

double loop_progress(const Loop *loop, double now)
{
    return 1 - (loop->next_tick - now) * tess_rate(loop->world);
}

void loop_await_next_tick(Loop *loop, double now)
{
    if (loop->arguments->ticks < 0) {
        fflush(stdout);
        loop->next_tick = (now - loop->next_tick > LONGEST_LAG ? now : loop->next_tick) +
                          1 / tess_rate(loop->world);
    }
}

bool loop_tick(Loop *loop, double now)
{
    bool succeeded = loop_check(loop, tess_step(loop->world));
    loop_await_next_tick(loop, now);
    return succeeded;
}

void loop_wait(const Loop *loop, double now)
{
    double seconds = loop->halted ? POLL_SECONDS : loop->next_tick - now;
    if (seconds > 0) {
        os_clock_sleep(seconds < POLL_SECONDS ? seconds : POLL_SECONDS);
    }
}

bool loop_goes_on(const Loop *loop)
{
    return (!loop->halted || loop->watches) && !tess_quit_requested(loop->world, NULL) &&
           !watchdog_stop_requested() && !live_console_has_left() && !ferror(stdout);
}

void loop_print_profile(const Loop *loop)
{
    if (loop->arguments->profile || loop->arguments->trace) {
        fflush(stdout);
        session_check(loop->arguments, loop->world,
                      tess_profile(loop->world, terminal_write_to_file, stderr));
    }
}
