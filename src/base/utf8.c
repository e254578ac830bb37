#include "base/utf8.h"

#include <stdbool.h>
#include <stdint.h>

size_t utf8_character_length(const char *bytes, size_t length)
{
    static const uint32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *in = (const unsigned char *)bytes;
    if (length == 0 || in[0] < 0x80) {
        return length > 0;
    }
    size_t size = 2U + (in[0] >= 0xe0) + (in[0] >= 0xf0);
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

size_t utf8_step(const char *bytes, size_t length)
{
    size_t size = utf8_character_length(bytes, length);
    return size > 0 ? size : 1;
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
