#include "base/memory.h"

#include "base/slab.h"
#include "os/pages.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ITEMS_DOUBLED = 1 << 16,
    GROWTH_SHARE = 8,
};

#define IN_SLAB ((size_t)PTRDIFF_MAX + 1)

typedef struct Header {
    alignas(max_align_t) Memory *owner;
    size_t size; /* With this header, and with IN_SLAB if it is. */
} Header;

static bool over_limit(const Memory *memory, size_t growth)
{
    return memory->limit != 0 &&
           (memory->used > memory->limit || growth > memory->limit - memory->used);
}

/* With small pages, a large world spends much of its load in page faults. */
static void *allocate(size_t size)
{
    return size < HUGE_PAGE ? malloc(size) : os_pages_alloc_huge(size);
}

bool mem_count(Memory *memory, size_t size)
{
    if (size > 0 && over_limit(memory, size)) {
        memory->hit_limit = true;
        return false;
    }
    memory->used += size;
    return true;
}

void mem_uncount(Memory *memory, size_t size)
{
    ASSERT(size <= memory->used);
    memory->used -= size;
}

void *mem_resize_sized(Memory *memory, void *block, size_t old_size, size_t new_size)
{
    ASSERT(old_size <= memory->used);
    if (new_size == 0) {
        free(block);
        memory->used -= old_size;
        return NULL;
    }
    if (new_size > old_size && over_limit(memory, new_size - old_size)) {
        memory->hit_limit = true;
        return NULL;
    }
    void *resized = block ? realloc(block, new_size) : allocate(new_size);
    if (!resized) {
        memory->hit_limit = false;
        return NULL;
    }
    if (new_size >= HUGE_PAGE) {
        os_pages_advise_huge(resized, new_size);
    }
    memory->used += new_size - old_size;
    return resized;
}

void *mem_resize(Memory *memory, void *block, size_t size)
{
    if (size > PTRDIFF_MAX - sizeof(Header)) {
        return NULL;
    }
    Header *header = block ? (Header *)block - 1 : NULL;
    ASSERT(!header || (header->owner == memory && !(header->size & IN_SLAB)));
    header = mem_resize_sized(memory, header, header ? header->size : 0, size + sizeof(Header));
    if (!header) {
        return NULL;
    }
    header->owner = memory;
    header->size = size + sizeof(Header);
    return header + 1;
}

void *mem_alloc(Memory *memory, size_t size)
{
    return mem_resize(memory, NULL, size);
}

void *mem_alloc_fixed(Memory *memory, size_t size)
{
    if (!memory->slabs || size > SLAB_LARGEST_BLOCK - sizeof(Header)) {
        return mem_alloc(memory, size);
    }
    size += sizeof(Header);
    if (!mem_count(memory, size)) {
        return NULL;
    }
    Header *header = slab_alloc_ready(memory->slabs, size);
    if (!header) {
        header = slab_alloc(memory->slabs, size);
    }
    if (!header) {
        mem_uncount(memory, size);
        memory->hit_limit = false;
        return NULL;
    }
    *header = (Header){memory, size | IN_SLAB};
    return header + 1;
}

void *mem_zeroed(Memory *memory, size_t count, size_t size)
{
    if (size != 0 && count > SIZE_MAX / size) {
        return NULL;
    }
    void *block = mem_alloc(memory, count * size);
    if (block) {
        memset(block, 0, count * size);
    }
    return block;
}

void *mem_duplicate(Memory *memory, const void *bytes, size_t size)
{
    void *block = mem_alloc(memory, size);
    if (block && size > 0) {
        memcpy(block, bytes, size);
    }
    return block;
}

char *mem_string(Memory *memory, const char *string)
{
    return mem_duplicate(memory, string, strlen(string) + 1);
}

void mem_free(void *block)
{
    if (!block) {
        return;
    }
    Header *header = (Header *)block - 1;
    if (header->size & IN_SLAB) {
        mem_uncount(header->owner, header->size & ~IN_SLAB);
        slab_free(header->owner->slabs, header);
    } else {
        mem_resize_sized(header->owner, header, header->size, 0);
    }
}

Memory *mem_owner(const void *block)
{
    return ((const Header *)block - 1)->owner;
}

size_t mem_size(const void *block)
{
    return ((const Header *)block - 1)->size & ~IN_SLAB;
}

size_t mem_next_capacity(size_t capacity)
{
    if (capacity >= MOST_ITEMS_DOUBLED) {
        return capacity + capacity / GROWTH_SHARE;
    }
    return capacity < 2 ? 4 : capacity * 2;
}

bool mem_grow(Memory *memory, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = mem_next_capacity(*capacity);
    if (grown < needed) {
        grown = needed;
    }
    if (grown > UINT32_MAX) {
        return false;
    }
    char *block;
    memcpy(&block, items, sizeof block);
    block = mem_resize(memory, block, grown * item_size);
    if (!block) {
        return false;
    }
    memset(block + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}
