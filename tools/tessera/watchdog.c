#include "watchdog.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    BEATS_A_SECOND = 50,
    BEATS_TO_FINISH = 15,
    BEATS_TO_OBEY = 3 * BEATS_A_SECOND,
};

static tess_world *volatile guarded;
static pthread_t guarded_thread;
static volatile sig_atomic_t beats_allowed;
static volatile sig_atomic_t beats;
static volatile sig_atomic_t beats_since_stop;
static volatile sig_atomic_t beats_disobeyed;
static volatile sig_atomic_t running;
static volatile sig_atomic_t stop_requested;
static volatile sig_atomic_t timed_out;

/* Lua checks for an interrupt only between its own instructions. */
static void give_up(void)
{
    static const char message[] =
        "error: a script is stuck inside one library call, such as a string pattern that "
        "backtracks without end, and can't be stopped (--script-seconds)\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) > 0 ? 1 : 2);
}

static void on_beat(int signal_number)
{
    if (!pthread_equal(pthread_self(), guarded_thread)) {
        pthread_kill(guarded_thread, signal_number);
        return;
    }
    if (!running || !guarded) {
        return;
    }
    beats = beats + 1;
    beats_since_stop = stop_requested ? beats_since_stop + 1 : 0;
    if (beats <= beats_allowed && beats_since_stop <= BEATS_TO_FINISH) {
        return;
    }
    timed_out = timed_out || beats > beats_allowed;
    tess_interrupt(guarded); /* NOLINT(bugprone-signal-handler): it is made for this */
    beats_disobeyed = beats_disobeyed + 1;
    if (beats_disobeyed > BEATS_TO_OBEY) {
        give_up();
    }
}

static void on_stop(int signal_number)
{
    (void)signal_number;
    stop_requested = 1;
}

static void handle(int signal_number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

void watchdog_guard(tess_world *world, double script_seconds)
{
    double wanted = script_seconds * BEATS_A_SECOND + 1;
    struct timeval beat = {.tv_usec = world ? 1000000 / BEATS_A_SECOND : 0};
    beats_allowed = wanted < 1e9 ? (int)wanted : 1000000000;
    guarded_thread = pthread_self();
    guarded = world;
    handle(SIGVTALRM, on_beat, SA_RESTART);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){beat, beat}, NULL);
}

void watchdog_catch_stop(bool catches)
{
    stop_requested = 0;
    handle(SIGINT, catches ? on_stop : SIG_DFL, SA_RESTART);
    handle(SIGTERM, catches ? on_stop : SIG_DFL, SA_RESTART);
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
