/* Takes the speaker from the track that is playing to the one that is wanted. There is one stream,
 * so the old track fades out and then the new one fades in, in half of the time each. With silence
 * on one side, the other has all of it. */
#ifndef MODULES_AUDIO_MUSIC_H
#define MODULES_AUDIO_MUSIC_H

#include "modules/audio/speaker.h"

typedef struct MusicRequest {
    Asset *track; /* NULL is silence. */
    double volume;
    double master; /* The player's own volume, which acts on a track that is fading out too. */
    bool loops;
    double fade;
} MusicRequest;

/* Silent when zeroed. It holds a reference to each of its assets. */
typedef struct MusicPlayer {
    Asset *wanted;
    Asset *playing;
    MusicStream *stream; /* Of `playing`. */
    bool is_leaving;     /* `playing` isn't the music that is wanted. */
    bool loops;
    double volume;       /* As last asked for while `playing` was wanted. */
    double presence;     /* How far it has faded in, from 0 to 1. */
    double fade_seconds; /* From silence to full, or back. */
} MusicPlayer;

/* For each frame, `dt` seconds after the last. Returns why the track can't be played, or NULL. */
const char *music_follow(MusicPlayer *player, const MusicRequest *request, double dt);
void music_stop(MusicPlayer *player);

#endif
