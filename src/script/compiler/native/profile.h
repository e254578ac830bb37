/* Where compiled code still spends time in Lua's own functions and in the VM. While profiling, the
 * first runs of each slow path are timed, and then one in every few, less any compiled code that it
 * calls. */
#ifndef SCRIPT_COMPILER_NATIVE_PROFILE_H
#define SCRIPT_COMPILER_NATIVE_PROFILE_H

#include "script/compiler/native/state.h"

typedef struct Timing {
    double began; /* Zero if this run isn't timed. */
    double compiled_before;
    bool is_among_first;
} Timing;

void profile_start(Native *native);

Timing profile_sample(Site *site);
void profile_add_sample(Site *site, Timing timing);

/* The site's frames must be pushed. An error before profile_end only loses that sample. */
static inline Timing profile_begin(Site *site)
{
    return site->native->is_profiling ? profile_sample(site) : (Timing){0};
}

static inline void profile_end(Site *site, Timing timing)
{
    if (timing.began != 0) {
        profile_add_sample(site, timing);
    }
}

/* Runs an entry, keeping its time out of any slow path's that is being timed. */
int profile_enter(Native *native, uintptr_t entry, LuaValue *function, int argument_count);

#endif
