/* The storage of lists, maps and records. */
#ifndef TYPES_CONTAINER_H
#define TYPES_CONTAINER_H

#include "types/type.h"

/* A list, a map or a record. It has one owner; other references come from scripts looking at it.
 *
 * A variant is the record of its kind, whose first field is `kind`. A nil one is empty. */
struct Container {
    uint32_t references;
    uint32_t count;
    union {
        uint32_t capacity;
        uint32_t variant_kind; /* A record never grows. */
    };
    bool is_unsorted;    /* A map's entries are in no order for now. */
    uint8_t long_shifts; /* That removals have made in it since it was last sorted. */
    Value *items;
    String **keys; /* A map's, in byte order once container_sort has been called. */
    void *proxy;   /* The scripts' own for it, or NULL. See script/api/anchors.h. */
};

extern const Type TYPE_OF_NIL_VARIANT;

static inline bool value_is_nil_variant(const Type *type, Value value)
{
    return type->kind == KIND_VARIANT && value.container->count == 0;
}

/* The type itself, but for a variant the record that it holds. */
static inline const Type *type_of_value(const Type *type, Value value)
{
    if (type->kind != KIND_VARIANT) {
        return type;
    }
    return value.container->count == 0 ? &TYPE_OF_NIL_VARIANT
                                       : type->fields[value.container->variant_kind].type;
}

/* An empty container with room for `capacity` items, or NULL. */
Container *container_create(Memory *memory, TypeKind kind, uint32_t capacity);

/* Frees the storage alone: value_release is for a container that holds anything. */
void container_free(Container *container);

/* Takes over `key` (a map's only) and `item`, unless it fails. */
bool container_insert(Container *container, uint32_t at, String *key, Value item);

/* Hands the item over to the caller. */
Value container_take(Container *container, uint32_t at);

/* *at is where the key is, or else where container_insert should put it. */
bool container_find_key(const Container *map, const char *key, size_t length, uint32_t *at);

/* The place of the first key in byte order after that one, which needn't be there, or with NULL of
 * the first of all. `count` if there is none. It may change the entries' places. */
uint32_t container_next_key(const Container *map, const char *key, size_t length);

/* For container_sort. */
void container_restore_order(Container *map);

/* A large map's entries fall out of order as keys come and go, so whoever needs them in order calls
 * this first. It changes their places, and not the map's value. */
static inline void container_sort(const Container *container)
{
    if (container->is_unsorted) {
        container_restore_order((Container *)container);
    }
}

#endif
