#include "x64/code_space.h"

#include "os/pages.h"

#include <stdlib.h>
#include <string.h>

bool code_space_is_supported(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("sse4.1");
#else
    return false;
#endif
}

bool code_space_init(CodeSpace *space, Memory *memory, size_t capacity)
{
    *space = (CodeSpace){.memory = memory, .capacity = capacity, .open_from = SIZE_MAX};
    space->start = os_pages_map(capacity);
    if (space->start && os_pages_protect(space->start, os_page_size(), PAGE_ACCESS_READ_EXECUTE)) {
        return true;
    }
    code_space_free(space);
    return false;
}

bool code_space_init_with(CodeSpace *space, Memory *memory, const void *code, size_t size)
{
    size_t page = os_page_size();
    size_t capacity = (size + page - 1) / page * page;
    *space = (CodeSpace){.memory = memory, .capacity = capacity, .open_from = SIZE_MAX};
    space->start = os_pages_map(capacity);
    if (space->start && mem_count(memory, capacity)) {
        space->used = space->counted = capacity;
        memcpy(space->start, code, size);
        if (os_pages_protect(space->start, capacity, PAGE_ACCESS_READ_EXECUTE)) {
            return true;
        }
    }
    code_space_free(space);
    return false;
}

void code_space_free(CodeSpace *space)
{
    if (space->start) {
        os_pages_unmap(space->start, space->capacity);
        mem_uncount(space->memory, space->counted);
    }
    *space = (CodeSpace){0};
}

bool code_space_open(CodeSpace *space, const uint8_t *first, size_t extra)
{
    ASSERT(space->open_from == SIZE_MAX && first >= space->start && first <= code_space_end(space));
    size_t page = os_page_size();
    size_t from = (size_t)(first - space->start) / page * page;
    size_t to = (space->used + extra + page - 1) / page * page;
    if (to > space->capacity || !mem_count(space->memory, to - space->counted)) {
        return false;
    }
    if (!os_pages_protect(space->start + from, to - from, PAGE_ACCESS_READ_WRITE)) {
        mem_uncount(space->memory, to - space->counted);
        return false;
    }
    space->used += extra;
    space->counted = to;
    space->open_from = from;
    return true;
}

void code_space_close(CodeSpace *space)
{
    ASSERT(space->open_from != SIZE_MAX);
    /* This joins mappings that opening split, and init showed that it is allowed. If it failed all
     * the same, the code that is running could not be returned to. */
    if (!os_pages_protect(space->start + space->open_from, space->counted - space->open_from,
                          PAGE_ACCESS_READ_EXECUTE)) {
        abort();
    }
    space->open_from = SIZE_MAX;
}
