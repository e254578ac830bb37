/* The functions of the Lua table `input`, and the console's press and release. */
#include "modules/input/state.h"

#include <string.h>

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
        return call_fail_out_of_memory(call);
    }
    KeyList keys = input_keys_of(input, bindings_find(input->bindings, action, strlen(action)));
    if (!was_held && keys.count > 0) {
        input_note_key(input->controls, keys.items[0]);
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

#define ACTION(called)                                                                             \
    {                                                                                              \
        .name = (called), .kind = VARIANT_STRING                                                   \
    }

const ModuleFunction INPUT_FUNCTIONS[] = {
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
