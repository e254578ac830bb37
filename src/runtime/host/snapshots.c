/* The public calls that take, restore and free snapshots. A handle is a number that is never given
 * twice, so one that has been freed is known for what it is. */
#include "runtime/host/snapshots.h"

#include "base/hash.h"
#include "runtime/host/guards.h"
#include "runtime/transition.h"

#include <string.h>

struct HeldSnapshot {
    uint64_t handle;
    Snapshot *snapshot;
};

/* All of an instance's snapshots must be in one memory, but its limit is the history's alone. */
static Snapshot *take_past_limit(tess_world *world, const Snapshot *earlier)
{
    SnapshotMemory *memory = &world->history.keyframes.memory;
    size_t limit = memory->memory.limit;
    memory->memory.limit = 0;
    Snapshot *snapshot = snapshot_take(memory, world->current.instance, earlier);
    memory->memory.limit = limit;
    return snapshot;
}

/* Zero when memory ran out. */
static uint64_t take(tess_world *world)
{
    HostApi *host_api = &world->host_api;
    uint32_t count = host_api->snapshots.count;
    if (!ARRAY_RESERVE(&world->memory, host_api->snapshots, (size_t)count + 1)) {
        return 0;
    }
    Snapshot *snapshot =
        take_past_limit(world, count > 0 ? host_api->snapshots.items[count - 1].snapshot : NULL);
    if (!snapshot) {
        return 0;
    }
    /* They count from a number that is their world's own, so that another knows them for wrong. */
    uint64_t handle = (hash_word(0, (uintptr_t)world) >> 1) + ++host_api->snapshots_taken;
    host_api->snapshots.items[host_api->snapshots.count++] = (HeldSnapshot){handle, snapshot};
    return handle;
}

tess_status tess_snapshot_take(tess_world *world, tess_snapshot *out)
{
    if (!out) {
        return guard_fail_access(world, false);
    }
    *out = (tess_snapshot){0};
    tess_status status = runtime_enter(world, true, true);
    if (status != TESS_OK) {
        return status;
    }
    out->bits = take(world);
    if (out->bits == 0) {
        diag_out_of_memory(&world->diagnostics);
    }
    return runtime_leave(world);
}

static tess_status find(tess_world *world, tess_snapshot snapshot, uint32_t *index)
{
    if (!world || world->busy) {
        return runtime_enter(world, true, false);
    }
    for (*index = 0; *index < world->host_api.snapshots.count; ++*index) {
        if (world->host_api.snapshots.items[*index].handle == snapshot.bits) {
            return TESS_OK;
        }
    }
    return runtime_fail(world, TESS_INVALID_ARGUMENT,
                        "the snapshot has been freed, or isn't one that this world took");
}

tess_status tess_snapshot_restore(tess_world *world, tess_snapshot snapshot)
{
    uint32_t index = 0;
    tess_status status = find(world, snapshot, &index);
    if (status == TESS_OK) {
        status = runtime_enter(world, true, true);
    }
    if (status != TESS_OK) {
        return status;
    }
    if (transition_rewind(world, world->host_api.snapshots.items[index].snapshot, false)) {
        history_after_replacement(world, true);
    }
    return runtime_leave(world);
}

tess_status tess_snapshot_free(tess_world *world, tess_snapshot snapshot)
{
    if (world && snapshot.bits == 0) {
        return TESS_OK;
    }
    uint32_t index = 0;
    tess_status status = find(world, snapshot, &index);
    if (status != TESS_OK) {
        return status;
    }
    HeldSnapshot *held = &world->host_api.snapshots.items[index];
    snapshot_free(held->snapshot);
    memmove(held, held + 1, (--world->host_api.snapshots.count - index) * sizeof *held);
    if (world->host_api.snapshots.count == 0) {
        snapshot_memory_trim(&world->history.keyframes.memory);
    }
    return TESS_OK;
}

void host_snapshots_free(HostApi *host_api)
{
    for (uint32_t i = 0; i < host_api->snapshots.count; i++) {
        snapshot_free(host_api->snapshots.items[i].snapshot);
    }
    mem_free(host_api->snapshots.items);
}
