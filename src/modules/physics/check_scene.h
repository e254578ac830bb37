/* The mistakes in a scene's physics that show before it runs. */
#ifndef MODULES_PHYSICS_CHECK_SCENE_H
#define MODULES_PHYSICS_CHECK_SCENE_H

#include "scene/read/reader.h"

/* The module's Extension.check. */
void check_scene_blueprint(Reader *reader, const Blueprint *blueprint);

#endif
