#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

bool buffer_reserve(Buffer *buffer, size_t extra)
{
    size_t needed = buffer->length + extra + 1;
    if (!buffer->failed && needed > buffer->capacity) {
        size_t capacity = buffer->capacity * 2 < needed ? needed + 64 : buffer->capacity * 2;
        char *bytes = mem_resize(buffer->memory, buffer->bytes, capacity);
        if (bytes) {
            buffer->bytes = bytes;
            buffer->capacity = capacity;
            bytes[buffer->length] = '\0';
        }
        buffer->failed = !bytes;
    }
    return !buffer->failed;
}

void buffer_append(Buffer *buffer, const char *bytes, size_t length)
{
    if (length > 0 && buffer_reserve(buffer, length)) {
        memcpy(buffer->bytes + buffer->length, bytes, length);
        buffer->length += length;
        buffer->bytes[buffer->length] = '\0';
    }
}

void buffer_add(Buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length > 0 && buffer_reserve(buffer, (size_t)length)) {
        vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, arguments);
        buffer->length += (size_t)length;
    }
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(const Buffer *buffer)
{
    return buffer->length > 0 ? buffer->bytes : "";
}

void buffer_clear(Buffer *buffer)
{
    if (buffer->bytes) {
        buffer->bytes[0] = '\0';
    }
    buffer->length = 0;
    buffer->failed = false;
}

void buffer_free(Buffer *buffer)
{
    mem_free(buffer->bytes);
    *buffer = (Buffer){.memory = buffer->memory};
}
