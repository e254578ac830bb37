/* Gathers the YAML documents of a scene. A file comes once, after all that it includes. */
#ifndef SCENE_INCLUDES_H
#define SCENE_INCLUDES_H

#include "scene/extension.h"

/* Sets the definition's path. Each document is a map. The list is in `scratch`. */
NodeList includes_gather(Reader *reader, Arena *scratch, const char *path);

#endif
