/* Recording and replay of input, which span the versions of a world's scene. */
#ifndef RUNTIME_RECORDINGS_H
#define RUNTIME_RECORDINGS_H

#include "runtime/runtime.h"

void recordings_begin_step(tess_world *world);
void recordings_end_step(tess_world *world);

#endif
