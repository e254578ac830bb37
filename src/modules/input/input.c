/* The module's descriptor, the controls' effect on actions, and the Lua functions. */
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

static void note_key(Controls *controls, uint32_t control)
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
        note_key(controls, control);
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

/* NULL after failing the call. */
static Action *action_argument(ModuleCall *call, uint32_t position)
{
    Input *input = call->instance;
    const Variant *name = &call->arguments[position];
    uint32_t index = bindings_find(input->bindings, name->string, name->count);
    if (index == NOT_FOUND) {
        bindings_explain_unknown(input->bindings, name->string, call->error);
        return NULL;
    }
    return &input->actions[index];
}

static bool call_down(ModuleCall *call)
{
    const Action *action = action_argument(call, 0);
    if (!action) {
        return false;
    }
    return call_return(call, variant_bool(action->seen.strength > 0));
}

static bool call_pressed(ModuleCall *call)
{
    const Action *action = action_argument(call, 0);
    if (!action) {
        return false;
    }
    return call_return(call, variant_bool(action->seen.pressed));
}

static bool call_released(ModuleCall *call)
{
    const Action *action = action_argument(call, 0);
    if (!action) {
        return false;
    }
    return call_return(call, variant_bool(action->seen.released));
}

static bool call_axis(ModuleCall *call)
{
    const Action *negative = action_argument(call, 0);
    if (!negative) {
        return false;
    }
    const Action *positive = action_argument(call, 1);
    if (!positive) {
        return false;
    }
    return call_return(call, variant_number(positive->seen.strength - negative->seen.strength));
}

static bool call_mouse(ModuleCall *call)
{
    const Mouse *mouse = &((const Input *)call->instance)->seen_mouse;
    call_return(call, variant_number(mouse->x));
    call_return(call, variant_number(mouse->y));
    call_return(call, variant_number(mouse->screen_x));
    return call_return(call, variant_number(mouse->screen_y));
}

static Variant variant_of_key(uint32_t control)
{
    const char *name = CONTROL_NAMES[control];
    return (Variant){.kind = VARIANT_STRING, .count = (uint32_t)strlen(name), .string = name};
}

static bool call_any(ModuleCall *call)
{
    Controls *controls = ((Input *)call->instance)->controls;
    controls->key_was_read |= !call->drawing;
    return call_return(call, controls->seen_key != 0 ? variant_of_key(controls->seen_key)
                                                     : (Variant){.kind = VARIANT_NIL});
}

static bool call_keys(ModuleCall *call)
{
    const Input *input = call->instance;
    const Action *action = action_argument(call, 0);
    if (!action) {
        return false;
    }
    KeyList keys = input_keys_of(input, (uint32_t)(action - input->actions));
    Variant *names = ARENA_NEW(call->arena, Variant, keys.count);
    for (uint32_t i = 0; i < keys.count; i++) {
        names[i] = variant_of_key(keys.items[i]);
    }
    return call_return(call, (Variant){.kind = VARIANT_TABLE, .count = keys.count, .items = names});
}

static bool call_bind(ModuleCall *call)
{
    const Variant *names = &call->arguments[1];
    uint32_t keys[MOST_REBOUND_KEYS];
    if (!action_argument(call, 0)) {
        return false;
    }
    if (names->count > MOST_REBOUND_KEYS) {
        return call_fail(call, "input.bind takes up to %d keys, not %u", MOST_REBOUND_KEYS,
                         names->count);
    }
    for (uint32_t i = 0; i < names->count; i++) {
        keys[i] = control_find(names->items[i].string, names->items[i].count);
        if (keys[i] == NOT_FOUND) {
            control_explain_unknown(names->items[i].string, call->error);
            return false;
        }
    }
    const KeyList list = {keys, names->count};
    return input_rebind(call->instance, call->arguments[0].string,
                        names->kind == VARIANT_NIL ? NULL : &list) ||
           call_fail_out_of_memory(call);
}

static bool call_press(ModuleCall *call)
{
    Input *input = call->instance;
    const char *action = call->arguments[0].string;
    if (!action_argument(call, 0)) {
        return false;
    }
    bool was_held = input_holds_action(input->controls, action);
    if (!input_hold_action(input->controls, mem_owner(input), action, 1)) {
        return call_fail(call, "out of memory");
    }
    KeyList keys = input_keys_of(input, bindings_find(input->bindings, action, strlen(action)));
    if (!was_held && keys.count > 0) {
        note_key(input->controls, keys.items[0]);
    }
    return true;
}

/* What is held may be an action of an earlier scene only. */
static bool call_release(ModuleCall *call)
{
    Input *input = call->instance;
    const char *action = call->arguments[0].string;
    if (!input_holds_action(input->controls, action)) {
        return action_argument(call, 0) != NULL;
    }
    return input_hold_action(input->controls, mem_owner(input), action, 0);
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

#define ACTION(called)                                                                             \
    {                                                                                              \
        .name = (called), .kind = VARIANT_STRING                                                   \
    }

static const ModuleFunction FUNCTIONS[] = {
    {"input.down",
     EFFECT_UNIFORM,
     {ACTION("action")},
     "boolean",
     "Whether the action is held.",
     call_down},
    {"input.pressed",
     EFFECT_UNIFORM,
     {ACTION("action")},
     "boolean",
     "Whether the action went down since the last tick.",
     call_pressed},
    {"input.released",
     EFFECT_UNIFORM,
     {ACTION("action")},
     "boolean",
     "Whether the action went up since the last tick.",
     call_released},
    {"input.axis",
     EFFECT_UNIFORM,
     {ACTION("negative"), ACTION("positive")},
     "number",
     "From -1 to 1: how hard the second action is held, less the first.",
     call_axis},
    {"input.mouse",
     EFFECT_READS,
     {{0}},
     "number, number, number, number",
     "The mouse's x and y in the world, and then on the screen.",
     call_mouse},
    {"input.any",
     EFFECT_READS,
     {{0}},
     "string?",
     "The name of a key that went down since the last tick, or nil.",
     call_any},
    {"input.keys",
     EFFECT_READS,
     {ACTION("action")},
     "string[]",
     "The names of the action's keys.",
     call_keys},
    {"input.bind",
     EFFECT_WRITES,
     {ACTION("action"), {.name = "keys", .kind = VARIANT_STRINGS, .optional = true}},
     NULL,
     "Gives the action the player's own keys, which persist. Nil brings back the scene's.",
     call_bind},
    {"press",
     EFFECT_CONSOLE,
     {ACTION("action")},
     NULL,
     "Holds the action down from the next tick on.",
     call_press},
    {"release",
     EFFECT_CONSOLE,
     {ACTION("action")},
     NULL,
     "Lets go of what press holds.",
     call_release},
    {0},
};

static const ExtensionSection SECTIONS[] = {
    {"input", bindings_read, bindings_write_schema, "ActionName", bindings_action_at}, {0}};

const Module INPUT_MODULE = {
    .extension = {.name = "input", .sections = SECTIONS},
    .functions = FUNCTIONS,
    .prepare = prepare,
    .commit = commit,
    .begin_tick = begin_tick,
    .destroy = mem_free,
};
