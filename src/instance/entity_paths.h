/* From entities to their names and paths, and back. */
#ifndef INSTANCE_ENTITY_PATHS_H
#define INSTANCE_ENTITY_PATHS_H

#include "instance/instance.h"

/* NULL for an entity that a script spawned or cloned itself. A numbered one's copy is in its spawn
 * record. */
const char *entity_path_name(const Instance *instance, uint32_t slot);

/* What e.name reads: the same, but an imported child's alias if it has one. */
const char *entity_path_shown_name(const Instance *instance, uint32_t slot);

/* By its name alone. */
bool entity_path_matches(const Instance *instance, uint32_t slot, PathStep step);

/* Appends the shown name with its number, if it has a name. */
void entity_path_write_name(const Instance *instance, uint32_t slot, Buffer *out);

/* The parent that the entity was made as a child of, while it still has one of that origin. */
uint32_t entity_path_spawned_parent(const Instance *instance, uint32_t slot);

/* Appends the names from its topmost named ancestor down, as in ship#2/turret. */
void entity_path_write(const Instance *instance, uint32_t slot, Buffer *out);

/* For messages: its path, or else its prefab and id. */
void entity_path_describe(const Instance *instance, Entity entity, Buffer *out);

/* As value_describe, with each entity in it so described. */
void entity_path_describe_value(const Instance *instance, const Type *type, Value value,
                                Buffer *out);

/* These return a slot, or zero. */
uint32_t entity_path_find(const Instance *instance, const char *path);
uint32_t entity_path_find_child(const Instance *instance, uint32_t parent, const char *path);

/* For a path that those two don't find, from `parent` or, with zero, from the scene: whether it
 * has a former name in it. `out`, which may be NULL, is then told the present one. */
bool entity_path_is_outdated(const Instance *instance, uint32_t parent, const char *path,
                             Buffer *out);

/* What a link's path means to the entity in `slot`, or zero. */
uint32_t entity_path_resolve(const Instance *instance, uint32_t slot, const char *path);

#endif
