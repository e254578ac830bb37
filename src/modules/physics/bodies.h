/* The engine's bodies. */
#ifndef MODULES_PHYSICS_BODIES_H
#define MODULES_PHYSICS_BODIES_H

#include "modules/physics/simulation.h"

/* Names one life of an engine body, whose shapes and joints die with it. Zero names none. */
typedef struct BodyKey {
    uint64_t serial;
    uint32_t slot;
} BodyKey;

/* A Position or a Velocity, as the component and the engine last agreed on it. */
typedef struct SyncedPose {
    Value values[POSITION_FIELDS];
    BodyPose engine;
    bool reported;
} SyncedPose;

/* Of an entity with a Body, or with a Collider that no Body carries. */
struct BodyRecord {
    Entity entity;
    EngineBody *handle; /* NULL until its values have been valid. */
    uint64_t serial;
    Value fields[BODY_FIELDS];
    SyncedPose position, velocity;
    Vector stepped_velocity; /* As the last step left it, or as it began. */
    uint64_t carried_in;     /* The last step in which a moving platform changed its velocity. */
    bool parked; /* The engine leaves it alone, so a step does too unless it was synced. */
    bool reported;
};

void bodies_sync(Physics *physics);
void bodies_drop_all(Simulation *simulation);
void bodies_sync_one(Physics *physics, uint32_t slot);

/* The engine's ParkingListener, with the Simulation for its context. */
void bodies_note_parking(void *context, uint32_t slot, bool parked);

/* These copy from the engine to the components. */
void bodies_write_velocity(Physics *physics, BodyRecord *body);
void bodies_write_back(Physics *physics);

static inline BodyKey bodies_key(const Simulation *simulation, uint32_t slot)
{
    const BodyRecord *body = records_find(&simulation->bodies, slot);
    return body && body->handle ? (BodyKey){body->serial, slot} : (BodyKey){0};
}

static inline bool bodies_alive(const Simulation *simulation, BodyKey key)
{
    return key.serial != 0 && bodies_key(simulation, key.slot).serial == key.serial;
}

static inline BodyRecord *bodies_at(const Simulation *simulation, BodyKey key)
{
    ASSERT(bodies_alive(simulation, key));
    return simulation->bodies.by_slot.items[key.slot];
}

#endif
