/* One range of addresses for generated code, so that any of it can reach any other with a 32-bit
 * jump. It is filled from the start. Its pages are executable, except between code_space_open and
 * code_space_close, when they are writable instead. Those in use count against its Memory. */
#ifndef X64_CODE_SPACE_H
#define X64_CODE_SPACE_H

#include "base/memory.h"

typedef struct CodeSpace {
    Memory *memory;
    uint8_t *start;
    size_t capacity;
    size_t used;
    size_t counted;   /* `used`, rounded up to whole pages. */
    size_t open_from; /* The pages from here on are writable. SIZE_MAX if none is. */
} CodeSpace;

/* Whether this processor can run what the encoder makes. */
bool code_space_is_supported(void);

/* False if the system gives no such memory, or won't make it executable. */
bool code_space_init(CodeSpace *space, Memory *memory, size_t capacity);

/* Makes one that holds a copy of this code, and has no room for more. False as for
 * code_space_init, or for lack of memory. */
bool code_space_init_with(CodeSpace *space, Memory *memory, const void *code, size_t size);

/* Takes a zeroed one too. */
void code_space_free(CodeSpace *space);

static inline uint8_t *code_space_end(const CodeSpace *space)
{
    return space->start + space->used;
}

/* Adds `extra` bytes at the end, and makes all from `first` on writable. On failure, which is for
 * lack of room or of memory, nothing has changed. */
bool code_space_open(CodeSpace *space, const uint8_t *first, size_t extra);
void code_space_close(CodeSpace *space);

#endif
