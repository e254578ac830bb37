/* The storage of lists, maps and records. */
#ifndef TYPES_CONTAINER_H
#define TYPES_CONTAINER_H

#include "types/type.h"

/* A list, a map or a record. It has one owner; other references come from scripts looking at it. */
struct Container {
    uint32_t references;
    uint32_t count;
    uint32_t capacity;
    Value *items;
    String **keys; /* A map's, in byte order. */
    void *proxy;   /* The scripts' own for it, or NULL. See script/api/anchors.h. */
};

/* An empty container with room for `capacity` items, or NULL. */
Container *container_create(Memory *memory, TypeKind kind, uint32_t capacity);

/* Frees the storage alone: value_release is for a container that holds anything. */
void container_free(Container *container);

/* Takes over `key` (a map's only) and `item`, unless it fails. */
bool container_insert(Container *container, uint32_t at, String *key, Value item);

/* Hands the item over to the caller. */
Value container_take(Container *container, uint32_t at);

/* *at is where the key is, or else where it would go. */
bool container_find_key(const Container *map, const char *key, size_t length, uint32_t *at);

#endif
