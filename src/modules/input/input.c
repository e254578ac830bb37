/* The module's descriptor, the controls' effect on actions, and the Lua functions. */
#include "modules/input/state.h"

#include <string.h>

static const double DEAD_ZONE = 0.25;
static const double STRENGTH_STEPS = 1000; /* Finer than a thumb, and short in a recording. */

static void refresh_action(Input *input, uint32_t index)
{
    const InputBinding *binding = input->bindings->list.items[index];
    Action *action = &input->actions[index];
    double strength = action->held ? 1 : 0;
    for (uint32_t i = 0; i < binding->controls.count; i++) {
        strength = fmax(strength, input->strengths[binding->controls.items[i]]);
    }
    action_state_move(&action->next, strength);
}

void input_refresh(Input *input)
{
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        refresh_action(input, i);
    }
}

void input_set_control(Input *input, uint32_t control, double strength)
{
    if (!input || control >= CONTROL_COUNT) {
        return;
    }
    if (control >= CONTROL_STICK) {
        strength = (strength - DEAD_ZONE) / (1 - DEAD_ZONE);
    }
    input->strengths[control] =
        strength > 0 ? round(fmin(strength, 1) * STRENGTH_STEPS) / STRENGTH_STEPS : 0;
    input_refresh(input);
}

void input_set_mouse(Input *input, Mouse mouse)
{
    if (input && isfinite(mouse.x + mouse.y + mouse.screen_x + mouse.screen_y)) {
        /* Adding zero drops the sign of a zero, which a recording would not notice changing. */
        input->next_mouse =
            (Mouse){mouse.x + 0.0, mouse.y + 0.0, mouse.screen_x + 0.0, mouse.screen_y + 0.0};
    }
}

void input_release_all(Input *input)
{
    if (input) {
        memset(input->strengths, 0, sizeof input->strengths);
        input_refresh(input);
    }
}

bool input_binds(const Input *input, uint32_t control)
{
    for (uint32_t i = 0; input && i < input->bindings->list.count; i++) {
        const InputBinding *binding = input->bindings->list.items[i];
        for (uint32_t j = 0; j < binding->controls.count; j++) {
            if (binding->controls.items[j] == control) {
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

static bool hold(ModuleCall *call, bool held)
{
    Action *action = action_argument(call, 0);
    if (!action) {
        return false;
    }
    action->held = held;
    input_refresh(call->instance);
    return true;
}

static bool call_press(ModuleCall *call)
{
    return hold(call, true);
}

static bool call_release(ModuleCall *call)
{
    return hold(call, false);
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

/* The player's hands stay where they are, whatever becomes of the world. */
static void commit(void *instance, void *previous)
{
    Input *input = instance;
    const Input *old = previous;
    if (!old) {
        return;
    }
    memcpy(input->strengths, old->strengths, sizeof input->strengths);
    input->seen_mouse = old->seen_mouse;
    input->next_mouse = old->next_mouse;
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        const char *name = input->bindings->list.items[i]->action;
        uint32_t was = bindings_find(old->bindings, name, strlen(name));
        if (was != NOT_FOUND) {
            input->actions[i] = old->actions[was];
        }
    }
    input_refresh(input);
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
