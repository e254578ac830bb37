/* Turns SDL's events into the input module's controls. */
#ifndef MODULES_VIEW_SDL_EVENTS_H
#define MODULES_VIEW_SDL_EVENTS_H

#include "modules/view/sdl/gamepads.h"

/* All zero for an event of no interest. It also opens and closes gamepads as they come and go. */
WindowEvent event_translate(const SDL_Event *event, Gamepads *gamepads);

#endif
