/* Globals by which a random program brings about what chance seldom would:
 *
 *     age()                   Checks the heap, and makes all that is in it old.
 *     squeeze(room, f, ...)   Calls f with only so many cells left in the stack.
 *     interrupt()             Does what the time limit does.
 *
 * The first two change nothing that a program can see. */
#ifndef TESTS_RANDOM_PROGRAM_STRESSES_H
#define TESTS_RANDOM_PROGRAM_STRESSES_H

#include "runtime/runtime.h"

typedef struct Stresses {
    tess_world *world;
    bool keeps_collector_mode; /* Then `age` only takes a step, as an incremental collector must. */
    bool keeps_stack_still;    /* Then `squeeze` only calls. */
    unsigned collections_left; /* They are slow, so each run has only so many. */
    uint64_t agings;
    uint64_t squeezes;
} Stresses;

/* Gives them to the world's scripts. `stresses` must last as long as those do. */
void stresses_install(Stresses *stresses, tess_world *world, bool keeps_stack_still);

/* Aborts if the heap of the world's scripts is damaged. */
void stresses_check_heap(const Stresses *stresses);

#endif
