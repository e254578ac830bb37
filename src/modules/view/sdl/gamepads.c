/* Keeps each gamepad's state as its events told it. SDL's own is ahead of the queue, and so would
 * lose a tap that was over before the events were read. */
#include "modules/view/sdl/gamepads.h"

_Static_assert(GAMEPAD_CONTROLS <= COUNT_OF((WindowEvent){0}.strengths),
               "one event can release a whole gamepad");

static Gamepad *find(const Gamepads *gamepads, SDL_JoystickID id)
{
    for (uint32_t i = 0; i < gamepads->all.count; i++) {
        if (gamepads->all.items[i].id == id) {
            return &gamepads->all.items[i];
        }
    }
    return NULL;
}

static WindowEvent strongest(const Gamepads *gamepads, uint32_t control, uint32_t count)
{
    WindowEvent event = {.control = control, .count = count};
    for (uint32_t i = 0; i < gamepads->all.count; i++) {
        const double *strengths = gamepads->all.items[i].strengths + (control - CONTROL_PAD);
        for (uint32_t j = 0; j < count; j++) {
            event.strengths[j] = SDL_max(event.strengths[j], strengths[j]);
        }
    }
    return event;
}

static bool is_taken(const Gamepads *gamepads, uint32_t number)
{
    for (uint32_t i = 0; i < gamepads->all.count; i++) {
        if (gamepads->all.items[i].number == number) {
            return true;
        }
    }
    return false;
}

Gamepad *gamepads_add(Gamepads *gamepads, SDL_JoystickID id)
{
    if (find(gamepads, id)) {
        return find(gamepads, id);
    }
    Gamepad gamepad = {.id = id};
    while (is_taken(gamepads, gamepad.number)) {
        gamepad.number++;
    }
    return ARRAY_PUSH(gamepads->memory, gamepads->all, gamepad) ? find(gamepads, id) : NULL;
}

static void repeat_with_number(Gamepads *gamepads, const Gamepad *gamepad, WindowEvent event)
{
    if (gamepad->number < NUMBERED_GAMEPADS) {
        event.control += (gamepad->number + 1) * GAMEPAD_CONTROLS;
        gamepads->numbered = event;
    }
}

WindowEvent gamepads_merge(Gamepads *gamepads, SDL_JoystickID id, WindowEvent event)
{
    if (event.count == 0) {
        return event;
    }
    ASSERT(event.control >= CONTROL_PAD && event.control + event.count <= CONTROL_NUMBERED);
    Gamepad *gamepad = gamepads_add(gamepads, id);
    if (!gamepad) {
        return event;
    }
    SDL_memcpy(gamepad->strengths + (event.control - CONTROL_PAD), event.strengths,
               event.count * sizeof *event.strengths);
    repeat_with_number(gamepads, gamepad, event);
    return strongest(gamepads, event.control, event.count);
}

WindowEvent gamepads_remove(Gamepads *gamepads, SDL_JoystickID id)
{
    Gamepad *gamepad = find(gamepads, id);
    if (gamepad) {
        repeat_with_number(gamepads, gamepad,
                           (WindowEvent){.control = CONTROL_PAD, .count = GAMEPAD_CONTROLS});
        *gamepad = gamepads->all.items[--gamepads->all.count];
    }
    return strongest(gamepads, CONTROL_PAD, GAMEPAD_CONTROLS);
}

void gamepads_free(Gamepads *gamepads)
{
    mem_free(gamepads->all.items);
}
