/* The mistakes in a scene's physics that show before it runs. */
#ifndef MODULES_PHYSICS_BLUEPRINTS_H
#define MODULES_PHYSICS_BLUEPRINTS_H

#include "scene/reader.h"

/* The module's Extension.check. */
void physics_check_blueprint(Reader *reader, const Blueprint *blueprint);

#endif
