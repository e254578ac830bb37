/* An arena holds things that die together. Allocating from it never returns failure: it jumps to
 * `escape`, so code that builds a large structure needs one check, at its top. Whatever such code
 * holds outside the arena must be reachable from there. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/memory.h"

#include <setjmp.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    Memory *memory;
    jmp_buf *escape;
    ArenaChunk *chunks;
    char *next;
    size_t room;
} Arena;

/* Zeroed, and aligned for pointers and doubles. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_duplicate(Arena *arena, const void *items, size_t count, size_t size);
char *arena_string(Arena *arena, const char *bytes, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes the escape unless `succeeded`: for allocations made elsewhere. */
void arena_require(const Arena *arena, bool succeeded);

/* Forgets the contents, but keeps the newest chunk for reuse. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Item, count) ((Item *)arena_alloc((arena), (count), sizeof(Item)))

/* Appends to an ARRAY whose items live in the arena. */
#define ARENA_PUSH(arena, array, ...)                                                              \
    do {                                                                                           \
        if ((array).count == (array).capacity) {                                                   \
            (array).items =                                                                        \
                arena_grow((arena), (array).items, &(array).capacity, sizeof *(array).items);      \
        }                                                                                          \
        (array).items[(array).count] = (__VA_ARGS__);                                              \
        (array).count++;                                                                           \
    } while (0)

void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#endif
