/* Finds an instance's origins, and makes each when it is first needed. */
#ifndef INSTANCE_ORIGINS_H
#define INSTANCE_ORIGINS_H

#include "instance/instance.h"

/* NULL for an origin that is no child of a blueprint: a prefab's, or an orphan. */
static inline const ChildInit *origin_child_init(const Instance *instance, uint32_t origin)
{
    const Origin *place = &instance->origins.items[origin];
    const Origin *parent = &instance->origins.items[place->parent];
    return place->blueprint && parent->blueprint
               ? &parent->blueprint->children[origin - parent->first_child]
               : NULL;
}

/* These return NOT_FOUND when memory ran out. */
uint32_t origin_for_prefab(Instance *instance, const Prefab *prefab);
uint32_t origin_for_child(Instance *instance, uint32_t parent, const ChildInit *child);

/* The origin of that name within `parent`: an orphan, with the given traits, if there is no such
 * place in the definition. */
uint32_t origin_for_name(Instance *instance, uint32_t parent, const Origin *traits);

/* ORIGIN_NONE if there is none. */
uint32_t origin_find_orphan(const Instance *instance, uint32_t parent, const char *name,
                            size_t length);

/* 0 for the scene's own, 1 for a prefab's, a scene entity's or none, and one more for each child.
 */
uint32_t origin_depth(const Instance *instance, uint32_t origin);

/* Appends "Ship/turret" for an origin in a prefab, and "/ship/turret" for one in the scene. */
void origin_write(const Instance *instance, uint32_t origin, Buffer *out);

/* For an orphan, which owns them. */
void origin_free_names(const Origin *origin);

/* What a message's path calls it: its alias if that leads to it alone, or else its name. */
const char *origin_step(const Instance *instance, uint32_t origin);

#endif
