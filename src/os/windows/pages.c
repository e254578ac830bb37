#include "os/pages.h"

#include <malloc.h>
#include <windows.h>

size_t os_page_size(void)
{
    return 4096;
}

void *os_pages_map(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

bool os_pages_protect(void *start, size_t size, PageAccess access)
{
    DWORD before;
    DWORD wanted = access == PAGE_ACCESS_READ_WRITE ? PAGE_READWRITE : PAGE_EXECUTE_READ;
    return size == 0 || VirtualProtect(start, size, wanted, &before);
}

void os_pages_unmap(void *start, size_t size)
{
    (void)size;
    if (start) {
        VirtualFree(start, 0, MEM_RELEASE);
    }
}

/* A mapping starts at a multiple of 64 KiB, and unlike _aligned_malloc wastes only addresses. */
void *os_pages_alloc_aligned(size_t alignment, size_t size)
{
    return alignment <= ALLOCATION_GRANULARITY ? os_pages_map(size) : NULL;
}

void os_pages_free_aligned(void *block)
{
    os_pages_unmap(block, 0);
}

/* Windows gives huge pages only to programs with a special privilege. */
void *os_pages_alloc_huge(size_t size)
{
    return malloc(size);
}

void os_pages_advise_huge(void *block, size_t size)
{
    (void)block;
    (void)size;
}
