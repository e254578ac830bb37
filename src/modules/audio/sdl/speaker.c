/* speaker.h on SDL_mixer. */
#include "modules/audio/speaker.h"

#include "modules/view/sdl/mixer.h"

#include <math.h>

enum {
    FOR_EVER = -1,
    RELEASE_MILLISECONDS = 40,
};

bool speaker_is_present(void)
{
    return mixer_has_device();
}

static int steps_of(double level, int most)
{
    ASSERT(level >= 0 && level <= 1);
    return (int)lround(level * most);
}

void speaker_set_effects_level(double level)
{
    Mix_MasterVolume(steps_of(level, MIX_MAX_VOLUME));
}

const char *speaker_start_music(const Asset *track, bool loops, MusicStream **out)
{
    Mix_Music *music = mixer_open_music(track);
    if (!music || Mix_PlayMusic(music, loops ? FOR_EVER : 1) != 0) {
        Mix_FreeMusic(music);
        return SDL_GetError();
    }
    *out = (MusicStream *)music;
    return NULL;
}

void speaker_stop_music(MusicStream *stream)
{
    Mix_FreeMusic((Mix_Music *)stream);
}

void speaker_set_music_level(double level)
{
    Mix_VolumeMusic(steps_of(level, MIX_MAX_VOLUME));
}

/* The mixer is told how often to play only as it starts. */
void speaker_set_music_loops(MusicStream *stream, bool loops)
{
    Mix_Music *music = (Mix_Music *)stream;
    if (Mix_PlayingMusic()) {
        Mix_FadeInMusicPos(music, loops ? FOR_EVER : 1, 0, Mix_GetMusicPosition(music));
    } else if (loops) {
        Mix_PlayMusic(music, FOR_EVER);
    }
}

bool speaker_music_is_playing(void)
{
    return Mix_PlayingMusic() != 0;
}

const char *speaker_start_loop(Asset *sound, StereoLevel level, int *channel)
{
    *channel = NO_CHANNEL;
    if (!sound->decoded && !mixer_decode(sound)) {
        return SDL_GetError();
    }
    int free_channel = Mix_GroupAvailable(LOOP_GROUP);
    if (free_channel < 0) {
        return NULL;
    }
    Mix_Volume(free_channel, MIX_MAX_VOLUME);
    speaker_set_loop_level(free_channel, level);
    /* It refuses a sound with no samples, which is silent anyway. */
    *channel =
        Mix_PlayChannel(free_channel, sound->decoded, FOR_EVER) < 0 ? NO_CHANNEL : free_channel;
    return NULL;
}

void speaker_set_loop_level(int channel, StereoLevel level)
{
    Mix_SetPanning(channel, (Uint8)steps_of(level.left, SDL_MAX_UINT8),
                   (Uint8)steps_of(level.right, SDL_MAX_UINT8));
}

void speaker_stop_loop(int channel)
{
    Mix_FadeOutChannel(channel, RELEASE_MILLISECONDS);
}
