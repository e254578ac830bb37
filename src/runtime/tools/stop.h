/* The runtime's side of a script that has stopped for the host's prompt. */
#ifndef RUNTIME_TOOLS_STOP_H
#define RUNTIME_TOOLS_STOP_H

#include "runtime/runtime.h"

/* For VmConfig.stopped. */
void stop_tell_host(void *context, const char *error, const char *report);

/* As runtime_enter with a scene, for the calls that the host may make at a stop too. */
tess_status stop_enter(tess_world *world, bool arguments_valid);

static inline bool stop_refuses_calls(const tess_world *world)
{
    return world->busy && !world->awaits_call;
}

#endif
