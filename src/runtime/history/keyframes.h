/* The past that is kept: each step's input, and a snapshot at some of the places between steps.
 *
 * A place is numbered by the steps before it, which unlike ticks never go back. The world at a
 * place is the world that the next step began with. It is had from the place's *base*, the last
 * live keyframe at or before it, by running the steps between. So there is a live keyframe at
 * `first`, and one wherever the world was changed by anything but a step's input. */
#ifndef RUNTIME_HISTORY_KEYFRAMES_H
#define RUNTIME_HISTORY_KEYFRAMES_H

#include "snapshot/snapshot.h"

/* Why a keyframe is where it is. It may have several. */
enum {
    CAUSE_DUE = 1,      /* Running the steps before it would do as well. */
    CAUSE_RESTORED = 2, /* A script's restore, whose file may have changed since. */
    CAUSE_WRITTEN = 4,  /* A write from outside a tick. */
    CAUSE_REPLACED = 8, /* A restart, switch or restore from outside a tick. */
};

/* What the reload that came next did. */
typedef enum Mark {
    MARK_NONE,
    MARK_EDIT,
    MARK_LOSS,
} Mark;

typedef struct Keyframe {
    int64_t place;
    int64_t era; /* The place at which its world began. Within an era, an id names one entity. */
    Snapshot *snapshot;
    uint64_t
        edit_number; /* With a mark. One made while rewound is later than those to its right. */
    Mark mark;
    uint8_t causes;
    bool is_live; /* Otherwise the steps no longer lead through it, and it is no base. */
} Keyframe;

typedef struct Step {
    String *input; /* As input_pack wrote it. */
    bool failed;
} Step;

typedef struct Keyframes {
    SnapshotMemory memory;
    ARRAY(Keyframe) list; /* By place, and then by age. Only marked ones lie before `first`. */
    ARRAY(Step) steps;    /* From `first` on. */
    int64_t first;
} Keyframes;

static inline int64_t keyframes_end(const Keyframes *keyframes)
{
    return keyframes->first + keyframes->steps.count;
}

/* The step that starts at that place. */
static inline Step *keyframes_step(const Keyframes *keyframes, int64_t place)
{
    ASSERT(place >= keyframes->first && place < keyframes_end(keyframes));
    return &keyframes->steps.items[place - keyframes->first];
}

/* Leaves nothing, and no memory held, with `first` at that place. */
void keyframes_clear(Keyframes *keyframes, int64_t first);

/* The index of the first keyframe past the place, or else the count. */
uint32_t keyframes_after(const Keyframes *keyframes, int64_t place);

/* These return NULL if there is none. A keyframe stays where it is until the list next changes. */
Keyframe *keyframes_base(const Keyframes *keyframes, int64_t place);
Keyframe *keyframes_next_live(const Keyframes *keyframes, int64_t place);
Keyframe *keyframes_latest_with(const Keyframes *keyframes, Mark mark);

/* There must be room in the list. It takes the place of its place's base, and takes on its causes.
 */
void keyframes_add(Keyframes *keyframes, Keyframe keyframe);

/* Forgets the steps from that place on, and the keyframes past it. */
void keyframes_cut_after(Keyframes *keyframes, int64_t place);

/* Forgets what comes before the place's base, but for marked keyframes. */
void keyframes_cut_before(Keyframes *keyframes, int64_t place);

/* For when the steps from that place on will come out otherwise than they did: gives up the
 * keyframes that they led to. Returns how many of those held writes. */
uint32_t keyframes_diverge(Keyframes *keyframes, int64_t place);

/* Makes a marked keyframe its place's base, and diverges from there. If the steps that followed it
 * are gone, all later ones go too. */
uint32_t keyframes_return_to(Keyframes *keyframes, Keyframe *keyframe);

/* Frees what can best be spared, which is never the base of `place`. False if there is nothing. */
bool keyframes_evict(Keyframes *keyframes, int64_t place);

#endif
