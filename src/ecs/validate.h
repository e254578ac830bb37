/* Checks the invariants of a world's structures. Each returns the first that is broken, or NULL. */
#ifndef ECS_VALIDATE_H
#define ECS_VALIDATE_H

#include "ecs/world.h"

/* Its entities, pools and hierarchy, and that they agree. */
const char *validate_store(const Store *store);

const char *validate_schedule(const Schedule *schedule, const Entities *entities);

/* With assertions on, these abort if the world is broken. The second skips ticks in proportion to
 * the world's size, so that it adds a bounded cost to the average tick. */
void validate_or_abort(const World *world);
void validate_after_tick(const World *world);

#endif
