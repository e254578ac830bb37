/* Values between the world and the host. */
#ifndef RUNTIME_HOST_VALUES_H
#define RUNTIME_HOST_VALUES_H

#include "runtime/runtime.h"
#include "types/explain.h"

/* What a value of each kind is to the host, but for a nil variant. */
extern const tess_type HOST_TYPES[KIND_COUNT];

/* Where a value from the host is going. */
typedef struct Destination {
    const Type *type;
    const FieldPath *path;
    const Value *base; /* What a record's other fields are. NULL: their defaults. */
    bool checks_range;
} Destination;

/* On success the caller owns *out. A failure sets the world's error. */
tess_status values_from_host(tess_world *world, Destination to, tess_value given, Value *out);

/* Checks that the host gave a string, and measures it. */
tess_status values_read_text(tess_world *world, tess_value given, size_t *length);

/* Checks that a list or a map has its items. */
tess_status values_check_items(tess_world *world, tess_value given);

/* The field, or a variant's kind, that the host names. `path` is NULL for a prefab's parameters. */
tess_status values_find_field(tess_world *world, const Type *type, const FieldPath *path,
                              tess_value name, uint32_t *out);

/* The same for the key of one of a map's entries, which no earlier one may have. */
tess_status values_field_of_entry(tess_world *world, const Type *record, const FieldPath *path,
                                  tess_value map, uint32_t entry, uint32_t *out);

/* Puts an item, which it converts, under a key that the map lacks. */
tess_status values_insert_entry(tess_world *world, Destination map_place, Container *map,
                                tess_entry entry);

/* These set the world's error. The second starts one with the path, for runtime_error_end. */
COLD tess_status values_fail_type(tess_world *world, const Type *type, const FieldPath *path,
                                  tess_type given);
Buffer *values_error_at(tess_world *world, const FieldPath *path);

/* For any but a container. A string is borrowed. */
tess_value values_scalar_to_host(const Store *store, const Type *type, Value value);

/* A copy that lies wholly in the arena. */
tess_value values_to_host(Arena *arena, const Store *store, const Type *type, Value value);
tess_value values_text_to_host(Arena *arena, const char *text);

static inline tess_value values_map_of(const tess_entry *entries, uint32_t count)
{
    return (tess_value){.type = TESS_MAP, .length = count, .entries = entries};
}

typedef tess_value (*ValueBuilder)(Arena *arena, const void *context);

/* False when memory ran out. */
bool values_build(Arena *arena, ValueBuilder build, const void *context, tess_value *out);

/* Gives the host what `build` makes, to end with tess_value_free. */
tess_status values_hand_over(tess_world *world, ValueBuilder build, const void *context,
                             const tess_value **out);

#endif
