/* Reads the overrides that `--set` gives. */
#ifndef SCENE_OVERRIDE_H
#define SCENE_OVERRIDE_H

#include "scene/read/reader.h"

/* Turns NAME.KEY...=VALUE into the map that a `patch` section would hold. NULL after a mistake.
 * `format` is that of the scene's main file. */
const Node *override_read(Reader *reader, const char *text, uint8_t format);

/* Whether the source is an override's line, and no file. */
bool override_is_source(const Source *source);

#endif
