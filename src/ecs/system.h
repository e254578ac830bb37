/* A system: what its declarer says of it, and what it remembers between its turns. */
#ifndef ECS_SYSTEM_H
#define ECS_SYSTEM_H

#include "ecs/change_filter.h"
#include "ecs/events.h"
#include "ecs/order.h"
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
    NameList was;
    SourceLoc place;
    Phase phase;
    NameList before;
    NameList after;
    Aspect aspect; /* No steps: it has none. */
    double every;  /* Seconds. Zero: every tick. */
    FieldRefList changed;
    Order order;
    bool while_paused;
    bool has_condition; /* It may decline a turn. */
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
    ChangeFilter filter;
    Inbox inbox;
    SystemProfile profile;
} System;

typedef ARRAY(System *) SystemList;

/* Whether a frame was ever drawn must not tell two runs apart, so a draw system never has. */
static inline bool system_has_started(const System *system)
{
    return system->state.start == START_DONE && system->spec->phase != PHASE_DRAW;
}

static inline bool system_spec_tracks(const SystemSpec *spec)
{
    return spec->has_added || spec->has_removed;
}

bool system_spec_handles(const SystemSpec *spec, const Schema *event);

#endif
