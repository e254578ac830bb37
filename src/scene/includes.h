/* Gathers the YAML documents of a scene. A file comes once, after all that it includes. */
#ifndef SCENE_INCLUDES_H
#define SCENE_INCLUDES_H

#include "scene/extension.h"

/* Sets the definition's path. Each document is a map. The list is in `scratch`. */
NodeList gather_documents(Reader *reader, Arena *scratch, const char *path);

/* Turns NAME.KEY...=VALUE into the map that a `patch` section would hold. NULL after a mistake. */
const Node *read_override(Reader *reader, const char *text);

#endif
