/* What breaks in on the command. A handler may do only what a signal's handler may. */
#ifndef OS_SIGNALS_H
#define OS_SIGNALS_H

typedef void (*SignalHandler)(void);

/* Calls the handler so many times in each second of processor time, while the calling thread stands
 * still. NULL stops it. */
void os_signals_beat(SignalHandler handler, int beats_a_second);

/* For Ctrl-C, and for a request to terminate. With NULL they end the process, as at the start. */
void os_signals_catch_stop(SignalHandler handler);

/* For Ctrl-C alone, which then also cuts a wait for input short. It takes the place of the above
 * until os_signals_release_cancel. */
void os_signals_catch_cancel(SignalHandler handler);
void os_signals_release_cancel(void);

#endif
