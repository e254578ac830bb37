#include "base/slab.h"

enum {
    /* A cache line, so that blocks of that size never straddle two. */
    HEADER_BYTES = 64,
    /* With room left for malloc's own header, one slab can follow another with no gap. */
    USABLE_BYTES = SLAB_BYTES - 16,
    /* A collector frees many slabs at once, only to need them again. So as many are kept as are in
     * use, and this many more. */
    EXTRA_SPARES = (4 << 20) / SLAB_BYTES,
};

_Static_assert(sizeof(Slab) <= HEADER_BYTES, "the blocks follow the header");

size_t slab_size_limit(void)
{
    return HAS_ADDRESS_SANITIZER ? 0 : SLAB_LARGEST_BLOCK;
}

static void unlink_slab(Slab *slab)
{
    *slab->link = slab->next;
    if (slab->next) {
        slab->next->link = slab->link;
    }
}

static Slab *pop_spare(Slabs *slabs)
{
    Slab *slab = slabs->spare;
    slabs->spare = slab->next;
    slabs->spare_count--;
    return slab;
}

/* Its blocks are listed in the order of their addresses. */
static Slab *new_slab(Slabs *slabs, size_t size_class)
{
    Slab *slab = slabs->spare ? pop_spare(slabs) : os_pages_alloc_aligned(SLAB_BYTES, USABLE_BYTES);
    if (!slab) {
        return NULL;
    }
    slabs->used_count++;
    size_t size = (size_class + 1) * SLAB_GRAIN;
    size_t capacity = (USABLE_BYTES - HEADER_BYTES) / size;
    char *block = (char *)slab + HEADER_BYTES;
    *slab = (Slab){.freed = (SlabBlock *)block,
                   .capacity = (uint16_t)capacity,
                   .size_class = (uint16_t)size_class};
    for (size_t i = 1; i < capacity; i++, block += size) {
        ((SlabBlock *)block)->next = (SlabBlock *)(block + size);
    }
    ((SlabBlock *)block)->next = NULL;
    return slab;
}

void *slab_alloc(Slabs *slabs, size_t size)
{
    size_t size_class = slab_class(size);
    if (!slabs->ready[size_class]) {
        Slab *slab = slabs->partial[size_class];
        if (slab) {
            unlink_slab(slab);
        } else {
            slab = new_slab(slabs, size_class);
        }
        if (!slab) {
            return NULL;
        }
        slabs->ready[size_class] = slab->freed;
        slab->freed = NULL;
        slab->freed_count = 0;
    }
    return slab_alloc_ready(slabs, size);
}

void slab_relist(Slabs *slabs, Slab *slab)
{
    if (slab->freed_count == 1) {
        slab->link = &slabs->partial[slab->size_class];
        slab->next = *slab->link;
        if (slab->next) {
            slab->next->link = &slab->next;
        }
        *slab->link = slab;
        return;
    }
    unlink_slab(slab);
    slab->next = slabs->spare;
    slabs->spare = slab;
    slabs->spare_count++;
    slabs->used_count--;
    while (slabs->spare_count > slabs->used_count + EXTRA_SPARES) {
        os_pages_free_aligned(pop_spare(slabs));
    }
}

void slab_release_all(Slabs *slabs)
{
    for (size_t size = SLAB_GRAIN; size <= SLAB_LARGEST_BLOCK; size += SLAB_GRAIN) {
        for (void *block; (block = slab_alloc_ready(slabs, size));) {
            slab_free(slabs, block);
        }
    }
    ASSERT(slabs->used_count == 0);
    while (slabs->spare) {
        os_pages_free_aligned(pop_spare(slabs));
    }
}
