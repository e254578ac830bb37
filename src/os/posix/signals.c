#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/signals.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

static volatile SignalHandler beat_handler;
static volatile SignalHandler stop_handler;
static volatile SignalHandler cancel_handler;
static pthread_t beating_thread;
static struct sigaction before_cancel;

static void on_beat(int signal_number)
{
    if (!pthread_equal(pthread_self(), beating_thread)) {
        pthread_kill(beating_thread, signal_number);
    } else if (beat_handler) {
        beat_handler();
    }
}

static void on_stop(int signal_number)
{
    (void)signal_number;
    stop_handler();
}

static void on_cancel(int signal_number)
{
    (void)signal_number;
    cancel_handler();
}

static void handle(int signal_number, void (*handler)(int), int flags, struct sigaction *before)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, before);
}

void os_signals_beat(SignalHandler handler, int beats_a_second)
{
    struct timeval beat = {.tv_usec = handler ? 1000000 / beats_a_second : 0};
    beating_thread = pthread_self();
    beat_handler = handler;
    handle(SIGVTALRM, on_beat, SA_RESTART, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){beat, beat}, NULL);
}

void os_signals_catch_stop(SignalHandler handler)
{
    if (handler) {
        stop_handler = handler;
    }
    handle(SIGINT, handler ? on_stop : SIG_DFL, SA_RESTART, NULL);
    handle(SIGTERM, handler ? on_stop : SIG_DFL, SA_RESTART, NULL);
}

void os_signals_catch_cancel(SignalHandler handler)
{
    cancel_handler = handler;
    handle(SIGINT, handler ? on_cancel : SIG_DFL, 0, &before_cancel);
}

void os_signals_release_cancel(void)
{
    sigaction(SIGINT, &before_cancel, NULL);
}
