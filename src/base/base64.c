#include "base/base64.h"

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
    enum {
        SKIPPED = 65
    };
    uint8_t digits[256] = {
        ['='] = SKIPPED, [' '] = SKIPPED, ['\n'] = SKIPPED, ['\r'] = SKIPPED, ['\t'] = SKIPPED};
    for (uint8_t i = 0; i < 64; i++) {
        digits[(unsigned char)BASE64[i]] = i + 1;
    }
    size_t count = *length;
    size_t written = 0;
    uint32_t held = 0;
    int held_bits = 0;
    for (size_t at = 0; at < count; at++) {
        uint32_t digit = digits[(unsigned char)text[at]];
        if (digit == 0) {
            return false;
        }
        if (digit != SKIPPED) {
            held = held << 6 | (digit - 1);
            held_bits += 6;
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
