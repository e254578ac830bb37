#include "types/container.h"

#include "types/map_order.h"

#include <string.h>

enum {
    MOST_ENTRIES_SHIFTED = 512 /* To open or close a gap in a map. Past that, see map_order.h. */
};

const Type TYPE_OF_NIL_VARIANT = {.kind = KIND_RECORD};

/* A record never grows, so its items follow it in one block. */
static Container *create_record(Memory *memory, uint32_t capacity)
{
    Container *record = mem_alloc_fixed(memory, sizeof *record + capacity * sizeof(Value));
    if (record) {
        *record =
            (Container){.references = 1, .capacity = capacity, .items = (Value *)(record + 1)};
    }
    return record;
}

static bool has_own_block_of_items(const Container *container)
{
    return container->items != (const Value *)(container + 1);
}

Container *container_create(Memory *memory, TypeKind kind, uint32_t capacity)
{
    ASSERT(kind_is_container(kind));
    if (kind == KIND_RECORD || kind == KIND_VARIANT) {
        return create_record(memory, capacity);
    }
    Container *container =
        mem_alloc_fixed(memory, kind == KIND_MAP ? sizeof(Map) : sizeof *container);
    if (!container) {
        return NULL;
    }
    *container = (Container){.references = 1, .capacity = capacity};
    if (capacity > 0) {
        container->items = mem_alloc(memory, capacity * sizeof(Value));
    }
    if (kind == KIND_MAP) {
        *(Map *)container = (Map){.container = *container};
        container->keys = mem_alloc(memory, capacity * sizeof(String *));
    }
    if ((capacity > 0 && !container->items) || (kind == KIND_MAP && !container->keys)) {
        container_free(container);
        return NULL;
    }
    return container;
}

void container_free(Container *container)
{
    if (container->is_unsorted) {
        map_order_free((Map *)container);
    }
    if (has_own_block_of_items(container)) {
        mem_free(container->items);
        mem_free(container->keys);
    }
    mem_free(container);
}

static bool grow(Container *container)
{
    ASSERT(has_own_block_of_items(container));
    Memory *memory = mem_owner(container);
    size_t needed = (size_t)container->count + 1;
    uint32_t key_capacity = container->capacity;
    if (container->keys &&
        !mem_grow(memory, &container->keys, &key_capacity, needed, sizeof(String *))) {
        return false;
    }
    return mem_grow(memory, &container->items, &container->capacity, needed, sizeof(Value));
}

static bool avoids_shifting(const Container *container, uint32_t at)
{
    return container->keys &&
           (container->is_unsorted || container->count - at > MOST_ENTRIES_SHIFTED);
}

bool container_insert(Container *container, uint32_t at, String *key, Value item)
{
    ASSERT(at <= container->count);
    ASSERT(container->keys || !key);
    if (container->count == container->capacity && !grow(container)) {
        return false;
    }
    if (avoids_shifting(container, at)) {
        at = map_order_place_for((Map *)container, key);
    }
    size_t later = container->count++ - at;
    memmove(&container->items[at + 1], &container->items[at], later * sizeof(Value));
    container->items[at] = item;
    if (container->keys) {
        memmove(&container->keys[at + 1], &container->keys[at], later * sizeof(String *));
        container->keys[at] = key;
    }
    return true;
}

Value container_take(Container *container, uint32_t at)
{
    ASSERT(at < container->count);
    Value item = container->items[at];
    if (avoids_shifting(container, at) && map_order_remove((Map *)container, &at)) {
        return item;
    }
    size_t later = --container->count - at;
    memmove(&container->items[at], &container->items[at + 1], later * sizeof(Value));
    if (container->keys) {
        string_release(container->keys[at]);
        memmove(&container->keys[at], &container->keys[at + 1], later * sizeof(String *));
    }
    return item;
}
