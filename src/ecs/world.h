/* A store, the systems that work on it, and the passing of time. */
#ifndef ECS_WORLD_H
#define ECS_WORLD_H

#include "base/random.h"
#include "ecs/schedule.h"

/* Delays and intervals are cut to this many ticks, so sums of them never overflow. */
#define LONGEST_WAIT ((int64_t)1 << 53)

typedef struct Clock {
    int64_t tick;     /* Ticks completed. */
    int64_t unpaused; /* Those of them in which time passed. Delays and `every` count these. */
    double rate;
    /* Time is counted from the last change of rate, not summed, so that it doesn't drift. */
    int64_t unpaused_at_rate_change;
    double seconds_at_rate_change;
    bool paused;
} Clock;

typedef struct World {
    Store store;
    Schedule schedule;
    EventQueue queue;
    Clock clock;
    Random random;
    int64_t seed;
    uint64_t
        turn_number; /* Rises whenever a system, the console or the host may have changed things. */
    Matches matches; /* The running system's snapshot. */
} World;

/* Told of each turn, for profiling and tracing. */
typedef struct TurnObserver {
    void (*observe)(void *context, System *system, bool finished);
    void *context;
} TurnObserver;

/* The world borrows the catalog and the specs. After a failure it must still be freed. */
bool world_init(World *world, Memory *memory, const Catalog *catalog, const SpecList *specs);
void world_free(World *world);

double clock_seconds(const Clock *clock);

/* The nearest whole number of ticks. */
int64_t clock_ticks_in(const Clock *clock, double seconds);

/* Takes over the payload, even when it fails. */
bool world_emit(World *world, const Schema *schema, Entity target, Value payload, int64_t delay);

typedef enum TickResult {
    TICK_OK,
    TICK_SYSTEM_FAILED, /* The other systems still had their turns. */
    TICK_OUT_OF_MEMORY,
} TickResult;

/* `observer` may be NULL. */
TickResult world_tick(World *world, const TurnObserver *observer);

/* Gives the draw systems their turns. False if one failed. */
bool world_draw(World *world, double dt, const TurnObserver *observer);

#endif
