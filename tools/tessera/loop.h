/* What `run` and `play` share: ticks on time, edits applied between them, and a world that an error
 * stops until the next good save. */
#ifndef TESSERA_LOOP_H
#define TESSERA_LOOP_H

#include "session.h"

typedef struct Loop {
    const Arguments *arguments;
    tess_world *world;
    bool watches;
    bool halted;
    double next_tick;
    double next_poll;
} Loop;

typedef enum Edit {
    EDIT_NONE,
    EDIT_APPLIED,
    EDIT_REFUSED,
} Edit;

Edit loop_apply_edits(Loop *loop, double now);

/* For a good reload that was made elsewhere. */
void loop_follow_reload(Loop *loop, double now);

bool loop_tick_is_due(Loop *loop, double now);

/* For a frame that began then: whether it should run another tick, and how far between two it is.
 */
bool loop_frame_has_tick(Loop *loop, double began);
double loop_progress(const Loop *loop, double now);

/* After a tick: in real time, the next is due one tick later. */
void loop_await_next_tick(Loop *loop, double now);

/* Runs a tick, and returns as loop_check does. */
bool loop_tick(Loop *loop, double now);

/* True for TESS_OK. Otherwise it prints the error and halts the world. */
bool loop_check(Loop *loop, tess_status status);

/* Sleeps until there may be something to do. */
void loop_wait(const Loop *loop, double now);

bool loop_goes_on(const Loop *loop);

/* Prints nothing unless the arguments ask for it. */
void loop_print_profile(const Loop *loop);

#endif
