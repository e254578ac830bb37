/* Named actions, and the keys, buttons and sticks that they are bound to.
 *
 * A window feeds controls in at any time. Each tick begins by taking what has gathered since the
 * last one, so a press is seen by exactly one tick, however short it was. */
#ifndef MODULES_INPUT_INPUT_H
#define MODULES_INPUT_INPUT_H

#include "module/module.h"

/* A control is a number. Those below CONTROL_MOUSE are keys, by their USB HID usage. */
enum {
    CONTROL_MOUSE = 256, /* left, middle, right, back, forward */
    MOUSE_BUTTON_COUNT = 5,
    /* a, b, x, y, back, guide, start, left stick, right stick, left shoulder, right shoulder, up,
     * down, left, right */
    CONTROL_PAD = CONTROL_MOUSE + MOUSE_BUTTON_COUNT,
    PAD_BUTTON_COUNT = 15,
    /* The left stick's left, right, up and down, and then the right stick's. */
    CONTROL_STICK = CONTROL_PAD + PAD_BUTTON_COUNT,
    STICK_DIRECTION_COUNT = 8,
    CONTROL_TRIGGER = CONTROL_STICK + STICK_DIRECTION_COUNT, /* left, right */
    /* Those from CONTROL_PAD on are any gamepad's. Each numbered one has the same again. */
    CONTROL_NUMBERED = CONTROL_TRIGGER + 2,
    GAMEPAD_CONTROLS = CONTROL_NUMBERED - CONTROL_PAD,
    NUMBERED_GAMEPADS = 4,
    CONTROL_COUNT = CONTROL_NUMBERED + NUMBERED_GAMEPADS * GAMEPAD_CONTROLS,
};

typedef struct Input Input; /* The module's instance. */

typedef struct Mouse {
    double x;
    double y;
    double screen_x;
    double screen_y;
} Mouse;

typedef struct HeldAction {
    char *name;
    double strength;
} HeldAction;

/* Where the player's hands are. This outlives every scene, so that what is held stays held through
 * one that lacks the action, or the module. Nothing is held when it is zeroed. */
typedef struct Controls {
    double strengths[CONTROL_COUNT];
    Mouse mouse;
    ARRAY(HeldAction) held; /* By the console or the host. */
    String *rebindings; /* The player's: a line for each action, with a space before each key. */
    uint32_t next_key;  /* The first control that has gone down since the last tick, or zero. */
    uint32_t seen_key;  /* The same, for the tick under way. */
    bool key_was_read;  /* By that tick, so a recording needs it. */
    Input *input;       /* The current scene's, or NULL. */
} Controls;

extern const Module INPUT_MODULE;

/* For each scene that becomes the current one, with NULL if it doesn't use the module. */
void input_connect(Controls *controls, Input *input);

/* Frees what they own, and leaves them zeroed. */
void input_reset_controls(Controls *controls);

/* For a window. A control that has no name is ignored. `strength` goes from 0, which is up, to 1.
 * Give a stick's as it is: the dead zone is cut here. */
void input_set_control(Controls *controls, uint32_t control, double strength);
void input_set_mouse(Controls *controls, Mouse mouse);

/* After a numbered gamepad's control is set: makes the unnumbered one the strongest of theirs. */
void input_merge_gamepads(Controls *controls, uint32_t control);

/* Holds an action with no key. Zero lets go. False when memory ran out. */
bool input_hold_action(Controls *controls, Memory *memory, const char *action, double strength);
bool input_holds_action(const Controls *controls, const char *action);

/* Takes the reference over. */
void input_set_rebindings(Controls *controls, String *rebindings);

/* The first word among them that should name a control and doesn't, or NULL. */
const char *input_find_unknown_key(const String *rebindings, size_t *length);

/* Whether the scene has bound the control to some action. It takes NULL too. */
bool input_binds(const Input *input, uint32_t control);

#endif
