/* The process's signals: Ctrl-C, and the timer that limits scripts. The timer counts processor
 * time, so a script that waits on a full pipe or a suspended process isn't taken for an endless
 * loop. */
#ifndef TESSERA_WATCHDOG_H
#define TESSERA_WATCHDOG_H

#include "tessera/tessera.h"

/* NULL stops it, which must happen before the world is destroyed. */
void watchdog_guard(tess_world *world, double script_seconds);

/* For tess_world_options.scripts_running. */
void watchdog_scripts_running(void *user, bool running);

/* Whether Ctrl-C or a request to terminate has come. A script that is running then has a moment to
 * finish its tick before it is interrupted. */
bool watchdog_stop_requested(void);

/* Until this is called, and after it is called with false, those signals end the process. */
void watchdog_catch_stop(bool catches);

/* Whether the time limit has interrupted a script since this was last asked. */
bool watchdog_timed_out(void);

#endif
