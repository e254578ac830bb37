/* A build without SDL has no speaker, so nothing but the first of these is ever called. */
#include "modules/audio/speaker.h"
#include "modules/view/device.h"

bool speaker_is_present(void)
{
    return false;
}

void speaker_set_effects_level(double level)
{
    (void)level;
}

const char *speaker_start_music(const Asset *track, bool loops, MusicStream **out)
{
    (void)track;
    (void)loops;
    (void)out;
    return device_unavailable();
}

void speaker_stop_music(MusicStream *stream)
{
    (void)stream;
}

void speaker_set_music_level(double level)
{
    (void)level;
}

void speaker_set_music_loops(MusicStream *stream, bool loops)
{
    (void)stream;
    (void)loops;
}

bool speaker_music_is_playing(void)
{
    return false;
}

const char *speaker_start_loop(Asset *sound, StereoLevel level, int *channel)
{
    (void)sound;
    (void)level;
    *channel = NO_CHANNEL;
    return device_unavailable();
}

void speaker_set_loop_level(int channel, StereoLevel level)
{
    (void)channel;
    (void)level;
}

void speaker_stop_loop(int channel)
{
    (void)channel;
}
