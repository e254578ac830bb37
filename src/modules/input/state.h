/* What the input module's own files share. */
#ifndef MODULES_INPUT_STATE_H
#define MODULES_INPUT_STATE_H

#include "modules/input/input.h"

typedef struct InputBinding {
    const char *action;
    uint32_t index;
    ARRAY(uint32_t) controls;
} InputBinding;

/* What the `input` sections come to. */
typedef struct Bindings {
    ARRAY(InputBinding *) list;
    NameTable names;
} Bindings;

/* An action as one tick sees it. */
typedef struct ActionState {
    double strength;
    bool pressed;
    bool released;
} ActionState;

typedef struct Action {
    ActionState seen; /* By the tick under way, or else the last one. */
    ActionState next;
    bool held; /* By the console. */
} Action;

struct Input {
    const Bindings *bindings;
    double strengths[CONTROL_COUNT];
    Mouse seen_mouse;
    Mouse next_mouse;
    Action actions[]; /* One for each binding. */
};

static inline void action_state_move(ActionState *reading, double strength)
{
    reading->pressed |= reading->strength == 0 && strength > 0;
    reading->released |= reading->strength > 0 && strength == 0;
    reading->strength = strength;
}

/* Brings what the next tick will see up to date with the controls. */
void input_refresh(Input *input);

const void *bindings_read(Reader *reader, const Node *const *sections, uint32_t count);

void bindings_write_schema(Buffer *out);
const char *bindings_action_at(const void *bindings, uint32_t index);

/* An index, or NOT_FOUND. */
uint32_t bindings_find(const Bindings *bindings, const char *action, size_t length);
void bindings_explain_unknown(const Bindings *bindings, const char *action, Buffer *out);

#endif
