/* What passes between a kernel of either kind and its caller while it runs. */
#ifndef KERNEL_RUNNER_H
#define KERNEL_RUNNER_H

#include "types/value.h"

/* One of a graph's inputs. The caller sets the value, with a bool as 0 or 1. */
typedef struct KernelInput {
    Value value;
    bool is_read; /* The kernel's results depend on it. */
} KernelInput;

typedef enum GuardResult {
    UNIFORMS_SAME,
    UNIFORMS_CHANGED,  /* The inputs have their new values. */
    UNIFORMS_UNSUITED, /* The kernel doesn't apply to them. */
} GuardResult;

typedef struct KernelRunner {
    void *context;
    /* These may jump out, and leave the world as a visit that ended there would. */
    void (*visit)(void *context, uint32_t slot);
    GuardResult (*refresh)(void *context);
    /* Entities whose fields the kernel both writes and takes as uniforms. Their lanes always bail.
     */
    const uint32_t *observed_slots;
    uint32_t observed_count;
    uint32_t lanes_a_bail; /* The fewest for each that bails, if the kernel is to pay. */
    uint64_t lanes;
    uint64_t visits;
} KernelRunner;

/* `spare` bails aren't counted, so that a few at the start don't decide. */
static inline bool kernel_bails_too_often(const KernelRunner *runner, uint64_t spare)
{
    return runner->visits > spare &&
           (runner->visits - spare) * runner->lanes_a_bail > runner->lanes;
}

#endif
