/* The engine's shapes. */
#ifndef MODULES_PHYSICS_COLLIDERS_H
#define MODULES_PHYSICS_COLLIDERS_H

#include "modules/physics/bodies.h"

typedef struct ColliderRecord {
    Entity entity;
    EngineShape *handle; /* Valid only while `body` lives. */
    BodyKey body;
    /* With a hash for each list and a reference to the layer's text; then the mount's Offset. */
    Value fields[COLLIDER_FIELDS + OFFSET_FIELDS];
    uint64_t layers; /* A bit for each that it names. */
    bool reported;
} ColliderRecord;

void colliders_sync(Physics *physics);
void colliders_sync_one(Physics *physics, uint32_t slot);

/* NULL unless the entity is alive and the engine has its collider. */
const ColliderRecord *colliders_find(const Physics *physics, Entity entity);

/* Zero if every bit is taken. */
uint64_t colliders_layer_bit(Simulation *simulation, String *name);

#endif
