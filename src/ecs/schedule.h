/* The systems of a world, their order, and what each remembers between its turns. */
#ifndef ECS_SCHEDULE_H
#define ECS_SCHEDULE_H

#include "base/diagnostics.h"
#include "ecs/events.h"
#include "ecs/tracker.h"

typedef enum Phase {
    PHASE_INPUT,
    PHASE_UPDATE,
    PHASE_BUILT_IN,
    PHASE_LATE,
    PHASE_DRAW,
    PHASE_COUNT,
} Phase;

extern const char *const PHASE_NAMES[PHASE_COUNT];

typedef struct Turn Turn;

typedef ARRAY(const char *) NameList;

/* What a script, a module or the host declares. Its declarer owns it. */
typedef struct SystemSpec {
    const char *name;
    SourceLoc place;
    Phase phase;
    NameList before;
    NameList after;
    Aspect aspect; /* No steps: it has none. */
    double every;  /* Seconds. Zero: every tick. */
    bool while_paused;
    bool enabled;
    bool has_added;
    bool has_removed;
    ARRAY(const Schema *) handled;
    /* False when the turn ended in an error, which it has reported. */
    bool (*run)(void *context, Turn *turn);
    void *context;
} SystemSpec;

typedef ARRAY(const SystemSpec *) SpecList;

typedef enum Start {
    START_DUE,
    START_DONE,
    START_FAILED, /* It is due again after the next reload, which may have mended it. */
} Start;

typedef struct SystemState {
    bool enabled; /* From the next tick on. */
    bool moved;   /* By `reorder`, which a reload must not undo. */
    bool has_run;
    Start start;
    int64_t last_turn; /* By the world's clock. */
} SystemState;

typedef struct SystemProfile {
    double seconds;
    uint64_t turns;
    uint64_t visits;
    uint64_t kernel_lanes;
    uint64_t bailed_lanes;
} SystemProfile;

typedef struct System {
    const SystemSpec *spec;
    SystemState state;
    bool enabled_this_tick;
    Tracker tracker;
    Inbox inbox;
    SystemProfile profile;
} System;

typedef ARRAY(System *) SystemList;

/* One that had started and is no longer listed. If it comes back, it mustn't do again what its
 * `start` and `added` did. */
typedef struct RetiredSystem {
    char *name;
    ARRAY(Entity) members; /* Those that it had been told of. Some may have been destroyed. */
} RetiredSystem;

typedef struct Schedule {
    System *systems; /* As listed. */
    uint32_t count;
    System **order;       /* From the next tick on. */
    System **tick_order;  /* Of the tick under way. */
    SystemList *handlers; /* For each event type. */
    uint32_t event_count;
    ARRAY(RetiredSystem) retired;
} Schedule;

/* Whether a frame was ever drawn must not tell two runs apart, so a draw system never has. */
static inline bool system_has_started(const System *system)
{
    return system->state.start == START_DONE && system->spec->phase != PHASE_DRAW;
}

static inline bool spec_tracks(const SystemSpec *spec)
{
    return spec->has_added || spec->has_removed;
}

bool spec_handles(const SystemSpec *spec, const Schema *event);

/* Leaves the systems in their listed order. After a failure the schedule must still be freed. */
bool schedule_init(Schedule *schedule, Store *store, const SpecList *specs);
void schedule_free(Schedule *schedule);

System *schedule_find(const Schedule *schedule, const char *name);
void schedule_explain_unknown(const Schedule *schedule, const char *name, Buffer *out);

/* Adds one with a copy of the name and no members. NULL when memory ran out. */
RetiredSystem *schedule_retire(Schedule *schedule, Memory *memory, const char *name);

/* Orders by phase, then as listed, adjusted by `before` and `after`. Reports what can't be. */
bool schedule_sort(Schedule *schedule, Diagnostics *diagnostics);

/* Puts `system` right before or after `anchor`, which is another one in its phase. */
void schedule_move(Schedule *schedule, System *system, const System *anchor, bool after);

/* Moves again the systems that had been moved in `old`. */
void schedule_repeat_moves(Schedule *schedule, const Schedule *old);

#endif
