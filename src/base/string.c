#include "base/string.h"

#include <string.h>

bool string_create(Memory *memory, const char *bytes, size_t length, String **out)
{
    *out = NULL;
    if (length == 0) {
        return true;
    }
    String *text = mem_alloc(memory, sizeof *text + length + 1);
    if (!text) {
        return false;
    }
    text->references = 1;
    text->length = length;
    memcpy(text->bytes, bytes, length);
    text->bytes[length] = '\0';
    *out = text;
    return true;
}

int bytes_compare(const char *a, size_t a_length, const char *b, size_t b_length)
{
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order != 0 ? order : (a_length > b_length) - (a_length < b_length);
}

int string_compare(const String *a, const String *b)
{
    return a == b ? 0
                  : bytes_compare(string_bytes(a), string_length(a), string_bytes(b),
                                  string_length(b));
}

bool bytes_spell(const char *bytes, size_t length, const char *string)
{
    for (size_t i = 0; i < length; i++) {
        if (string[i] != bytes[i] || string[i] == '\0') {
            return false;
        }
    }
    return string[length] == '\0';
}

size_t utf8_character_length(const char *bytes, size_t length)
{
    static const uint32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *in = (const unsigned char *)bytes;
    if (length == 0 || in[0] < 0x80) {
        return length > 0;
    }
    size_t size = in[0] >= 0xf0 ? 4 : in[0] >= 0xe0 ? 3 : 2;
    if (in[0] < 0xc0 || in[0] > 0xf4 || size > length) {
        return 0;
    }
    uint32_t code = in[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((in[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (in[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least_of_size[size] || code > 0x10ffff || surrogate ? 0 : size;
}

size_t utf8_valid_length(const char *bytes, size_t length)
{
    size_t at = 0;
    while (at < length) {
        size_t size =
            (unsigned char)bytes[at] < 0x80 ? 1 : utf8_character_length(bytes + at, length - at);
        if (size == 0) {
            break;
        }
        at += size;
    }
    return at;
}
