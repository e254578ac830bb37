/* Keeps the loudest of the Sound components playing, each at the level that its place gives it. */
#ifndef MODULES_AUDIO_LOOPS_H
#define MODULES_AUDIO_LOOPS_H

#include "modules/audio/audio.h"
#include "modules/audio/speaker.h"
#include "modules/view/point.h"

enum {
    MOST_LOOPS = 32
};

typedef struct Loop {
    Entity entity;
    Asset *sound;
    StereoLevel level;
    int channel;
} Loop;

/* Silent when zeroed. It holds a reference to each loop's sound. */
typedef struct Loops {
    Loop playing[MOST_LOOPS];
    uint32_t count;
} Loops;

/* Fills an empty list with those that should be playing. It takes no references. */
void loops_choose(Audio *audio, Point listener, Loops *wanted);

/* For each frame. What can't be played is reported and left out. */
void loops_follow(Loops *loops, Audio *audio, Point listener);
void loops_stop(Loops *loops);

#endif
