/* The forces that scripts have asked for. */
#ifndef MODULES_PHYSICS_FORCES_H
#define MODULES_PHYSICS_FORCES_H

#include "modules/physics/bodies.h"

void forces_add(Physics *physics, const BodyRecord *body, Vector force, const Vector *at);
void forces_apply(Simulation *simulation);
extern const SavedTable FORCES_TABLE;

#endif
