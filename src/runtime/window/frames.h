/* What a window and a screenshot have in common. */
#ifndef RUNTIME_WINDOW_FRAMES_H
#define RUNTIME_WINDOW_FRAMES_H

#include "modules/view/view.h"
#include "runtime/runtime.h"

/* NULL if the scene doesn't use it. */
View *frames_view(const tess_world *world);

/* False after reporting why the build or the scene can't do what is `wanted`. */
bool frames_require_view(tess_world *world, const char *wanted);

/* False if one failed. */
bool frames_run_draw_systems(tess_world *world, double dt);

void frames_draw_colliders(View *view);

#endif
