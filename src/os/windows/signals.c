#include "os/signals.h"

#include <stdbool.h>
#include <stdint.h>
#include <windows.h>

static volatile SignalHandler beat_handler;
static volatile SignalHandler stop_handler;
static volatile SignalHandler cancel_handler;
static volatile bool is_cancelling;
static HANDLE beating_thread;
static DWORD beat_milliseconds;

static uint64_t milliseconds_worked(void)
{
    FILETIME created;
    FILETIME ended;
    FILETIME in_kernel;
    FILETIME in_program = {0};
    GetThreadTimes(beating_thread, &created, &ended, &in_kernel, &in_program);
    return ((uint64_t)in_program.dwHighDateTime << 32 | in_program.dwLowDateTime) / 10000;
}

static DWORD WINAPI keep_beat(void *unused)
{
    (void)unused;
    for (uint64_t next = milliseconds_worked() + beat_milliseconds;;) {
        Sleep(beat_milliseconds / 2);
        uint64_t now = milliseconds_worked();
        if (now < next) {
            continue;
        }
        /* One beat at a time, or those that were missed would all be charged to the next script. */
        next = (now - next < beat_milliseconds ? next : now) + beat_milliseconds;
        SuspendThread(beating_thread);
        /* Only this waits until the thread has really stopped. */
        GetThreadContext(beating_thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
        if (beat_handler) {
            beat_handler();
        }
        ResumeThread(beating_thread);
    }
    return 0;
}

void os_signals_beat(SignalHandler handler, int beats_a_second)
{
    beat_handler = handler;
    if (!beating_thread) {
        beat_milliseconds = 1000 / (DWORD)beats_a_second;
        beating_thread = OpenThread(THREAD_ALL_ACCESS, false, GetCurrentThreadId());
        CloseHandle(CreateThread(NULL, 0, keep_beat, NULL, 0, NULL));
    }
}

/* It runs on a thread of its own. Returning false ends the process. */
static BOOL WINAPI on_control(DWORD event)
{
    SignalHandler handler = is_cancelling && event == CTRL_C_EVENT ? cancel_handler : stop_handler;
    if (handler) {
        handler();
    }
    return handler != NULL;
}

static void listen_to_console(void)
{
    static bool listens;
    if (!listens) {
        listens = SetConsoleCtrlHandler(on_control, true);
    }
}

void os_signals_catch_stop(SignalHandler handler)
{
    stop_handler = handler;
    listen_to_console();
}

void os_signals_catch_cancel(SignalHandler handler)
{
    cancel_handler = handler;
    is_cancelling = true;
    listen_to_console();
}

void os_signals_release_cancel(void)
{
    is_cancelling = false;
}
