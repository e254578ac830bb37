/* A slab allocator: small blocks by size class, for a caller that keeps each block's size and does
 * its own counting. A slab serves one class until all its blocks are free, and then any class, or
 * goes back to the system. So a class never has more slabs than it needed at its peak. */
#ifndef BASE_SLAB_H
#define BASE_SLAB_H

#include "base/compiler.h"
#include "os/pages.h"

#include <stddef.h>
#include <stdint.h>

enum {
    /* And a slab's alignment, by which a block finds it. */
    SLAB_BYTES = ALLOCATION_GRANULARITY > 16 * 1024 ? ALLOCATION_GRANULARITY : 16 * 1024,
    SLAB_GRAIN = 16, /* The step between classes, and the alignment of blocks. */
    SLAB_LARGEST_BLOCK = 512,
    SLAB_CLASSES = SLAB_LARGEST_BLOCK / SLAB_GRAIN,
};

typedef struct SlabBlock {
    struct SlabBlock *next;
} SlabBlock;

typedef struct Slab {
    SlabBlock *freed;
    uint16_t freed_count;
    uint16_t capacity;
    uint16_t size_class;
    struct Slab *next; /* Among the spare ones, or those of its class that have freed blocks. */
    struct Slab **link;
} Slab;

/* Empty when zeroed. It may not be moved once used. */
typedef struct Slabs {
    SlabBlock *ready[SLAB_CLASSES]; /* Taken out of one slab all at once, to be given out. */
    Slab *partial[SLAB_CLASSES];
    Slab *spare;
    size_t spare_count;
    size_t used_count;
} Slabs;

/* The largest block that should come from a slab. It is zero under AddressSanitizer, which can only
 * guard what malloc gives, and in tests that make each allocation fail in turn. */
size_t slab_size_limit(void);

static inline size_t slab_class(size_t size)
{
    ASSERT(size > 0 && size <= SLAB_LARGEST_BLOCK);
    return (size - 1) / SLAB_GRAIN;
}

/* NULL if the class has no block ready, and so needs slab_alloc. */
static inline void *slab_alloc_ready(Slabs *slabs, size_t size)
{
    SlabBlock *block = slabs->ready[slab_class(size)];
    if (block) {
        slabs->ready[slab_class(size)] = block->next;
        PREFETCH(block->next);
    }
    return block;
}

/* Frees a block so that it is the next to be given out, while it is still in the cache. */
static inline void slab_put_back(Slabs *slabs, void *block, size_t size)
{
    SlabBlock *freed = block;
    freed->next = slabs->ready[slab_class(size)];
    slabs->ready[slab_class(size)] = freed;
}

/* NULL when memory ran out. */
void *slab_alloc(Slabs *slabs, size_t size);

/* For slab_free alone: moves a slab that has got its first free block, or its last. */
void slab_relist(Slabs *slabs, Slab *slab);

static inline void slab_free(Slabs *slabs, void *block)
{
    Slab *slab = (Slab *)((char *)block - (uintptr_t)block % SLAB_BYTES);
    SlabBlock *freed = block;
    freed->next = slab->freed;
    slab->freed = freed;
    slab->freed_count++;
    if (slab->freed_count == 1 || slab->freed_count == slab->capacity) {
        slab_relist(slabs, slab);
    }
}

/* Gives the slabs back to the system. Every block must have been freed. */
void slab_release_all(Slabs *slabs);

#endif
