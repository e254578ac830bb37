/* All gamepads act as one: a control has the greatest strength that any of them gives it. */
#ifndef MODULES_VIEW_SDL_GAMEPADS_H
#define MODULES_VIEW_SDL_GAMEPADS_H

#include "modules/input/input.h"
#include "modules/view/window.h"

#include <SDL.h>

enum {
    GAMEPAD_CONTROLS = CONTROL_COUNT - CONTROL_PAD
};

typedef struct Gamepad {
    SDL_JoystickID id;
    double strengths[GAMEPAD_CONTROLS];
} Gamepad;

typedef struct Gamepads {
    Memory *memory;
    ARRAY(Gamepad) all; /* Those that have been heard from. */
} Gamepads;

/* Takes what one gamepad did, and returns what that comes to for them all. */
WindowEvent gamepads_merge(Gamepads *gamepads, SDL_JoystickID id, WindowEvent event);

/* Returns what the others still hold. */
WindowEvent gamepads_remove(Gamepads *gamepads, SDL_JoystickID id);

void gamepads_free(Gamepads *gamepads);

#endif
