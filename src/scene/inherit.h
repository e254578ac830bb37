/* Applies inheritance: turns layers of bodies into blueprints. */
#ifndef SCENE_INHERIT_H
#define SCENE_INHERIT_H

#include "scene/read/body.h"

typedef ARRAY(ChildInit) ChildInitList;

/* Gives every prefab its blueprint, and makes the scene's from its entities, which need only their
 * names, places and layers, and from `resource_patches`. It takes over the entities and the table
 * of their names. */
void inherit_resolve_scene(Reader *reader, Arena *scratch, ChildInitList entities,
                           NameTable entity_names, const Layer *resource_patches);

#endif
