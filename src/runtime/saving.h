/* Saves a world to a file. These report into the world's diagnostics, and return whether they
 * succeeded. */
#ifndef RUNTIME_SAVING_H
#define RUNTIME_SAVING_H

#include "runtime/runtime.h"

bool saving_write(tess_world *world, const char *path);
bool saving_write_slot(tess_world *world, const char *path, const String *note);

#endif
