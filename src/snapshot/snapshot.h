/* A world of the past, in memory: all that a save holds, copied from the pools as it lies. It never
 * changes, and shares with an earlier one whatever is the same. Opening one gives what reading a
 * save does, so going back to it is a reload from that world to today's files.
 *
 * It keeps the definition that its world was running, and that world's derivations and remembered
 * scenes, so it must be freed before the world's Memory goes. */
#ifndef SNAPSHOT_SNAPSHOT_H
#define SNAPSHOT_SNAPSHOT_H

#include "save/save.h"

typedef struct Snapshot Snapshot;

/* What some snapshots hold. It is apart from the world's, so scripts aren't charged for it. */
typedef struct SnapshotMemory {
    Memory memory;           /* Also counts what they keep alive in the world's. */
    size_t derivation_bytes; /* The part of that which no scene's account covers. */
    uint64_t instances;      /* How many have been numbered. */
    struct Chunk *spares;
    /* That of the latest snapshot, or NULL. Its definition is the world's own, and isn't counted
     * until a snapshot shows that the world has gone on to another. */
    struct Baseline *latest;
} SnapshotMemory;

/* Gives back what freed snapshots left for the next ones, as it must after the last. */
void snapshot_memory_trim(SnapshotMemory *memory);

/* For between ticks. `earlier` is NULL or any snapshot in the same memory, and the two may be freed
 * in either order. A memory is for all of one world's, and no other's. It starts watching the
 * large columns. NULL when memory ran out. */
Snapshot *snapshot_take(SnapshotMemory *memory, Instance *instance, const Snapshot *earlier);

/* Takes NULL too. */
void snapshot_free(Snapshot *snapshot);

/* Rebuilds the world in the Memory that it was in. False when that ran out. Either way, end the
 * result with saved_world_free, before the snapshot is freed. */
bool snapshot_open(const Snapshot *snapshot, SavedWorld *saved);

const Definition *snapshot_definition(const Snapshot *snapshot);

/* About the bytes that it would take if it shared nothing. Runs of one scene agree on it. */
size_t snapshot_weight(const Snapshot *snapshot);

/* The bytes in the rows of all the columns, which a snapshot can't weigh less than by much. */
size_t snapshot_column_bytes(const Store *store);

/* Reads a field that owns no memory, of a component of the snapshot's own definition. False if the
 * entity wasn't alive, or lacked the component. */
bool snapshot_peek(const Snapshot *snapshot, Entity entity, FieldRef field, Value *out);

#endif
