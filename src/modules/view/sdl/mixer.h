/* SDL_mixer's one device, which the whole process shares. */
#ifndef MODULES_VIEW_SDL_MIXER_H
#define MODULES_VIEW_SDL_MIXER_H

#include "modules/view/assets.h"

#include <SDL.h>
#include <SDL_mixer.h>

/* False if there is no sound device. Close it only if it opened. */
bool mixer_open(void);
void mixer_close(void);
bool mixer_has_device(void);

/* False if the sound is damaged. It is left decoded only if there is a device to play it on. */
bool mixer_decode(Asset *sound);

#endif
