/* Plays a recording. See recording.h. */
#ifndef MODULES_INPUT_REPLAY_H
#define MODULES_INPUT_REPLAY_H

#include "modules/input/recording.h"

typedef struct Replay Replay;

/* NULL after reporting the file's mistakes. */
Replay *replay_open(const char *path, Diagnostics *diagnostics);
void replay_free(Replay *replay);

int64_t replay_length(const Replay *replay);

/* The text of the player's data as the run began, or an empty one. */
const char *replay_player(const Replay *replay);

/* For a world that begins now, or at the end of the step under way. */
int64_t replay_seed(const Replay *replay);

/* Decides what the coming tick will see. Past the end it gives the controls back, and is false. */
bool replay_begin_step(Replay *replay, Input *input, Diagnostics *diagnostics);

#endif
