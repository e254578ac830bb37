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

enum {
    MOST_REBOUND_KEYS = 16
};

typedef struct Action {
    ActionState seen; /* By the tick under way, or else the last one. */
    ActionState next;
    bool is_rebound; /* So these are its keys, and the scene's aren't. */
    uint32_t key_count;
    uint32_t keys[MOST_REBOUND_KEYS];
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

typedef struct KeyList {
    const uint32_t *items;
    uint32_t count;
} KeyList;

static inline KeyList input_keys_of(const Input *input, uint32_t index)
{
    const Action *action = &input->actions[index];
    const InputBinding *binding = input->bindings->list.items[index];
    return action->is_rebound ? (KeyList){action->keys, action->key_count}
                              : (KeyList){binding->controls.items, binding->controls.count};
}

/* In rebinding.c. The first gives each action the keys that the player has chosen for it. The
 * second chooses them, or with NULL undoes that, and is false when memory ran out. */
void input_apply_rebindings(Input *input);
bool input_rebind(Input *input, const char *action, const KeyList *keys);

/* Brings what the next tick will see up to date with the controls. */
void input_refresh(Input *input);

/* Makes it what input.any gives in the next tick, unless another key came first. */
void input_note_key(Controls *controls, uint32_t control);

/* In lua_api.c. */
extern const ModuleFunction INPUT_FUNCTIONS[];

#endif
