/* Moves the world about in its history. Each call is false after reporting why it couldn't. One
 * that fails to reach its snapshot leaves the world as it was; a script's error on the way from
 * there leaves it after that step. */
#ifndef RUNTIME_HISTORY_REWIND_H
#define RUNTIME_HISTORY_REWIND_H

#include "runtime/runtime.h"

/* Why there can be no rewinding now, or NULL. */
const char *rewind_obstacle(const tess_world *world);

/* To any place from the history's start to its end. */
bool rewind_to(tess_world *world, int64_t place);

bool rewind_by(tess_world *world, int64_t steps);
bool rewind_to_edit(tess_world *world);

/* Runs the first of the undone steps. */
bool rewind_redo_step(tess_world *world);

/* Applies the files if they have been edited, and runs that many. Below zero, all of them. */
bool rewind_redo(tess_world *world, int64_t steps);

/* Gives the scene's actions back to the player's hands, from what they were at this place. */
void rewind_hand_over_input(tess_world *world);

#endif
