#include "runtime/host/guards.h"

#include <inttypes.h>

Buffer *refusal_begin(tess_world *world)
{
    buffer_clear(&world->error);
    buffer_add(&world->error, "error: ");
    return &world->error;
}

tess_status refusal_end(tess_world *world, tess_status status)
{
    buffer_add(&world->error, "\n");
    return status;
}

tess_status refuse_access(tess_world *world, bool arguments_valid)
{
    if (world && arguments_valid && world->host_api.access == MAY_LOOK) {
        return runtime_refuse(world, TESS_BUSY, "a draw system can't change the world");
    }
    /* Whatever else is wrong, this refuses. */
    return runtime_enter(world, arguments_valid, true);
}

tess_status refuse_entity(tess_world *world, tess_entity entity)
{
    return entity.bits == 0 ? runtime_refuse(world, TESS_STALE_ENTITY, "the entity is zero")
                            : runtime_refuse(world, TESS_STALE_ENTITY,
                                             "entity %" PRIu64 " has been destroyed", entity.bits);
}

tess_status refuse_for_memory(tess_world *world)
{
    return runtime_refuse(world, TESS_OUT_OF_MEMORY, "out of memory");
}

tess_status refuse_id(tess_world *world, tess_id id, bool right_sort, const char *wanted)
{
    const ResolvedId *resolved = resolved_id(world, id);
    if (!resolved) {
        return runtime_refuse(world, TESS_INVALID_ARGUMENT,
                              "this takes %s, and the id isn't one that this world has resolved",
                              wanted);
    }
    if (!right_sort) {
        return runtime_refuse(world, TESS_WRONG_TYPE, "this takes %s, and the id of '%s' isn't one",
                              wanted, resolved->name);
    }
    ResolvedId lost = *resolved;
    ids_find(&lost, world->current.definition, refusal_begin(world));
    return refusal_end(world, TESS_NOT_FOUND);
}
