/* SDL_mixer's one device, which the whole process shares. */
#ifndef MODULES_VIEW_SDL_MIXER_H
#define MODULES_VIEW_SDL_MIXER_H

#include "modules/view/assets.h"

#include <SDL.h>
#include <SDL_mixer.h>

/* The groups of channels. A burst of sounds then never cuts a loop short. */
enum {
    ONCE_GROUP,
    LOOP_GROUP,
};

/* False if there is no sound device. Close it only if it opened. */
bool mixer_open(void);
void mixer_close(void);
bool mixer_has_device(void);

/* False if the sound is damaged. It is left decoded only if there is a device to play it on. */
bool mixer_decode(Asset *sound);

/* False if the music's start is damaged. The rest is read only as it plays. */
bool mixer_check_music(const Asset *track);

/* There must be a device, and the track must outlive the result. NULL if it is damaged. */
Mix_Music *mixer_open_music(const Asset *track);

#endif
