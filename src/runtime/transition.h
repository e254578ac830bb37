/* What replaces a world's version of its scene. These report into the world's
 * diagnostics, and return whether they succeeded. */
#ifndef RUNTIME_TRANSITION_H
#define RUNTIME_TRANSITION_H

#include "runtime/runtime.h"

bool transition_load(tess_world *world, const char *path);
bool transition_reload(tess_world *world);
bool transition_restore(tess_world *world, const char *path);
bool transition_restart(tess_world *world);
bool transition_switch(tess_world *world, const Requests *requests);

/* Restores a snapshot, and leaves the history to the caller. */
bool transition_rewind(tess_world *world, const Snapshot *snapshot, bool keeps_ids);

/* Prepares a switch to that scene, shows the visitor how far it got and what was found wrong, and
 * throws it away. Scripts' top levels run, and what they print is dropped. */
typedef void (*RehearsalVisitor)(void *context, const SceneVersion *version,
                                 const Diagnostics *found);
void transition_rehearse(tess_world *world, const char *path, RehearsalVisitor visit,
                         void *context);

#endif
