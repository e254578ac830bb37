/* The engine's world, as a cache of the components.
 *
 * Nothing tells the module of a write. Each record remembers the values that the engine last had,
 * and a sync compares them with the components, in slot order so that runs repeat. An unfit value
 * never reaches the engine, which goes on with what it had; the next step reports it, once. */
#ifndef MODULES_PHYSICS_SIMULATION_H
#define MODULES_PHYSICS_SIMULATION_H

#include "modules/physics/check_values.h"
#include "modules/physics/engine.h"
#include "modules/physics/mounts.h"

enum {
    MAX_LAYERS = 64
};

/* Names one life of an engine body, whose shapes and joints die with it. Zero names none. */
typedef struct BodyKey {
    uint64_t serial;
    uint32_t slot;
} BodyKey;

/* A Position or a Velocity, as the component and the engine last agreed on it. */
typedef struct SyncedPose {
    Value values[POSE_FIELDS];
    BodyPose engine;
    bool reported;
} SyncedPose;

/* Of an entity with a Body, or with a Collider that no Body carries. Each record starts with its
 * entity. */
typedef struct BodyRecord {
    Entity entity;
    EngineBody *handle; /* NULL until its values have been fit. */
    uint64_t serial;
    Value fields[BODY_FIELDS];
    SyncedPose position, velocity;
    Vector stepped_velocity; /* As the last step left it, or as it began. */
    uint64_t carried_in;     /* The last step in which a lift changed its velocity. */
    bool reported;
} BodyRecord;

typedef struct ColliderRecord {
    Entity entity;
    EngineShape *handle; /* Valid only while `body` lives. */
    BodyKey body;
    /* With a hash for each list and a reference to the layer's text; then the mount's x and y. */
    Value fields[COLLIDER_FIELDS + 2];
    uint64_t layers; /* A bit for each that it names. */
    bool reported;
} ColliderRecord;

typedef struct JointRecord {
    Entity entity;
    EngineJoint *handle; /* Valid only while both bodies live. */
    BodyKey body, base;
    Value fields[JOINT_FIELDS]; /* With the anchors measured on the bodies. */
    bool reported;
} JointRecord;

enum {
    RECORDS_AHEAD = 8,
};

typedef struct Records {
    ARRAY(void *) by_slot;
    Bitset slots;
} Records;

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
    Value settings[SETTING_FIELDS];
    bool settings_reported;
    double scale; /* Pixels a metre. Zero until the settings have been fit. */
    uint64_t serials, steps;
    Records bodies, colliders, joints, forces;
    String *layers[MAX_LAYERS];
    uint32_t layer_count;
    ContactRecordList touches; /* In order of their two entities. */
    ContactRecordList changes, merged;
    bool any_provisional;
} Simulation;

/* What a query compares, to tell whether to sync first. */
typedef struct SyncStamp {
    uint64_t turn;
    uint32_t colliders, collider_rows, bodies, body_rows;
} SyncStamp;

/* The module's instance. */
typedef struct Physics {
    const ModuleContext *context;
    Pools pools;
    const Schema *began, *ended;
    Simulation *simulation;
    SyncStamp synced;
    ARRAY(EngineShape *) sensors;  /* Valid just after a sync. */
    ARRAY(BodyRecord *) kinematic; /* The kinematic bodies, likewise. */
    ARRAY(Contact) found;          /* Scratch for queries. */
    bool stepping;                 /* Only then are faults reported. */
    bool failed, out_of_memory;
} Physics;

/* simulation.c */
Simulation *simulation_create(Memory *memory);
void simulation_destroy(Simulation *simulation);
void physics_sync(Physics *physics);
void physics_sync_for_query(Physics *physics);
bool physics_step(void *instance, Turn *turn);
void physics_report(Physics *physics, const Pool *pool, uint32_t slot, const Fault *fault,
                    bool *reported);

/* A zeroed record for the slot's entity, or NULL when memory ran out. */
void *records_add(Physics *physics, Records *records, uint32_t slot, size_t size);
void records_remove(Records *records, uint32_t slot);

static inline void *records_find(const Records *records, uint32_t slot)
{
    return slot < records->by_slot.capacity ? records->by_slot.items[slot] : NULL;
}

/* For loops in slot order. The engine's step pushes every record out of the cache. */
__attribute__((always_inline)) static inline void records_prefetch_after(const Records *records,
                                                                         uint32_t slot, size_t size)
{
    const char *record = records_find(records, slot + RECORDS_AHEAD);
    for (size_t at = 0; record && at < size; at += CACHE_LINE) {
        __builtin_prefetch(record + at);
    }
}

/* bodies.c */
void bodies_sync(Physics *physics);
void bodies_drop_all(Simulation *simulation);
BodyRecord *body_sync(Physics *physics, uint32_t slot);
void body_write_velocity(Physics *physics, BodyRecord *body);
void bodies_write_back(Physics *physics);

static inline BodyKey body_key(const Simulation *simulation, uint32_t slot)
{
    const BodyRecord *body = records_find(&simulation->bodies, slot);
    return body && body->handle ? (BodyKey){body->serial, slot} : (BodyKey){0};
}

static inline bool body_lives(const Simulation *simulation, BodyKey key)
{
    return key.serial != 0 && body_key(simulation, key.slot).serial == key.serial;
}

static inline BodyRecord *body_at(const Simulation *simulation, BodyKey key)
{
    return simulation->bodies.by_slot.items[key.slot];
}

static inline Vector in_metres(const Simulation *simulation, double x, double y)
{
    return (Vector){(float)(x / simulation->scale), (float)(y / simulation->scale)};
}

/* With no negative zero, which would show in a normal. */
static inline double plain_real(double real)
{
    return canonical_real(real + 0.0);
}

/* colliders.c */
void colliders_sync(Physics *physics);
const ColliderRecord *collider_sync(Physics *physics, uint32_t slot);

/* NULL unless the entity is alive and the engine has its collider. */
const ColliderRecord *collider_of(const Physics *physics, Entity entity);

/* joints.c */
void joints_sync(Physics *physics);

/* forces.c */
void forces_add(Physics *physics, const BodyRecord *body, Vector force, const Vector *at);
void forces_apply(Simulation *simulation);
extern const SavedTable SAVED_FORCES;

/* riders.c */
void moving_platforms_carry(Physics *physics);

/* contacts.c */
void contacts_note(void *instance, const Contact *contact);
void contacts_announce(Physics *physics);
const ContactRecord *contacts_find(const Simulation *simulation, Entity a, Entity b);
extern const SavedTable SAVED_CONTACTS;

/* A ContactVisitor that adds to `found`. */
void contacts_collect(void *instance, const Contact *contact);

/* queries.c */
extern const ModuleFunction PHYSICS_FUNCTIONS[];

#endif
