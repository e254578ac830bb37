/* Short text made of strings and numbers, without a luaL_Buffer. What doesn't fit, or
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

static inline bool text_add_integer(Text *text, int64_t integer)
{
    if (integer >= 0) {
        return text_add_digits(text, (uint64_t)integer, 0);
    }
    return text_add(text, "-", 1) && text_add_digits(text, 0 - (uint64_t)integer, 0);
}

/* As `tostring` writes it. */
bool text_add_float(Text *text, double real);

/* As string.format would, for the commonest conversions. The format and its arguments follow
 * `call`. `takes_strings` is false if a string's __tostring would have to be called. */
bool text_add_formatted(Text *text, const LuaValue *call, int count, bool takes_strings);

/* As `..` would. */
static inline bool text_add_value(Text *text, const LuaValue *value)
{
    if (value->tag == TAG_FLOAT) {
        return text_add_float(text, value->real);
    }
    if (value->tag == TAG_INTEGER) {
        return text_add_integer(text, value->integer);
    }
    return layout_is_string(value) &&
           text_add(text, value->string->bytes, layout_string_length(value));
}

#endif
