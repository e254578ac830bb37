/* An unnumbered control has the greatest strength that any gamepad gives it. A gamepad also takes
 * the lowest free number, and keeps it until it is unplugged. */
#ifndef MODULES_VIEW_SDL_GAMEPADS_H
#define MODULES_VIEW_SDL_GAMEPADS_H

#include "modules/input/input.h"
#include "modules/view/window.h"

#include <SDL.h>

typedef struct Gamepad {
    SDL_JoystickID id;
    uint32_t number; /* From 0. It may be past those that have names. */
    double strengths[GAMEPAD_CONTROLS];
} Gamepad;

typedef struct Gamepads {
    Memory *memory;
    ARRAY(Gamepad) all;   /* Those that have been heard from. */
    WindowEvent numbered; /* What the last event did to numbered controls, until that is taken. */
} Gamepads;

/* NULL when memory ran out. One that is there already stays as it is. */
Gamepad *gamepads_add(Gamepads *gamepads, SDL_JoystickID id);

/* Takes what one gamepad did, and returns what that comes to for them all. */
WindowEvent gamepads_merge(Gamepads *gamepads, SDL_JoystickID id, WindowEvent event);

/* Returns what the others still hold. */
WindowEvent gamepads_remove(Gamepads *gamepads, SDL_JoystickID id);

void gamepads_free(Gamepads *gamepads);

#endif
