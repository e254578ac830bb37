/* The engine's joints. */
#ifndef MODULES_PHYSICS_JOINTS_H
#define MODULES_PHYSICS_JOINTS_H

#include "modules/physics/bodies.h"

void joints_sync(Physics *physics);

/* For when the slot's body comes, goes, or may have another mass. */
static inline void joints_note_change(Simulation *simulation, uint32_t slot)
{
    simulation->joints_stale |= slot_set_has(&simulation->joined, slot);
}

#endif
