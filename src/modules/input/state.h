/* The input module's instance, which recorders and replays also see. */
#ifndef MODULES_INPUT_STATE_H
#define MODULES_INPUT_STATE_H

#include "modules/input/bindings.h"

/* An action as one tick sees it. */
typedef struct ActionState {
    double strength;
    bool pressed;
    bool released;
} ActionState;

typedef struct Action {
    ActionState seen; /* By the tick under way, or else the last one. */
    ActionState next;
} Action;

struct Input {
    const Bindings *bindings;
    Controls *controls; /* NULL until its scene is the current one. */
    Mouse seen_mouse;
    Mouse next_mouse;
    Action actions[]; /* One for each binding. */
};

static inline void action_state_move(ActionState *state, double strength)
{
    state->pressed |= state->strength == 0 && strength > 0;
    state->released |= state->strength > 0 && strength == 0;
    state->strength = strength;
}

/* Brings what the next tick will see up to date with the controls. */
void input_refresh(Input *input);

#endif
