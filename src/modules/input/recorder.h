/* Writes a recording. See recording.h. */
#ifndef MODULES_INPUT_RECORDER_H
#define MODULES_INPUT_RECORDER_H

#include "modules/input/recording.h"

typedef struct Recorder Recorder;

/* `player` is whole lines, or empty. NULL after reporting why not. */
Recorder *recorder_open(const char *path, int64_t seed, const char *player,
                        Diagnostics *diagnostics);

/* Writes what the coming tick will see, and after it, the key that it asked for and the seed of the
 * world that it left. */
void recorder_begin_step(Recorder *recorder, const Input *input);
void recorder_end_step(Recorder *recorder, Controls *controls, int64_t seed);

/* Reports it if anything couldn't be written. It takes a NULL recorder too. */
void recorder_close(Recorder *recorder, Diagnostics *diagnostics);

#endif
