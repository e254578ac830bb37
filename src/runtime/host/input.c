/* The public calls that give input. */
#include "modules/input/state.h"
#include "runtime/host/frame.h"
#include "runtime/host/guards.h"

#include <math.h>
#include <string.h>

/* Input is for the next step, so no callback may give it. */
static tess_status check_input(tess_world *world, const char *name, double strength)
{
    if (!world || !name || world->busy) {
        return runtime_enter(world, name != NULL, false);
    }
    if (!(strength >= 0 && strength <= 1)) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "the strength of '%s' goes from 0 to 1",
                            name);
    }
    return TESS_OK;
}

static tess_status check_action(tess_world *world, const char *action)
{
    const Input *input = world->controls.input;
    if (!world->current.instance) {
        return guard_fail_access(world, true);
    }
    if (!input) {
        return runtime_fail(world, TESS_NOT_FOUND,
                            "there is no action '%s': the scene doesn't have 'use: [input]'",
                            action);
    }
    if (bindings_find(input->bindings, action, strlen(action)) == NOT_FOUND) {
        bindings_explain_unknown(input->bindings, action, runtime_error_begin(world));
        return runtime_error_end(world, TESS_NOT_FOUND);
    }
    return TESS_OK;
}

tess_status tess_input_action(tess_world *world, const char *action, double strength)
{
    tess_status status = check_input(world, action, strength);
    /* What is held may be an action of an earlier scene only. */
    if (status == TESS_OK && !input_holds_action(&world->controls, action)) {
        status = check_action(world, action);
    }
    if (status != TESS_OK) {
        return status;
    }
    if (!input_hold_action(&world->controls, &world->memory, action, strength)) {
        return guard_fail_out_of_memory(world);
    }
    return TESS_OK;
}

tess_status tess_input_key(tess_world *world, const char *key, double strength)
{
    tess_status status = check_input(world, key, strength);
    if (status != TESS_OK) {
        return status;
    }
    uint32_t control = control_find(key, strlen(key));
    if (control == NOT_FOUND) {
        control_explain_unknown(key, runtime_error_begin(world));
        return runtime_error_end(world, TESS_NOT_FOUND);
    }
    input_set_control(&world->controls, control, strength);
    input_merge_gamepads(&world->controls, control);
    return TESS_OK;
}

tess_status tess_input_mouse(tess_world *world, double x, double y)
{
    if (!world || world->busy) {
        return runtime_enter(world, true, false);
    }
    if (!isfinite(x) || !isfinite(y)) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "the mouse's place must be finite");
    }
    Point at = host_frame_to_world(world->host_api.frame, (Point){x, y});
    input_set_mouse(&world->controls, (Mouse){at.x, at.y, x, y});
    return TESS_OK;
}
