/* The characters that our own files hold bare, for those that write and scan them. */
#ifndef YAML_CHARACTERS_H
#define YAML_CHARACTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* A longer key must be marked with '?'. YAML's limit is 1024, and escapes make text grow. */
    MAX_SIMPLE_KEY_BYTES = 128
};

/* Whether it may stand anywhere in a scalar that has no quotes. A '-' mustn't stand alone. */
static inline bool yaml_is_word_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') ||
           (byte >= 'A' && byte <= 'Z') || byte == '.' || byte == '-' || byte == '_' || byte == '+';
}

/* Of a well-formed UTF-8 character of that length. */
static inline uint32_t yaml_code_point(const char *bytes, size_t length)
{
    uint32_t code = (unsigned char)bytes[0] & (length == 1 ? 0x7fU : 0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        code = code << 6 | ((unsigned char)bytes[i] & 0x3f);
    }
    return code;
}

/* Whether it stands for itself in double quotes. */
static inline bool yaml_needs_no_escape(uint32_t code)
{
    if (code < 0x7f) {
        return code >= ' ' && code != '"' && code != '\\';
    }
    return code >= 0xa0 && code != 0x2028 && code != 0x2029 && code != 0xfeff && code != 0xfffe &&
           code != 0xffff;
}

#endif
