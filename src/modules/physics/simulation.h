/* The engine's world, as a cache of the components.
 *
 * Each record remembers the values that the engine last had. A sync compares them with the
 * components for each slot that may have changed, in slot order so that runs repeat. An invalid
 * value never reaches the engine, which goes on with what it had; the next step reports it, once.
 */
#ifndef MODULES_PHYSICS_SIMULATION_H
#define MODULES_PHYSICS_SIMULATION_H

#include "modules/physics/check_values.h"
#include "modules/physics/engine.h"
#include "modules/physics/layer_names.h"
#include "modules/physics/mounts.h"
#include "modules/physics/records.h"
#include "modules/physics/stale.h"

enum {
    MAX_LAYERS = 64
};

typedef struct BodyRecord BodyRecord;
typedef struct Terrain Terrain;

/* A contact that has been announced, or a change to one. Its `tag` is the lesser entity. */
typedef struct ContactRecord {
    Contact contact;
    uint32_t sequence;
    bool provisional; /* It ends unless the next step finds it again. */
} ContactRecord;

typedef ARRAY(ContactRecord) ContactRecordList;

/* This outlives reloads. */
typedef struct Simulation {
    Engine *engine;
    Value settings[PHYSICS_FIELDS];
    bool settings_reported;
    double scale; /* Pixels a metre. Zero until the settings have been valid. */
    uint64_t serials, steps;
    Records bodies, colliders, joints, forces;
    SlotSet moving, kinematic; /* The bodies that a step looks at, and of those the kinematic. */
    SlotSet joined;            /* The entities and bodies at the ends of joints. */
    bool joints_stale;         /* One of those has changed, so the next step looks at all joints. */
    String *layers[MAX_LAYERS];
    uint32_t layer_count;
    Terrain *terrain;           /* NULL in a scene without maps. */
    uint64_t terrain_layer;     /* Its bit. */
    ContactRecordList contacts; /* In order of their two entities. */
    ContactRecordList changes, merged, begun;
    bool any_provisional;
} Simulation;

/* What a query compares, to tell whether to sync first. */
typedef struct SyncState {
    uint64_t turn;
    uint32_t colliders, collider_rows, bodies, body_rows;
} SyncState;

/* The module's instance. */
typedef struct Physics {
    const ModuleContext *context;
    Pools pools;
    const Schema *began, *ended;
    Simulation *simulation;
    struct Solids *solids; /* The tilemap module's, or NULL. */
    SyncState synced;
    uint64_t structure_seen;
    Stale stale;
    LayerNames layer_names;
    ARRAY(Contact) found; /* Scratch for queries. */
    bool stepping;        /* Only then are faults reported. */
    bool failed, out_of_memory;
} Physics;

Simulation *simulation_create(Memory *memory);
void simulation_destroy(Simulation *simulation);

/* Brings the engine up to date with the components. */
void simulation_sync(Physics *physics);

/* As far as a script's call needs. `pushed` is the slot of the body that it pushes, or zero. */
void simulation_sync_for_call(Physics *physics, uint32_t pushed);

/* Just the slot's collider, and the body that it is on. */
void simulation_sync_subject(Physics *physics, uint32_t slot);

/* The system physics.step. */
bool simulation_step(void *instance, Turn *turn);

/* Only within a step, and only if *reported isn't set yet. It sets it. Either way, the next sync
 * looks at the slot again. */
void simulation_report(Physics *physics, const Pool *pool, uint32_t slot, const Fault *fault,
                       bool *reported);

/* As records_add, for the slot's entity. It notes it when memory runs out. */
void *simulation_add_record(Physics *physics, Records *records, uint32_t slot, size_t size);

static inline Vector simulation_metres(const Simulation *simulation, double x, double y)
{
    return (Vector){(float)(x / simulation->scale), (float)(y / simulation->scale)};
}

#endif
