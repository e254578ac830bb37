#include "watchdog.h"

#include "os/process.h"
#include "os/signals.h"

#include <signal.h>

enum {
    BEATS_A_SECOND = 50,
    BEATS_TO_FINISH = 15,
    BEATS_TO_OBEY = 3 * BEATS_A_SECOND,
};

static tess_world *volatile guarded;
static volatile sig_atomic_t beats_allowed;
static volatile sig_atomic_t beats;
static volatile sig_atomic_t beats_since_stop;
static volatile sig_atomic_t beats_disobeyed;
static volatile sig_atomic_t running;
static volatile sig_atomic_t stop_requested;
static volatile sig_atomic_t timed_out;

/* Lua checks for an interrupt only between its own instructions. */
static const char STUCK[] =
    "error: a script is stuck inside one library call, such as a string pattern that "
    "backtracks without end, and can't be stopped (--script-seconds)\n";

static void on_beat(void)
{
    if (!running || !guarded) {
        return;
    }
    beats = beats + 1;
    beats_since_stop = stop_requested ? beats_since_stop + 1 : 0;
    if (beats <= beats_allowed && beats_since_stop <= BEATS_TO_FINISH) {
        return;
    }
    timed_out = timed_out || beats > beats_allowed;
    tess_interrupt(guarded);
    beats_disobeyed = beats_disobeyed + 1;
    if (beats_disobeyed > BEATS_TO_OBEY) {
        os_process_abandon(STUCK);
    }
}

static void on_stop(void)
{
    stop_requested = 1;
}

void watchdog_guard(tess_world *world, double script_seconds)
{
    double wanted = script_seconds * BEATS_A_SECOND + 1;
    beats_allowed = wanted < 1e9 ? (int)wanted : 1000000000;
    guarded = world;
    os_signals_beat(world ? on_beat : NULL, BEATS_A_SECOND);
}

void watchdog_catch_stop(bool catches)
{
    stop_requested = 0;
    os_signals_catch_stop(catches ? on_stop : NULL);
}

void watchdog_scripts_running(void *user, bool is_running)
{
    (void)user;
    beats = 0;
    beats_disobeyed = 0;
    running = is_running;
}

bool watchdog_stop_requested(void)
{
    return stop_requested;
}

bool watchdog_timed_out(void)
{
    bool did = timed_out;
    timed_out = 0;
    return did;
}
