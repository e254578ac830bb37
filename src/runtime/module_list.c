/* The one place that names the built-in modules. One comes after those that it brings in. */
#include "modules/audio/audio.h"
#include "modules/input/input.h"
#include "modules/physics/physics.h"
#include "modules/tilemap/tilemap.h"
#include "modules/transform/transform.h"
#include "modules/view/view.h"
#include "runtime/modules.h"

#define EACH_MODULE(X)                                                                             \
    X(TRANSFORM_MODULE)                                                                            \
    X(INPUT_MODULE) X(PHYSICS_MODULE) X(VIEW_MODULE) X(AUDIO_MODULE) X(TILEMAP_MODULE)

#define DESCRIPTOR(module) &(module),
#define EXTENSION(module) &(module).extension,

const Module *const MODULES[] = {EACH_MODULE(DESCRIPTOR) NULL};
const Extension *const MODULE_EXTENSIONS[] = {EACH_MODULE(EXTENSION) NULL};
