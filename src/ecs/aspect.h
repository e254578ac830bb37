/* An aspect says which entities match, by the components that they have. It is a small postfix
 * program over presence bits, so one evaluation decides 64 slots. */
#ifndef ECS_ASPECT_H
#define ECS_ASPECT_H

#include "base/memory.h"

typedef enum AspectOp {
    ASPECT_EVERYTHING, /* push */
    ASPECT_NOTHING,    /* push */
    ASPECT_WITH,       /* top &= component */
    ASPECT_WITHOUT,    /* top &= ~component */
    ASPECT_OR_WITH,    /* top |= component */
    ASPECT_AND,        /* pop two, push one */
    ASPECT_OR,
} AspectOp;

/* A push begins a branch, which passes over hidden entities unless it has this for a component. */
enum {
    ASPECT_INCLUDES_DISABLED = 1
};

typedef struct AspectStep {
    AspectOp op;
    uint32_t component;
} AspectStep;

typedef struct Aspect {
    const AspectStep *steps;
    uint32_t count;
} Aspect;

enum {
    MAX_ASPECT_STEPS = 8192,
    ASPECT_STACK = 16, /* Enough for that many steps: see aspect_combine. */
};

typedef struct ComponentList {
    const uint32_t *items;
    uint32_t count;
} ComponentList;

/* Writes into `steps`, which the result borrows and which needs room for a step a component and one
 * more. An empty `any` asks for nothing. */
Aspect aspect_of_lists(AspectStep *steps, ComponentList all, ComponentList none, ComponentList any);

/* `op` is ASPECT_AND or ASPECT_OR. It needs room for both operands' steps and one more. */
Aspect aspect_combine(AspectStep *steps, AspectOp op, Aspect a, Aspect b);

static inline bool aspect_step_has_component(AspectStep step)
{
    return step.op == ASPECT_WITH || step.op == ASPECT_WITHOUT || step.op == ASPECT_OR_WITH;
}

/* Whether something with just the components that `has` owns to would match. */
bool aspect_takes(Aspect aspect, bool (*has)(const void *context, uint32_t component),
                  const void *context);

/* Whether every match has the component. It may say no where only deeper reasoning says yes. */
bool aspect_requires(Aspect aspect, uint32_t component);

/* If no entity could ever match, a component that the aspect both asks for and rules out.
 * Otherwise, or if it is too tangled to tell, UINT32_MAX. */
uint32_t aspect_contradiction(Aspect aspect);

/* Whether some branch lists the component under `all`. */
bool aspect_lists(Aspect aspect, uint32_t component);

#endif
