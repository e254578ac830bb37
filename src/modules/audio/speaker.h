/* What playback needs of the sound device that a window has opened. sdl/ supplies it, or sdl/none.c
 * without SDL. Levels go from 0 to 1. A function that returns a string returns why it failed, valid
 * until the next call, or NULL. */
#ifndef MODULES_AUDIO_SPEAKER_H
#define MODULES_AUDIO_SPEAKER_H

#include "modules/view/assets.h"

/* The others may be called only if this is true. */
bool speaker_is_present(void);

/* Of the loops and of sound.play. */
void speaker_set_effects_level(double level);

/* Music that is decoded as it plays. There is at most one. */
typedef struct MusicStream MusicStream;

/* It starts at the level last set. The track must outlive the stream. */
const char *speaker_start_music(const Asset *track, bool loops, MusicStream **out);
void speaker_stop_music(MusicStream *stream);
void speaker_set_music_level(double level);

/* It goes on from where it is. One that has ended starts again if it now loops. */
void speaker_set_music_loops(MusicStream *stream, bool loops);

/* False once it has played to its end. */
bool speaker_music_is_playing(void);

typedef struct StereoLevel {
    double left;
    double right;
} StereoLevel;

enum {
    NO_CHANNEL = -1
};

/* *channel is NO_CHANNEL if none is free just now. */
const char *speaker_start_loop(Asset *sound, StereoLevel level, int *channel);
void speaker_set_loop_level(int channel, StereoLevel level);

/* It dies away in a moment, so that it doesn't click. */
void speaker_stop_loop(int channel);

#endif
