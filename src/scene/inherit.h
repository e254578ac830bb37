/* Applies inheritance: turns layers of bodies into blueprints. */
#ifndef SCENE_INHERIT_H
#define SCENE_INHERIT_H

#include "scene/read/body.h"

typedef ARRAY(ChildInit) ChildInitList;

/* Gives every prefab its blueprint, and makes the scene's from its entities, which need only their
 * names, places and layers, and from `resource_patches`. It takes over the entities and the table
 * of their names. */
void resolve_scene(Reader *reader, Arena *scratch, ChildInitList entities, NameTable entity_names,
                   const Layer *resource_patches);

/* The prefabs in an order that puts each after all that it is made from. A cycle is reported, and
 * its prefabs come in any order. */
Prefab **prefabs_in_order(Reader *reader, Arena *scratch);

/* The latest of the layers that names its prefabs, or NULL. */
const Body *layers_find_bases(const Layer *layers);

/* Checks what can be judged only of a whole blueprint: `_requires`, links and abstractness. */
void validate_scene(Reader *reader, Arena *scratch);

#endif
