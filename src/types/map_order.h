/* Lets keys come and go in a large map without shifting all the entries after them. A new key goes
 * at the end, and the last entry fills the gap of one that is removed. The entries stay packed, and
 * these tables find them until container_sort is next called. It is for container.c alone. */
#ifndef TYPES_MAP_ORDER_H
#define TYPES_MAP_ORDER_H

#include "base/idmap.h"
#include "types/container.h"

/* The keys as they were last sorted, with where each is now. It owns those that have been removed.
 */
typedef struct Roll {
    String **keys;
    Value *places; /* As integers, and NOT_FOUND once removed. */
    uint32_t count;
    uint32_t first; /* All before it have been removed. */
} Roll;

/* A literal is no Map, but it is never unsorted either. */
typedef struct Map {
    Container container;
    IdMap new_keys; /* From the hash of each that was added since, to its place plus one. */
    Roll *roll;     /* NULL while the older keys are in order, before the new ones. */
} Map;

/* Where a new key goes: at the end, if there is memory to find it there. */
uint32_t map_order_place_for(Map *map, const String *key);

/* Removes the entry, but for releasing its item. If it declines, the map is sorted and the entry is
 * at *at. */
bool map_order_remove(Map *map, uint32_t *at);

void map_order_free(Map *map);

#endif
