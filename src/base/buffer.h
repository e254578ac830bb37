/* Builds a string. A failure to grow is remembered, so a writer checks once, at the end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/memory.h"

#include <stdarg.h>

typedef struct Buffer {
    Memory *memory;
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
} Buffer;

/* Makes room for `extra` more bytes and a NUL. */
bool buffer_reserve(Buffer *buffer, size_t extra);

void buffer_append(Buffer *buffer, const char *bytes, size_t length);
void buffer_add(Buffer *buffer, const char *string);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Never NULL, and always terminated. */
const char *buffer_string(const Buffer *buffer);

void buffer_clear(Buffer *buffer);
void buffer_free(Buffer *buffer);

#endif
