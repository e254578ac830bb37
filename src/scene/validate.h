/* The last pass of a load. */
#ifndef SCENE_VALIDATE_H
#define SCENE_VALIDATE_H

#include "scene/read/reader.h"

/* Checks what can be judged only of a whole blueprint: `_requires`, links and abstractness. */
void validate_scene(Reader *reader, Arena *scratch);

#endif
