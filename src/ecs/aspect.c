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
    Aspect first = a.count >= b.count ? a : b;
    Aspect second = a.count >= b.count ? b : a;
    memcpy(steps, first.steps, first.count * sizeof *steps);
    memcpy(steps + first.count, second.steps, second.count * sizeof *steps);
    steps[a.count + b.count] = (AspectStep){op, 0};
    return (Aspect){steps, a.count + b.count + 1};
}

/* Asks whether a match could lack the component, were every other test to go its way. */
bool aspect_requires(Aspect aspect, uint32_t component)
{
    uint32_t stack = 0;
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        uint32_t top = stack & 1;
        switch (step.op) {
        case ASPECT_EVERYTHING:
        case ASPECT_NOTHING:
            stack = stack << 1 | (step.op == ASPECT_EVERYTHING);
            break;
        case ASPECT_WITH:
            stack &= step.component == component ? ~1U : ~0U;
            break;
        case ASPECT_WITHOUT:
            break;
        case ASPECT_OR_WITH:
            stack |= step.component != component;
            break;
        case ASPECT_AND:
            stack = stack >> 1 & (~1U | top);
            break;
        case ASPECT_OR:
            stack = stack >> 1 | top;
            break;
        }
    }
    return !(stack & 1);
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
