/* Pages of memory: huge ones for large blocks, and executable ones for native code. This includes
 * nothing of ours, so base may use it. */
#ifndef OS_PAGES_H
#define OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    HUGE_PAGE = 2 << 20,
/* Aligned blocks lie at least this far apart. Smaller ones would crowd into a part of the TLB. */
#ifdef _WIN32
    ALLOCATION_GRANULARITY = 64 << 10,
#else
    ALLOCATION_GRANULARITY = 1,
#endif
};

/* No page is ever writable and executable at once. */
typedef enum PageAccess {
    PAGE_ACCESS_READ_WRITE,
    PAGE_ACCESS_READ_EXECUTE,
} PageAccess;

size_t os_page_size(void);

/* Zeroed, read-write pages that hold at least `size` bytes, or NULL. No Memory counts them, and
 * those that are never touched take only addresses. */
void *os_pages_map(size_t size);

/* `start` is on a page boundary within a mapping. Code that was written can be run as soon as this
 * returns. False if the system refuses, as a hardened one does for code. */
bool os_pages_protect(void *start, size_t size, PageAccess access);

/* Takes what os_pages_map gave and was given. `start` may be NULL. */
void os_pages_unmap(void *start, size_t size);

/* Like malloc, but aligned to a power of two, and for os_pages_free_aligned to take. */
void *os_pages_alloc_aligned(size_t alignment, size_t size);
void os_pages_free_aligned(void *block);

/* Like malloc, for realloc and free to take, but where huge pages can back it. */
void *os_pages_alloc_huge(size_t size);

/* Asks that a block from malloc be backed by huge pages. */
void os_pages_advise_huge(void *block, size_t size);

#endif
