/* An immutable, reference-counted string of any bytes. NULL is the empty one. */
#ifndef BASE_STRING_H
#define BASE_STRING_H

#include "base/memory.h"

typedef struct String {
    size_t references;
    size_t length;
    const void *interned; /* Its twin among the scripts' short strings, or NULL. */
    char bytes[];         /* A NUL follows them. */
} String;

/* False when memory ran out. */
bool string_create(Memory *memory, const char *bytes, size_t length, String **out);

/* The caller fills in its bytes, of which there must be some. NULL when memory ran out. */
String *string_create_blank(Memory *memory, size_t length);

static inline String *string_retain(String *text)
{
    if (text) {
        text->references++;
    }
    return text;
}

static inline void string_release(String *text)
{
    ASSERT(!text || text->references > 0);
    if (text && --text->references == 0) {
        mem_free(text);
    }
}

static inline const char *string_bytes(const String *text)
{
    return text ? text->bytes : "";
}

static inline size_t string_length(const String *text)
{
    return text ? text->length : 0;
}

/* Byte order, whatever the locale. */
int string_compare(const String *a, const String *b);

#endif
