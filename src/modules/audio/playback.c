/* Reads the resources, and hands the music and the loops their parts. */
#include "modules/audio/playback.h"

#include "modules/audio_fields.h"

#include <math.h>

/* A slow frame, as when a scene has just loaded, mustn't swallow the fade that starts with it. */
static const double LONGEST_STEP = 0.1;

double playback_players_level(const Audio *audio, uint32_t field)
{
    return audio_level(audio->volume, RESOURCE_SLOT, VOLUME_MASTER) *
           audio_level(audio->volume, RESOURCE_SLOT, field);
}

void playback_begin(Playback *playback, const Audio *audio)
{
    if (audio && speaker_is_present()) {
        playback->is_in_use = true;
        speaker_set_effects_level(playback_players_level(audio, VOLUME_EFFECTS));
    }
}

MusicRequest playback_music_request(const Audio *audio)
{
    const Pool *music = audio->music;
    return (MusicRequest){.volume = audio_level(music, RESOURCE_SLOT, MUSIC_VOLUME),
                          .master = playback_players_level(audio, VOLUME_MUSIC),
                          .loops = pool_get(music, RESOURCE_SLOT, MUSIC_LOOP).integer != 0,
                          .fade = pool_get(music, RESOURCE_SLOT, MUSIC_FADE).real};
}

static void follow_music(Playback *playback, Audio *audio, double dt)
{
    playback->request = playback_music_request(audio);
    MusicRequest request = playback->request;
    if (!audio_load_track(audio, &request.track)) {
        request.track = playback->music.wanted;
    }
    const char *problem = music_follow(&playback->music, &request, dt);
    if (problem) {
        module_report(audio->context, RESOURCE_SLOT, audio->music->schema, MUSIC_TRACK,
                      "can't play '%s': %s", request.track->name, problem);
    }
}

void playback_follow(Playback *playback, Audio *audio, Point listener, double dt)
{
    playback_begin(playback, audio);
    if (!playback->is_in_use) {
        return;
    }
    dt = fmin(dt, LONGEST_STEP);
    if (audio) {
        follow_music(playback, audio, dt);
        loops_follow(&playback->loops, audio, listener);
    } else {
        music_follow(&playback->music, &playback->request, dt);
        loops_stop(&playback->loops);
        speaker_set_effects_level(1);
    }
}

void playback_hold(Playback *playback, double dt)
{
    if (playback->is_in_use) {
        MusicRequest request = playback->request;
        request.track = playback->music.wanted;
        music_follow(&playback->music, &request, fmin(dt, LONGEST_STEP));
        loops_stop(&playback->loops);
    }
}

void playback_stop(Playback *playback)
{
    if (playback->is_in_use) {
        music_stop(&playback->music);
        loops_stop(&playback->loops);
        speaker_set_effects_level(1);
    }
}
