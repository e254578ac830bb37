/* Short text made of strings and integers, without snprintf or a luaL_Buffer. What doesn't fit, or
 * is of another type, is refused, and the caller then leaves the whole job to Lua. */
#ifndef SCRIPT_LIBRARY_TEXT_H
#define SCRIPT_LIBRARY_TEXT_H

#include "script/internals/layout.h"

#include <string.h>

enum {
    TEXT_CAPACITY = 1024
};

/* Only `length` needs a first value. */
typedef struct Text {
    size_t length;
    char bytes[TEXT_CAPACITY];
} Text;

static inline bool text_add(Text *text, const char *bytes, size_t length)
{
    if (length > TEXT_CAPACITY - text->length) {
        return false;
    }
    char *end = text->bytes + text->length;
    if (length == 1) {
        *end = *bytes;
    } else {
        memmove(end, bytes, length);
    }
    text->length += length;
    return true;
}

/* With zeros in front, up to `least` digits. */
static inline bool text_add_digits(Text *text, uint64_t number, size_t least)
{
    size_t count = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) {
        count++;
    }
    count = count < least ? least : count;
    if (count > TEXT_CAPACITY - text->length) {
        return false;
    }
    char *digits = text->bytes + text->length;
    text->length += count;
    for (; count > 0; number /= 10) {
        digits[--count] = (char)('0' + number % 10);
    }
    return true;
}

/* With zeros after the sign, up to `width` characters. */
static inline bool text_add_integer(Text *text, int64_t integer, size_t width)
{
    if (integer >= 0) {
        return text_add_digits(text, (uint64_t)integer, width);
    }
    return text_add(text, "-", 1) &&
           text_add_digits(text, 0 - (uint64_t)integer, width > 0 ? width - 1 : 0);
}

static inline bool text_add_value(Text *text, const LuaValue *value)
{
    if (value->tag == TAG_INTEGER) {
        return text_add_integer(text, value->integer, 0);
    }
    return layout_is_string(value) &&
           text_add(text, value->string->bytes, layout_string_length(value));
}

#endif
