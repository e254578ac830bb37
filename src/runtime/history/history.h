/* Keeps the last seconds of play, as steps and transitions happen. rewind.h moves about in them.
 *
 * A snapshot is taken as late as it can be: when a step, a reload or a rewind is about to leave the
 * world behind. Until then it is only owed, so any number of writes cost one. */
#ifndef RUNTIME_HISTORY_HISTORY_H
#define RUNTIME_HISTORY_HISTORY_H

#include "reload/reload.h"
#include "runtime/history/keyframes.h"
#include "tessera/tessera.h"

typedef struct History {
    Keyframes keyframes;
    int64_t place; /* The world's. Short of the end, the steps that follow are undone. */
    int64_t era;
    uint8_t owed;             /* The causes of a keyframe here. */
    Random random;            /* As the last step left it. Drawing a number is a write too. */
    uint64_t edits;           /* Counts the reloads that changed anything. */
    uint32_t writes_left_out; /* By steps that were run again, since this was last cleared. */
    bool is_stepping;
    bool has_diverged; /* The undone steps wouldn't come out as they did. */
    bool is_too_large;
    bool has_warned;
} History;

void history_prepare(History *history, size_t bytes);
void history_free(History *history);

/* Whether one was asked for. It may still hold nothing. */
bool history_is_wanted(const tess_world *world);

/* The earliest place that can be gone back to, and the present. */
int64_t history_start(const tess_world *world);

static inline int64_t history_end(const History *history)
{
    return keyframes_end(&history->keyframes);
}

/* Takes the snapshot that is owed or due here, or with `always` any that is missing. False if there
 * was no memory for it. If that is for good, the history is emptied. */
bool history_keep_present(tess_world *world, bool always);

/* Around a new step, whose input is settled. It discards the undone ones. */
void history_begin_step(tess_world *world);
void history_end_step(tess_world *world);

/* For when the world is as the history has it. */
void history_forget_writes(tess_world *world);

/* Between a candidate's preparation and the swap. */
void history_before_reload(tess_world *world, Losses losses);

/* After the swap: of a first load, and of a restart, switch or restore. */
void history_after_load(tess_world *world);
void history_after_replacement(tess_world *world, bool is_restore);

#endif
