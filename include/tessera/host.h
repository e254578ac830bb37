/* The host's own code within a world: C systems, and functions for Lua. Include "tessera/tessera.h"
 * for this.
 *
 * What is added lasts as long as the world, through every load and reload. Its description is
 * copied, apart from what `user` points at. Adding to a world that has a scene reloads that scene,
 * and if the reload fails nothing is added. So add before tess_load what scripts depend on.
 *
 * A callback returns NULL, or else why it failed. That text is copied as soon as the callback has
 * returned, so it can't be on its stack; tess_error(world) will do. A callback may make the calls
 * of entities.h, and must not be left by longjmp or by an exception.
 *
 * In the structs that you fill, zero is each member's default and `size` is the struct's size. A
 * list ends with NULL, may itself be NULL, and has 64 items at most. Members are only ever added at
 * a struct's end. */
#include "tessera/entities.h"

#ifndef TESSERA_HOST_H
#define TESSERA_HOST_H

#ifdef __cplusplus
extern "C" {
#endif

/* Some of a system's matches. It and all that it points at are the world's, and are valid until the
 * callback returns, whatever that spawns, adds, removes or destroys. */
typedef struct tess_block {
    void *user;
    double dt;
    size_t count;
    /* An array of `count` cells for each of the system's `writes` and `reads`. No two overlap. */
    void *const *writes;
    const void *const *reads;
    const tess_entity *entities; /* NULL unless the system has `with_entities`. */
} tess_block;

/* What a system is told of one entity. It and all that it points at are the world's, and are valid
 * until the callback returns, whatever that changes. */
typedef struct tess_notice {
    void *user;
    tess_entity entity; /* It may have been destroyed for `removed`, and be zero for `event`. */
    const char *event;  /* Its name, or NULL. */
    /* A TESS_MAP: the event's fields, or for `removed` the aspect's components as they last were.
     * For `added` it is TESS_NIL. */
    tess_value values;
} tess_notice;

typedef enum tess_phase {
    TESS_PHASE_UPDATE,
    TESS_PHASE_INPUT,
    TESS_PHASE_LATE,
    TESS_PHASE_DRAW,
} tess_phase;

/* Members that a Lua system has too mean the same here. */
typedef struct tess_system {
    size_t size;
    const char *name;
    void *user;
    /* Once a turn, before `each`, with a block of no entities. */
    const char *(*update)(tess_world *world, const tess_block *block);
    /* For each block of the entities that matched when the loop began, and still do. */
    const char *(*each)(tess_world *world, const tess_block *block);
    /* Columns, such as "Position.x: f32". A scene in which one has another type is refused.
     *
     *     f32    float      i32    int32_t    bool          uint8_t
     *     float  double     int    int64_t    entity        tess_entity, which may be stale
     *     color  uint32_t                     [idle, walk]  int32_t, an enum's position from 0
     */
    const char *const *writes;
    const char *const *reads;
    /* The aspect, as in tess_query. The columns' components count as being in `all`. */
    const char *const *all;
    const char *const *none;
    const char *const *any;
    const char *const *before;
    const char *const *after;
    double every;
    tess_phase phase;
    bool while_paused;
    bool with_entities;
    /* These come in this order, before `update`: for each entity that has stopped matching, each
     * that has begun to, and each event that `on` names and whose target matches or is zero. */
    const char *(*removed)(tess_world *world, const tess_notice *notice);
    const char *(*added)(tess_world *world, const tess_notice *notice);
    const char *(*event)(tess_world *world, const tess_notice *notice);
    const char *const *on;
    /* Such as "Buffs" and "Position.x". `each` has finished with an entity when its block has. */
    const char *const *changed;
    const char *order_by; /* The order within each block, and from one to the next. */
} tess_system;

TESS_API tess_status tess_add_system(tess_world *world, const tess_system *system);

enum {
    TESS_MAX_PARAMETERS = 10,
    TESS_MAX_RESULTS = 8,
};

/* One call from Lua. It and the arguments' strings are valid until the callback returns. */
typedef struct tess_call {
    void *user;
    const tess_value *arguments; /* One for each parameter, of its type or else TESS_NIL. */
    /* Room for TESS_MAX_RESULTS. A string is copied once the callback has returned. */
    tess_value *results;
    size_t result_count;
} tess_call;

typedef struct tess_function {
    size_t size;
    const char *name; /* Scripts and the console call it as host.NAME. */
    void *user;
    const char *(*call)(tess_world *world, tess_call *call);
    /* Up to TESS_MAX_PARAMETERS, such as "volume: float". The types are bool, int, float (finite),
     * string, entity (living) and any. A ? after the type lets it be nil. */
    const char *const *parameters;
} tess_function;

TESS_API tess_status tess_add_function(tess_world *world, const tess_function *function);

#ifdef __cplusplus
}
#endif

#endif
