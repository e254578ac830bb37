/* Recordings: how actions and the mouse changed, by step. Steps count every tick run since the
 * recording began, through restarts, switches and restores, so these outlive the module's
 * instances. Wherever an Input is taken, NULL stands for a scene that doesn't use the module. */
#ifndef MODULES_INPUT_RECORDING_H
#define MODULES_INPUT_RECORDING_H

#include "modules/input/input.h"

enum {
    RECORDING_FORMAT = 1
};

typedef struct Recorder Recorder;
typedef struct Replay Replay;

/* NULL after reporting why not. */
Recorder *recorder_open(const char *path, int64_t seed, Diagnostics *diagnostics);

/* Writes what the coming tick will see, and after it, the seed of the world that it left. */
void recorder_begin_step(Recorder *recorder, const Input *input);
void recorder_end_step(Recorder *recorder, int64_t seed);

/* Reports it if anything couldn't be written. It takes a NULL recorder too. */
void recorder_close(Recorder *recorder, Diagnostics *diagnostics);

/* NULL after reporting the file's mistakes. */
Replay *replay_open(const char *path, Diagnostics *diagnostics);
void replay_free(Replay *replay);

int64_t replay_length(const Replay *replay);

/* For a world that begins now, or at the end of the step under way. */
int64_t replay_seed(const Replay *replay);

/* Decides what the coming tick will see. Past the end it gives the controls back, and is false. */
bool replay_begin_step(Replay *replay, Input *input, Diagnostics *diagnostics);

#endif
