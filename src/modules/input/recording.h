/* Recordings: how actions and the mouse changed, by step. Steps count every tick run since the
 * recording began, through restarts, switches and restores, so recorders and replays outlive the
 * module's instances. Wherever an Input is taken, NULL stands for a scene that doesn't use the
 * module. */
#ifndef MODULES_INPUT_RECORDING_H
#define MODULES_INPUT_RECORDING_H

#include "modules/input/input.h"

enum {
    RECORDING_FORMAT = 2
};

#endif
