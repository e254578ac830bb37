#include "base/base64.h"

#include <string.h>

static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(Buffer *out, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += 3) {
        size_t size = length - at < 3 ? length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < size; i++) {
            group |= (uint32_t)(unsigned char)bytes[at + i] << (16 - 8 * i);
        }
        for (size_t i = 0; i < 4; i++) {
            buffer_append(out, i <= size ? &BASE64[group >> (18 - 6 * i) & 0x3f] : "=", 1);
        }
    }
}

bool base64_decode(char *text, size_t *length)
{
    size_t written = 0;
    uint32_t held = 0;
    int held_bits = 0;
    for (size_t at = 0; at < *length; at++) {
        const char *digit = memchr(BASE64, text[at], sizeof BASE64 - 1);
        if (digit) {
            held = held << 6 | (uint32_t)(digit - BASE64);
            held_bits += 6;
        } else if (text[at] != '=' && text[at] != ' ' && text[at] != '\n') {
            return false;
        }
        if (held_bits >= 8) {
            held_bits -= 8;
            text[written++] = (char)(held >> held_bits);
        }
    }
    text[written] = '\0';
    *length = written;
    return true;
}
