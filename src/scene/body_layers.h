/* The stack of bodies that make up one prefab, entity or child: its declaration, then its patches.
 */
#ifndef SCENE_BODY_LAYERS_H
#define SCENE_BODY_LAYERS_H

#include "scene/read/body.h"

const Layer *body_layers_push(Arena *arena, const Layer *earlier, const Body *body);

/* The latest of the layers that names its prefabs, or NULL. */
const Body *body_layers_find_bases(const Layer *layers);

/* The latest of the layers that gives a count, or NULL. */
const Body *body_layers_find_count(const Layer *layers);

/* Reports what the layers write that a keyword's copies would silently undo, or be undone by. */
void body_layers_check_copies(Reader *reader, const Layer *layers);

#endif
