/* The constants that world:switch gives a scene: the last patches that they get. */
#ifndef SCENE_SWITCH_SET_H
#define SCENE_SWITCH_SET_H

#include "scene/load.h"
#include "scene/read/reader.h"

/* Comes just before the constants are evaluated. NULL if there is nothing for the next to do. */
const Node *switch_set_apply(Reader *reader, const LoadRequest *request);

/* Comes after, and gives the definition its `set` and `set_differs`. */
void switch_set_finish(Reader *reader, const Node *map);

/* Appends a value that is no list or map, so that a constant reads it back as it is. */
void switch_set_write_scalar(Datum datum, Buffer *out);

#endif
