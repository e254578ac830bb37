/* The module's descriptor, and the controls' effect on actions. */
#include "modules/input/state.h"

#include <string.h>

static const double DEAD_ZONE = 0.25;
static const double STRENGTH_STEPS = 1000; /* Finer than a thumb, and short in a recording. */

static uint32_t find_held(const Controls *controls, const char *action)
{
    for (uint32_t i = 0; i < controls->held.count; i++) {
        if (strcmp(controls->held.items[i].name, action) == 0) {
            return i;
        }
    }
    return NOT_FOUND;
}

static void refresh_action(Input *input, uint32_t index)
{
    const InputBinding *binding = input->bindings->list.items[index];
    Action *action = &input->actions[index];
    uint32_t held = find_held(input->controls, binding->action);
    double strength = held != NOT_FOUND ? input->controls->held.items[held].strength : 0;
    KeyList keys = input_keys_of(input, index);
    for (uint32_t i = 0; i < keys.count; i++) {
        strength = fmax(strength, input->controls->strengths[keys.items[i]]);
    }
    action_state_move(&action->next, strength);
}

void input_refresh(Input *input)
{
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        refresh_action(input, i);
    }
}

void input_connect(Controls *controls, Input *input)
{
    if (input) {
        input->controls = controls;
        if (!controls->input) {
            input->next_mouse = controls->mouse;
        }
        input_apply_rebindings(input);
        input_refresh(input);
    } else {
        controls->next_key = 0;
    }
    controls->input = input;
}

void input_reset_controls(Controls *controls)
{
    for (uint32_t i = 0; i < controls->held.count; i++) {
        mem_free(controls->held.items[i].name);
    }
    mem_free(controls->held.items);
    string_release(controls->rebindings);
    *controls = (Controls){0};
}

/* The control as any gamepad has it, if it is a numbered one's. */
static uint32_t without_number(uint32_t control)
{
    return control < CONTROL_NUMBERED
               ? control
               : CONTROL_PAD + (control - CONTROL_NUMBERED) % GAMEPAD_CONTROLS;
}

void input_note_key(Controls *controls, uint32_t control)
{
    if (controls->input && controls->next_key == 0 && CONTROL_NAMES[control]) {
        controls->next_key = without_number(control);
    }
}

static double rounded(double strength)
{
    return strength > 0 ? round(fmin(strength, 1) * STRENGTH_STEPS) / STRENGTH_STEPS : 0;
}

void input_set_control(Controls *controls, uint32_t control, double strength)
{
    if (control >= CONTROL_COUNT) {
        return;
    }
    if (without_number(control) >= CONTROL_STICK) {
        strength = (strength - DEAD_ZONE) / (1 - DEAD_ZONE);
    }
    bool was_up = controls->strengths[control] == 0;
    controls->strengths[control] = rounded(strength);
    if (was_up && controls->strengths[control] > 0) {
        input_note_key(controls, control);
    }
    if (controls->input) {
        input_refresh(controls->input);
    }
}

void input_merge_gamepads(Controls *controls, uint32_t control)
{
    uint32_t any = without_number(control);
    if (any == control) {
        return;
    }
    controls->strengths[any] = 0;
    for (uint32_t i = CONTROL_NUMBERED + any - CONTROL_PAD; i < CONTROL_COUNT;
         i += GAMEPAD_CONTROLS) {
        controls->strengths[any] = fmax(controls->strengths[any], controls->strengths[i]);
    }
    if (controls->input) {
        input_refresh(controls->input);
    }
}

bool input_holds_action(const Controls *controls, const char *action)
{
    return find_held(controls, action) != NOT_FOUND;
}

bool input_hold_action(Controls *controls, Memory *memory, const char *action, double strength)
{
    uint32_t at = find_held(controls, action);
    strength = rounded(strength);
    if (at != NOT_FOUND && strength > 0) {
        controls->held.items[at].strength = strength;
    } else if (at != NOT_FOUND) {
        mem_free(controls->held.items[at].name);
        controls->held.items[at] = controls->held.items[--controls->held.count];
    } else if (strength > 0) {
        char *name = mem_string(memory, action);
        if (!name || !ARRAY_PUSH(memory, controls->held, (HeldAction){name, strength})) {
            mem_free(name);
            return false;
        }
    }
    if (controls->input) {
        input_refresh(controls->input);
    }
    return true;
}

void input_set_mouse(Controls *controls, Mouse mouse)
{
    if (!isfinite(mouse.x + mouse.y + mouse.screen_x + mouse.screen_y)) {
        return;
    }
    /* Adding zero drops the sign of a zero, which a recording would not notice changing. */
    controls->mouse =
        (Mouse){mouse.x + 0.0, mouse.y + 0.0, mouse.screen_x + 0.0, mouse.screen_y + 0.0};
    if (controls->input) {
        controls->input->next_mouse = controls->mouse;
    }
}

bool input_binds(const Input *input, uint32_t control)
{
    for (uint32_t i = 0; input && i < input->bindings->list.count; i++) {
        KeyList keys = input_keys_of(input, i);
        for (uint32_t j = 0; j < keys.count; j++) {
            if (keys.items[j] == control) {
                return true;
            }
        }
    }
    return false;
}

static void begin_tick(void *instance)
{
    Input *input = instance;
    input->seen_mouse = input->next_mouse;
    input->controls->seen_key = input->controls->next_key;
    input->controls->next_key = 0;
    input->controls->key_was_read = false;
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        Action *action = &input->actions[i];
        action->seen = action->next;
        action->next = (ActionState){.strength = action->seen.strength};
    }
}

static void *prepare(const ModuleContext *context, const void *previous, bool continues)
{
    (void)previous;
    (void)continues;
    const Bindings *bindings = definition_section(context->definition, "input");
    Input *input =
        mem_zeroed(context->memory, 1, sizeof *input + bindings->list.count * sizeof(Action));
    if (input) {
        input->bindings = bindings;
    }
    return input;
}

/* An action that both scenes have goes on as it was, so a held key isn't pressed again. */
static void commit(void *instance, void *previous)
{
    Input *input = instance;
    const Input *old = previous;
    if (!old) {
        return;
    }
    input->seen_mouse = old->seen_mouse;
    input->next_mouse = old->next_mouse;
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        const char *name = input->bindings->list.items[i]->action;
        uint32_t was = bindings_find(old->bindings, name, strlen(name));
        if (was != NOT_FOUND) {
            input->actions[i] = old->actions[was];
        }
    }
}

static const ExtensionSection SECTIONS[] = {
    {"input", bindings_read, bindings_write_schema, "ActionName", bindings_action_at}, {0}};

const Module INPUT_MODULE = {
    .extension = {.name = "input", .sections = SECTIONS},
    .functions = INPUT_FUNCTIONS,
    .prepare = prepare,
    .commit = commit,
    .begin_tick = begin_tick,
    .destroy = mem_free,
};
