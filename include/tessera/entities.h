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

/* More may be added. Host functions neither take nor return lists and maps. */
typedef enum tess_type {
    TESS_NIL,    /* Nothing, or a variant that is nil. */
    TESS_BOOL,   /* Fields of the type bool. */
    TESS_INT,    /* int, i32, and color as 0xrrggbbaa */
    TESS_FLOAT,  /* float, f32 */
    TESS_STRING, /* string, asset, enum, and prefab, where "" is none */
    TESS_ENTITY, /* entity */
    TESS_LIST,   /* list */
    TESS_MAP,    /* map, record, and variant, which has its "kind" among its fields */
} tess_type;

typedef struct tess_entry tess_entry;

/* Pass by value. It owns nothing. */
typedef struct tess_value {
    tess_type type;
    /* A list's items, a map's entries or a string's bytes. You may leave it zero for a string that
     * ends at its first NUL. A NUL follows each string that you are given. */
    uint32_t length;
    union {
        bool boolean;
        int64_t integer;
        double number;
        const char *string;
        tess_entity entity;
        const struct tess_value *items;
        const tess_entry *entries;
    };
} tess_value;

/* You are given a map's in the byte order of their keys, and a record's in their declared order.
 * You may give them in any order, but none twice. A record's other fields take their defaults. */
struct tess_entry {
    tess_value key; /* A TESS_STRING. */
    tess_value value;
};

/* What a TESS_MAP has under the key, within that map. NULL if it has no such key, is no map or is
 * NULL, so calls can be nested. */
TESS_API const tess_value *tess_value_find(const tess_value *map, const char *key);

/* Ends what tess_read or tess_types gave, with all that is in it, whether or not its world is still
 * there. Takes NULL too. */
TESS_API void tess_value_free(const tess_value *value);

/* The scene's types, as a TESS_MAP. It has "components", "resources", "events" and "prefabs", each
 * of which maps names to their fields or parameters. Each of those is a map with its "type", and
 * where they apply "doc", "min", "max", "values", "of", "keys" and "fields", as in YAML.
 * More keys may be added. The caller owns *out and ends it with tess_value_free(). */
TESS_API tess_status tess_types(tess_world *world, const tess_value **out);

/* Looks up a name such as "Health", or that of a field, such as "Health.hp". */
TESS_API tess_status tess_resolve(tess_world *world, tess_id_kind kind, const char *name,
                                  tess_id *out);

/* An instance of the prefab with its children, or for zero an empty entity. `out` may be NULL. */
TESS_API tess_status tess_spawn(tess_world *world, tess_id prefab, tess_entity *out);

/* The same, as the last child of `parent` unless that is zero. `with` is a TESS_MAP of some of the
 * prefab's parameters, which is copied, or else zero. Their `min` and `max` are checked. */
TESS_API tess_status tess_spawn_with(tess_world *world, tess_id prefab, tess_entity parent,
                                     tess_value with, tess_entity *out);

/* One of the scene's entities, by a path such as "ship#2/turret". */
TESS_API tess_status tess_find(tess_world *world, const char *path, tess_entity *out);

/* Destroys its descendants too. */
TESS_API tess_status tess_entity_destroy(tess_world *world, tess_entity entity);

/* This works in any callback, and is false for a world that is NULL or has no scene. */
TESS_API bool tess_entity_alive(const tess_world *world, tess_entity entity);

/* Members are only ever added at the end, and `size` tells which ones the caller knows of. */
typedef struct tess_entity_info {
    size_t size;
    /* Either may be NULL. The world owns them, and they are valid until it next changes. */
    const char *name;
    const char *prefab;
    tess_entity parent;
    tess_entity first_child; /* Children are in the order in which they joined. */
    tess_entity next_sibling;
    uint32_t number; /* The 2 of "ship#2", or zero. */
    bool enabled;    /* Its own flag, as Lua's `e.enabled`. */
} tess_entity_info;

/* Start *out from `{.size = sizeof(tess_entity_info)}`. A failure leaves its `size`. */
TESS_API tess_status tess_entity_describe(tess_world *world, tess_entity entity,
                                          tess_entity_info *out);

/* The values come from the entity's body or prefab, and else from the defaults. Adding what is
 * there does nothing, and so does removing what isn't. */
TESS_API tess_status tess_add(tess_world *world, tess_entity entity, tess_id component);
TESS_API tess_status tess_remove(tess_world *world, tess_entity entity, tess_id component);
TESS_API tess_status tess_has(tess_world *world, tess_entity entity, tess_id component, bool *out);

/* Reads a field, which must be of `type`. For a resource's field `entity` is zero. A field that
 * points at a destroyed entity gives zero. The world owns a string, which is valid until the world
 * next changes: copy it to keep it. Lists, maps, records and variants need tess_read. */
TESS_API tess_status tess_get(tess_world *world, tess_entity entity, tess_id field, tess_type type,
                              tess_value *out);

/* Writes a field. A TESS_INT suits a float field too. A string, a list or a map is copied. */
TESS_API tess_status tess_set(tess_world *world, tess_entity entity, tess_id field,
                              tess_value value);

/* Copies a component, a resource or a field of one, or what is inside it at the end of `depth`
 * steps. A step is a TESS_INT for a list's item, from 0, or a TESS_STRING for a key or a field.
 * With no steps `path` may be NULL. The caller owns *out and ends it with tess_value_free(). */
TESS_API tess_status tess_read(tess_world *world, tess_entity entity, tess_id id,
                               const tess_value *path, size_t depth, const tess_value **out);

/* Writes there, as tess_set does, anything but a whole component or resource. The last step may be
 * a new key, or a list's length to append. A TESS_NIL removes a map's entry, if there is one, or a
 * list's item, and the later ones move up. */
TESS_API tess_status tess_write(tess_world *world, tess_entity entity, tess_id id,
                                const tess_value *path, size_t depth, tess_value value);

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
