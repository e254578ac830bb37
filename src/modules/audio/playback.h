/* What a window's speakers are playing. Like the window it outlasts the versions of the scene, and
 * it only ever moves toward what the current one says. So a reload, a switch or a restore is heard
 * only where it makes a difference. */
#ifndef MODULES_AUDIO_PLAYBACK_H
#define MODULES_AUDIO_PLAYBACK_H

#include "modules/audio/loops.h"
#include "modules/audio/music.h"

/* Silent when zeroed. */
typedef struct Playback {
    MusicPlayer music;
    MusicRequest request; /* The last, less its track. */
    Loops loops;
    bool is_in_use;
} Playback;

/* A field of `Volume`, under its master. */
double playback_players_level(const Audio *audio, uint32_t field);

/* What `Music` asks for, less its track. */
MusicRequest playback_music_request(const Audio *audio);

/* For when the window has just opened, so that the first tick's sounds have their volume. */
void playback_begin(Playback *playback, const Audio *audio);

/* For each frame, `dt` seconds after the last. `audio` is NULL if the scene doesn't use it. */
void playback_follow(Playback *playback, Audio *audio, Point listener, double dt);

/* In place of that, while the world isn't to be heard. The music goes on as it was. */
void playback_hold(Playback *playback, double dt);

/* For before the window closes. */
void playback_stop(Playback *playback);

#endif
