/* The systems of a world, and their order. */
#ifndef ECS_SCHEDULE_H
#define ECS_SCHEDULE_H

#include "base/diagnostics.h"
#include "ecs/system.h"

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

/* Leaves the systems in their listed order. After a failure the schedule must still be freed. */
bool schedule_init(Schedule *schedule, Store *store, const SpecList *specs);
void schedule_free(Schedule *schedule);

System *schedule_find(const Schedule *schedule, const char *name);

/* The same across versions, by the name or else by a `was`. */
System *schedule_find_successor(const Schedule *schedule, const char *name);
System *schedule_find_predecessor(const Schedule *old, const SystemSpec *spec);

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
