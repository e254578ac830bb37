/* Writes a map, its layers and its objects as bodies, with the places that they have in its files.
 * From there on they are read, checked, inherited and reloaded as any others are. */
#ifndef MODULES_TILEMAP_BODIES_H
#define MODULES_TILEMAP_BODIES_H

#include "modules/tilemap/map.h"

/* `classes` is a map, or NULL. It also settles which objects are solid. */
Expansion bodies_expand_map(Reader *reader, Map *map, const Node *classes);

#endif
