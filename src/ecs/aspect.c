/* Builds aspects, and reasons about what they can match. */
#include "ecs/aspect.h"

#include <string.h>

static uint32_t add_steps(AspectStep *steps, uint32_t count, AspectOp op, ComponentList components)
{
    for (uint32_t i = 0; i < components.count; i++) {
        steps[count++] = (AspectStep){op, components.items[i]};
    }
    return count;
}

Aspect aspect_of_lists(AspectStep *steps, ComponentList all, ComponentList none, ComponentList any)
{
    steps[0] = (AspectStep){any.count > 0 ? ASPECT_NOTHING : ASPECT_EVERYTHING, 0};
    uint32_t count = add_steps(steps, 1, ASPECT_OR_WITH, any);
    count = add_steps(steps, count, ASPECT_WITH, all);
    return (Aspect){steps, add_steps(steps, count, ASPECT_WITHOUT, none)};
}

/* The longer operand goes first, so the stack grows by one only when the length has doubled. */
Aspect aspect_combine(AspectStep *steps, AspectOp op, Aspect a, Aspect b)
{
    ASSERT(op == ASPECT_AND || op == ASPECT_OR);
    Aspect first = a.count >= b.count ? a : b;
    Aspect second = a.count >= b.count ? b : a;
    memcpy(steps, first.steps, first.count * sizeof *steps);
    memcpy(steps + first.count, second.steps, second.count * sizeof *steps);
    steps[a.count + b.count] = (AspectStep){op, 0};
    return (Aspect){steps, a.count + b.count + 1};
}

/* `stack` holds a bit for each operand. `passes` is the outcome of the step's test, if it has one.
 */
static uint32_t run_step(uint32_t stack, AspectStep step, uint32_t passes)
{
    if (step.op == ASPECT_EVERYTHING || step.op == ASPECT_NOTHING) {
        return stack << 1 | (step.op == ASPECT_EVERYTHING);
    }
    if (!aspect_step_has_component(step)) {
        passes = stack & 1;
        stack >>= 1;
    }
    if (step.op == ASPECT_OR_WITH || step.op == ASPECT_OR) {
        stack |= passes;
    } else {
        stack &= ~1U | passes;
    }
    return stack;
}

bool aspect_takes(Aspect aspect, bool (*has)(const void *context, uint32_t component),
                  const void *context)
{
    uint32_t stack = 0;
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        bool passes = aspect_step_has_component(step) &&
                      has(context, step.component) != (step.op == ASPECT_WITHOUT);
        stack = run_step(stack, step, passes);
    }
    return stack & 1;
}

/* Whether an entity could match if the components in `fixed` were present just where `present` has
 * their bit, and every other test went its way. */
static bool could_match(Aspect aspect, ComponentList fixed, uint32_t present)
{
    uint32_t stack = 0;
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        uint32_t passes = 1;
        for (uint32_t j = 0; j < fixed.count; j++) {
            if (fixed.items[j] == step.component) {
                passes = (present >> j & 1) ^ (step.op == ASPECT_WITHOUT);
            }
        }
        stack = run_step(stack, step, passes);
    }
    return stack & 1;
}

bool aspect_requires(Aspect aspect, uint32_t component)
{
    return !could_match(aspect, (ComponentList){&component, 1}, 0);
}

static bool asks_for(Aspect aspect, uint32_t component)
{
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        if ((step.op == ASPECT_WITH || step.op == ASPECT_OR_WITH) && step.component == component) {
            return true;
        }
    }
    return false;
}

/* Only the components that are tested both ways can stand in the way, so each mix of those is
 * tried. */
uint32_t aspect_contradiction(Aspect aspect)
{
    uint32_t disputed[12];
    ComponentList fixed = {disputed, 0};
    for (uint32_t i = 0; i < aspect.count && fixed.count < COUNT_OF(disputed); i++) {
        if (aspect.steps[i].op == ASPECT_WITHOUT && asks_for(aspect, aspect.steps[i].component)) {
            disputed[fixed.count++] = aspect.steps[i].component;
        }
    }
    for (uint32_t present = 0; present < 1U << fixed.count; present++) {
        if (could_match(aspect, fixed, present)) {
            return UINT32_MAX;
        }
    }
    return fixed.count > 0 ? disputed[0] : UINT32_MAX;
}

bool aspect_lists(Aspect aspect, uint32_t component)
{
    for (uint32_t i = 0; i < aspect.count; i++) {
        if (aspect.steps[i].op == ASPECT_WITH && aspect.steps[i].component == component) {
            return true;
        }
    }
    return false;
}
