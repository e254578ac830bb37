/* Which controls each kind of SDL event changes. */
#include "modules/view/sdl/events.h"

/* SDL numbers keys, mouse buttons and pad buttons in the same order as input.h. */
static WindowEvent button(uint32_t first, uint32_t count, uint32_t number, bool down)
{
    return (WindowEvent){.control = first + number, .count = number < count, .strengths = {down}};
}

static WindowEvent click(const SDL_MouseButtonEvent *raw)
{
    WindowEvent event = button(CONTROL_MOUSE, MOUSE_BUTTON_COUNT, raw->button - 1U, raw->state);
    event.at = (Point){raw->x, raw->y};
    return event;
}

static WindowEvent wheel(int notches)
{
    int x;
    int y;
    SDL_GetMouseState(&x, &y);
    return (WindowEvent){.notches = notches, .at = {x, y}};
}

static WindowEvent axis(uint32_t number, double position)
{
    if (number >= SDL_CONTROLLER_AXIS_TRIGGERLEFT) {
        return (WindowEvent){.control = CONTROL_TRIGGER + number - SDL_CONTROLLER_AXIS_TRIGGERLEFT,
                             .count = number <= SDL_CONTROLLER_AXIS_TRIGGERRIGHT,
                             .strengths = {position}};
    }
    return (WindowEvent){.control = CONTROL_STICK + 2 * number,
                         .count = 2,
                         .strengths = {SDL_max(-position, 0), SDL_max(position, 0)}};
}

WindowEvent event_translate(const SDL_Event *event, Gamepads *gamepads)
{
    switch (event->type) {
    case SDL_QUIT:
        return (WindowEvent){.closes = true};
    case SDL_KEYDOWN:
    case SDL_KEYUP: {
        WindowEvent key = button(0, CONTROL_MOUSE, event->key.keysym.scancode, event->key.state);
        key.repeats = event->key.repeat != 0;
        key.is_shifted = (event->key.keysym.mod & KMOD_SHIFT) != 0;
        return key;
    }
    case SDL_TEXTINPUT: {
        WindowEvent text = {0};
        SDL_strlcpy(text.typed, event->text.text, sizeof text.typed);
        return text;
    }
    case SDL_MOUSEMOTION:
        return (WindowEvent){.moves = true, .at = {event->motion.x, event->motion.y}};
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return click(&event->button);
    case SDL_MOUSEWHEEL:
        return wheel(event->wheel.y);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return gamepads_merge(
            gamepads, event->cbutton.which,
            button(CONTROL_PAD, PAD_BUTTON_COUNT, event->cbutton.button, event->cbutton.state));
    case SDL_CONTROLLERAXISMOTION:
        return gamepads_merge(
            gamepads, event->caxis.which,
            axis(event->caxis.axis, (double)event->caxis.value / SDL_JOYSTICK_AXIS_MAX));
    case SDL_CONTROLLERDEVICEADDED:
        if (SDL_GameControllerOpen(event->cdevice.which)) {
            gamepads_add(gamepads, SDL_JoystickGetDeviceInstanceID(event->cdevice.which));
        }
        return (WindowEvent){0};
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        return gamepads_remove(gamepads, event->cdevice.which);
    default:
        return (WindowEvent){0};
    }
}
