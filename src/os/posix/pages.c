#define _DEFAULT_SOURCE /* NOLINT: for madvise and MAP_ANONYMOUS */

#include "os/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

size_t os_page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *os_pages_map(size_t size)
{
    /* cppcheck-suppress invalidFunctionArg ; an anonymous mapping takes -1 for its file */
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    /* cppcheck-suppress memleak ; MAP_FAILED is no mapping */
    return start == MAP_FAILED ? NULL : start;
}

bool os_pages_protect(void *start, size_t size, PageAccess access)
{
    if (access == PAGE_ACCESS_READ_WRITE) {
        return mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
    }
    if (mprotect(start, size, PROT_READ | PROT_EXEC) != 0) {
        return false;
    }
    /* On ARM, the instruction cache doesn't see writes by itself. */
    __builtin___clear_cache((char *)start, (char *)start + size);
    return true;
}

void os_pages_unmap(void *start, size_t size)
{
    if (start) {
        munmap(start, size);
    }
}

void *os_pages_alloc_aligned(size_t alignment, size_t size)
{
    void *block;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

void os_pages_free_aligned(void *block)
{
    free(block);
}

void *os_pages_alloc_huge(size_t size)
{
    return os_pages_alloc_aligned(HUGE_PAGE, size);
}

/* The advice covers every page that the block touches: if it split a mapping, realloc would have
 * to copy. */
void os_pages_advise_huge(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t lead = (uintptr_t)block % os_page_size();
    madvise((char *)block - lead, lead + size, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}
