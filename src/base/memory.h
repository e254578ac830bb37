/* Every byte that a world holds is counted in its Memory, which is how the cap on scripts is
 * kept. A block remembers its Memory, so freeing one needs no context. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Memory {
    size_t used;
    size_t limit;        /* Growth past this is refused. Zero means no limit. */
    bool hit_limit;      /* The last refusal came from `limit`, not from the system. */
    struct Slabs *slabs; /* For mem_alloc_fixed, or NULL. */
} Memory;

/* These return NULL on failure, and mem_resize then leaves `block` as it was. */
void *mem_alloc(Memory *memory, size_t size);
void *mem_zeroed(Memory *memory, size_t count, size_t size);
void *mem_resize(Memory *memory, void *block, size_t size);
void *mem_duplicate(Memory *memory, const void *bytes, size_t size);
char *mem_string(Memory *memory, const char *string);
void mem_free(void *block);

/* As mem_alloc, for a block that is never resized. It is much quicker for small ones. */
void *mem_alloc_fixed(Memory *memory, size_t size);

/* For callers that keep their blocks' sizes themselves, as Lua does. Size zero frees. */
void *mem_resize_sized(Memory *memory, void *block, size_t old_size, size_t new_size);

/* For memory that comes from elsewhere. False, and nothing is counted, past the limit. */
bool mem_count(Memory *memory, size_t size);
void mem_uncount(Memory *memory, size_t size);

Memory *mem_owner(const void *block);

/* What the block is counted as. */
size_t mem_size(const void *block);

/* A growable array, empty when zeroed. Free it with mem_free(array.items). */
#define ARRAY(Item)                                                                                \
    struct {                                                                                       \
        Item *items; /* NOLINT(bugprone-macro-parentheses): a type can't take them */              \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* Makes room for `needed` items. New room is zeroed. False when memory ran out. */
#define ARRAY_RESERVE(memory, array, needed)                                                       \
    ((size_t)(needed) <= (array).capacity ||                                                       \
     mem_grow((memory), &(array).items, &(array).capacity, (needed), sizeof *(array).items))

#define ARRAY_PUSH(memory, array, ...)                                                             \
    (ARRAY_RESERVE(memory, array, (size_t)(array).count + 1) &&                                    \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Small arrays double. Large ones grow by an eighth, or one spawn could double a world's memory. */
size_t mem_next_capacity(size_t capacity);

/* `items` is the address of a pointer to the items. */
bool mem_grow(Memory *memory, void *items, uint32_t *capacity, size_t needed, size_t item_size);

#endif
