/* A store, the systems that work on it, and the passing of time. */
#ifndef ECS_WORLD_H
#define ECS_WORLD_H

#include "base/random.h"
#include "ecs/clock.h"
#include "ecs/schedule.h"
#include "ecs/tweens.h"

typedef struct World {
    Store store;
    Schedule schedule;
    EventQueue queue;
    Tweens tweens;
    Clock clock;
    Random random;
    int64_t seed;
    /* Rises whenever a system, the console or the host may have changed things. */
    uint64_t turn_number;
    Matches matches;      /* The running system's snapshot. */
    OrderedSlots ordered; /* And its sequence. */
} World;

/* Told of each turn, for profiling and tracing. */
typedef struct TurnObserver {
    void (*observe)(void *context, System *system, bool finished);
    void *context;
} TurnObserver;

/* The world borrows the catalog and the specs. After a failure it must still be freed. */
bool world_init(World *world, Memory *memory, const Catalog *catalog, const SpecList *specs);
void world_free(World *world);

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
