/* Runs the formulas that wait for an instance, so that their mistakes show at load. */
#ifndef SCENE_FORMULAS_REHEARSAL_H
#define SCENE_FORMULAS_REHEARSAL_H

#include "scene/read/reader.h"

/* Tries the first copy of each entity, and each prefab that can be spawned, with its default
 * parameters and middling draws. */
void rehearse_scene(Reader *reader, Arena *scratch);

#endif
