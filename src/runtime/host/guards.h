/* The checks at the top of the calls of entities.h. Those run no script and print no number, so
 * they skip runtime_enter, which would cost more than they do. */
#ifndef RUNTIME_HOST_GUARDS_H
#define RUNTIME_HOST_GUARDS_H

#include "runtime/runtime.h"

/* These set the world's error and return the status. */
COLD tess_status guard_fail_access(tess_world *world, bool arguments_valid);
COLD tess_status guard_fail_entity(tess_world *world, tess_entity entity);
COLD tess_status guard_fail_out_of_memory(tess_world *world);

/* `wanted` is such as "a component". If the id is of the right kind, its name has gone. */
COLD tess_status guard_fail_id(tess_world *world, tess_id id, bool right_kind, const char *wanted);

/* A write between ticks is noted too. */
static inline bool guard_allows(tess_world *world, Permission access)
{
    if (!world || !world->current.instance) {
        return false;
    }
    if (world->busy) {
        return world->host_api.access >= access;
    }
    if (access == MAY_WRITE) {
        runtime_note_write(world);
    }
    return true;
}

#endif
