/* Keeps followers, the entities with a Position and an Offset, on their parents. */
#ifndef MODULES_TRANSFORM_FOLLOWERS_H
#define MODULES_TRANSFORM_FOLLOWERS_H

#include "ecs/store.h"

typedef struct Followers {
    Store *store;
    Pool *positions;
    Pool *offsets;
} Followers;

void followers_place_all(const Followers *followers);

/* Those among `root` and its descendants. */
void followers_place_tree(const Followers *followers, uint32_t root);

#endif
