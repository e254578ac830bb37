#include "base/string.h"

#include "base/bytes.h"

#include <string.h>

bool string_create(Memory *memory, const char *bytes, size_t length, String **out)
{
    *out = NULL;
    if (length == 0) {
        return true;
    }
    String *text = mem_alloc_fixed(memory, sizeof *text + length + 1);
    if (!text) {
        return false;
    }
    text->references = 1;
    text->length = length;
    text->interned = NULL;
    memcpy(text->bytes, bytes, length);
    text->bytes[length] = '\0';
    *out = text;
    return true;
}

int string_compare(const String *a, const String *b)
{
    if (a == b) {
        return 0;
    }
    return bytes_compare(string_bytes(a), string_length(a), string_bytes(b), string_length(b));
}
