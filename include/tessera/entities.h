/* Entities, their components, resources and events. Include "tessera/tessera.h" for this.
 *
 * These calls need a loaded scene. They work between steps, in C systems and in host functions, and
 * their changes are immediate. They return TESS_BUSY in any other callback, and so do those that
 * change the world while a draw system runs. One that fails changes nothing and zeroes *out. */
#include "tessera/tessera.h"

#ifndef TESSERA_ENTITIES_H
#define TESSERA_ENTITIES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Pass by value. Zero names no entity. It keeps its meaning across reloads, but not across a load,
 * a restart, a switch or a restore, after which it may name another. `bits` is Lua's `e.id`. */
typedef struct tess_entity {
    uint64_t bits;
} tess_entity;

/* A name that has been looked up. Pass by value; zero names nothing. It lasts as long as its world,
 * needs no freeing, and follows the name through every load and reload. While the scene lacks the
 * name, calls that are given it return TESS_NOT_FOUND. */
typedef struct tess_id {
    uint64_t bits;
} tess_id;

typedef enum tess_id_kind {
    TESS_COMPONENT,
    TESS_RESOURCE,
    TESS_EVENT,
    TESS_PREFAB,
} tess_id_kind;

/* More may be added. Lists, maps and records have none, and give TESS_WRONG_TYPE. */
typedef enum tess_type {
    TESS_NIL,    /* Only for host functions. */
    TESS_BOOL,   /* Fields of the type bool. */
    TESS_INT,    /* int, i32, and color as 0xrrggbbaa */
    TESS_FLOAT,  /* float, f32 */
    TESS_STRING, /* string, asset, enum, and prefab, where "" is none */
    TESS_ENTITY, /* entity */
} tess_type;

/* Pass by value. It owns nothing. */
typedef struct tess_value {
    tess_type type;
    /* A string's bytes. You may leave it zero for one that ends at its first NUL. A NUL follows
     * each string that you are given. */
    uint32_t length;
    union {
        bool boolean;
        int64_t integer;
        double number;
        const char *string;
        tess_entity entity;
    };
} tess_value;

/* Looks up a name such as "Health", or that of a field, such as "Health.hp". */
TESS_API tess_status tess_resolve(tess_world *world, tess_id_kind kind, const char *name,
                                  tess_id *out);

/* An instance of the prefab with its children, or for zero an empty entity. `out` may be NULL. */
TESS_API tess_status tess_spawn(tess_world *world, tess_id prefab, tess_entity *out);

/* One of the scene's entities, by a path such as "ship#2/turret". */
TESS_API tess_status tess_find(tess_world *world, const char *path, tess_entity *out);

/* Destroys its descendants too. */
TESS_API tess_status tess_entity_destroy(tess_world *world, tess_entity entity);

/* This works in any callback, and is false for a world that is NULL or has no scene. */
TESS_API bool tess_entity_alive(const tess_world *world, tess_entity entity);

/* The values come from the entity's body or prefab, and else from the defaults. Adding what is
 * there does nothing, and so does removing what isn't. */
TESS_API tess_status tess_add(tess_world *world, tess_entity entity, tess_id component);
TESS_API tess_status tess_remove(tess_world *world, tess_entity entity, tess_id component);
TESS_API tess_status tess_has(tess_world *world, tess_entity entity, tess_id component, bool *out);

/* Reads a field, which must be of `type`. For a resource's field `entity` is zero. A field that
 * points at a destroyed entity gives zero. The world owns a string, which is valid until the world
 * next changes: copy it to keep it. */
TESS_API tess_status tess_get(tess_world *world, tess_entity entity, tess_id field, tess_type type,
                              tess_value *out);

/* Writes a field. A TESS_INT suits a float field too. A string is copied. */
TESS_API tess_status tess_set(tess_world *world, tess_entity entity, tess_id field,
                              tess_value value);

/* Sends an event at `target`, or for zero at none, after `delay` seconds. `count` of its fields
 * take the given values, which are copied, and the others their defaults. None may come twice. */
TESS_API tess_status tess_emit(tess_world *world, tess_entity target, tess_id event,
                               const tess_id *fields, const tess_value *values, size_t count,
                               double delay);

/* Sets *count to the number of entities that have all of one list of components, none of another
 * and any of a third, and writes the first `capacity` of them to `out`, in a repeatable order.
 * Each list ends with NULL, may itself be NULL, and has 64 names at most. With no capacity, `out`
 * may be NULL. */
TESS_API tess_status tess_query(tess_world *world, const char *const *all, const char *const *none,
                                const char *const *any, tess_entity *out, size_t capacity,
                                size_t *count);

#ifdef __cplusplus
}
#endif

#endif
