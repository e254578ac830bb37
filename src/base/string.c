#include "base/string.h"

#include "base/bytes.h"

#include <string.h>

String *string_create_blank(Memory *memory, size_t length)
{
    ASSERT(length > 0);
    String *text = mem_alloc_fixed(memory, sizeof *text + length + 1);
    if (text) {
        text->references = 1;
        text->length = length;
        text->interned = NULL;
        text->bytes[length] = '\0';
    }
    return text;
}

bool string_create(Memory *memory, const char *bytes, size_t length, String **out)
{
    *out = NULL;
    if (length == 0) {
        return true;
    }
    String *text = string_create_blank(memory, length);
    if (!text) {
        return false;
    }
    memcpy(text->bytes, bytes, length);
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
