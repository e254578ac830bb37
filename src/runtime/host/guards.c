/* The errors of calls that fail their checks. */
#include "runtime/host/guards.h"
#include "runtime/host/ids.h"

#include <inttypes.h>

tess_status guard_fail_access(tess_world *world, bool arguments_valid)
{
    if (world && arguments_valid && world->host_api.access == MAY_READ) {
        return runtime_fail(world, TESS_BUSY, "a draw system can't change the world");
    }
    /* Whatever else is wrong, this fails. */
    return runtime_enter(world, arguments_valid, true);
}

tess_status guard_fail_entity(tess_world *world, tess_entity entity)
{
    if (entity.bits == 0) {
        return runtime_fail(world, TESS_STALE_ENTITY, "the entity is zero");
    }
    return runtime_fail(world, TESS_STALE_ENTITY, "entity %" PRIu64 " has been destroyed",
                        entity.bits);
}

tess_status guard_fail_out_of_memory(tess_world *world)
{
    return runtime_fail(world, TESS_OUT_OF_MEMORY, "out of memory");
}

tess_status guard_fail_id(tess_world *world, tess_id id, bool right_kind, const char *wanted)
{
    const ResolvedId *resolved = ids_get(world, id);
    if (!resolved) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "this takes %s, and the id isn't one that this world has resolved",
                            wanted);
    }
    if (!right_kind) {
        return runtime_fail(world, TESS_WRONG_TYPE, "this takes %s, and the id of '%s' isn't one",
                            wanted, resolved->name);
    }
    ResolvedId lost = *resolved;
    ids_find(&lost, world->current.definition, runtime_error_begin(world));
    return runtime_error_end(world, TESS_NOT_FOUND);
}
