#include "base/arena.h"

#include "os/pages.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    ALIGNMENT = 8,
    FIRST_CHUNK = 2048,
    LARGEST_DOUBLED_CHUNK = 64 * 1024,
    SPARE_SHARE = 2,
};

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    size_t total; /* With the older ones, less what single large requests added. */
};

void arena_require(const Arena *arena, bool succeeded)
{
    ASSERT(arena->escape);
    if (!succeeded) {
        longjmp(*arena->escape, 1);
    }
}

/* Small arenas double. Larger ones grow by half, and the largest in whole huge pages. */
static size_t next_chunk_size(size_t total)
{
    size_t doubled = total + FIRST_CHUNK;
    doubled = doubled < LARGEST_DOUBLED_CHUNK ? doubled : LARGEST_DOUBLED_CHUNK;
    if (total >= HUGE_PAGE) {
        return (total / SPARE_SHARE / HUGE_PAGE + 1) * HUGE_PAGE;
    }
    return total / SPARE_SHARE > doubled ? total / SPARE_SHARE : doubled;
}

static void add_chunk(Arena *arena, size_t needed)
{
    size_t total = arena->chunks ? arena->chunks->total : 0;
    size_t size = next_chunk_size(total);
    total += size;
    size = size < needed ? needed : size;
    ArenaChunk *chunk = mem_alloc(arena->memory, sizeof *chunk + size);
    if (!chunk) {
        ASSERT(arena->escape);
        longjmp(*arena->escape, 1);
    }
    *chunk = (ArenaChunk){arena->chunks, size, total};
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->room = size;
}

static void *take(Arena *arena, size_t count, size_t size)
{
    size_t total;
    arena_require(arena, !MULTIPLY_OVERFLOWS(count, size, &total) && total < PTRDIFF_MAX);
    total = (total + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (total > arena->room || !arena->next) {
        add_chunk(arena, total);
    }
    void *block = arena->next;
    arena->next += total;
    arena->room -= total;
    return block;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    return memset(take(arena, count, size), 0, count * size);
}

void *arena_duplicate(Arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = take(arena, count, size);
    if (count > 0) {
        memcpy(copy, items, count * size);
    }
    return copy;
}

char *arena_string(Arena *arena, const char *bytes, size_t length)
{
    char *copy = take(arena, length + 1, 1);
    if (length > 0) {
        memcpy(copy, bytes, length);
    }
    copy[length] = '\0';
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    arena_require(arena, length >= 0);
    char *string = take(arena, (size_t)length + 1, 1);
    va_start(arguments, format);
    vsnprintf(string, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return string;
}

void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    arena_require(arena, *capacity <= UINT32_MAX / 2);
    uint32_t grown = *capacity == 0 ? 4 : *capacity * 2;
    void *block = take(arena, grown, item_size);
    if (*capacity > 0) {
        memcpy(block, items, *capacity * item_size);
    }
    *capacity = grown;
    return block;
}

static void free_chunks(ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *older = chunk->older;
        mem_free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena)
{
    if (arena->chunks) {
        free_chunks(arena->chunks->older);
        arena->chunks->older = NULL;
        arena->chunks->total = 0;
        arena->next = (char *)(arena->chunks + 1);
        arena->room = arena->chunks->size;
    }
}

void arena_free(Arena *arena)
{
    free_chunks(arena->chunks);
    *arena = (Arena){.memory = arena->memory, .escape = arena->escape};
}
