/* Sorts the prefabs topologically, for inheritance. */
#ifndef SCENE_PREFAB_ORDER_H
#define SCENE_PREFAB_ORDER_H

#include "scene/read/reader.h"

/* The prefabs in an order that puts each after all that it is made from. A cycle is reported, and
 * its prefabs come in any order. */
Prefab **prefab_order_sort(Reader *reader, Arena *scratch);

#endif
