/* The last pass of a load. */
#ifndef SCENE_VALIDATE_H
#define SCENE_VALIDATE_H

#include "scene/read/reader.h"

/* Checks what can be judged only of a whole blueprint: `_requires`, `has`, links, abstractness and
 * the formulas that wait for an instance. */
void validate_scene(Reader *reader, Arena *scratch);

#endif
