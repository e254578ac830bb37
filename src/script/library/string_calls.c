#include "script/library/string_calls.h"

#include "script/internals/objects.h"
#include "script/library/library.h"
#include "script/library/text.h"
#include "script/vm.h"

#include <limits.h>

static bool starts_with_string(const LuaValue *call, int count)
{
    return count > 0 && layout_is_string(&call[1]);
}

static bool give_text(const Vm *vm, LuaValue *call, const char *bytes, size_t length)
{
    return object_make_string(layout_thread(vm->lua), bytes, length, call);
}

/* A position in the first argument, which counts from the end if it is negative. The result counts
 * from 1, and may be outside the string. `position` has the default. */
static bool read_position(const LuaValue *call, int count, int argument, int64_t *position)
{
    if (argument <= count && !layout_is_nil(&call[argument])) {
        if (call[argument].tag != TAG_INTEGER) {
            return false;
        }
        *position = call[argument].integer;
    }
    if (*position < 0) {
        *position += (int64_t)layout_string_length(&call[1]) + 1;
    }
    return true;
}

bool direct_string_len(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    return starts_with_string(call, count) &&
           library_give_integer(call, (int64_t)layout_string_length(&call[1]));
}

bool direct_string_byte(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    int64_t at = 1;
    if (count > 2 || !starts_with_string(call, count) || !read_position(call, count, 2, &at)) {
        return false;
    }
    return (uint64_t)at - 1 < layout_string_length(&call[1]) &&
           library_give_integer(call, (unsigned char)call[1].string->bytes[at - 1]);
}

bool direct_string_sub(Vm *vm, LuaValue *call, int count)
{
    int64_t first = 0;
    int64_t last = -1;
    if (count < 2 || !starts_with_string(call, count) || layout_is_nil(&call[2]) ||
        !read_position(call, count, 2, &first) || !read_position(call, count, 3, &last)) {
        return false;
    }
    int64_t length = (int64_t)layout_string_length(&call[1]);
    first = first < 1 ? 1 : first;
    last = last > length ? length : last;
    if (first > last) {
        return give_text(vm, call, "", 0);
    }
    return give_text(vm, call, call[1].string->bytes + first - 1, (size_t)(last - first + 1));
}

bool direct_string_char(Vm *vm, LuaValue *call, int count)
{
    char bytes[LONGEST_SHORT_STRING];
    if (count > LONGEST_SHORT_STRING) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (call[i + 1].tag != TAG_INTEGER || call[i + 1].bits > UCHAR_MAX) {
            return false;
        }
        bytes[i] = (char)call[i + 1].bits;
    }
    return give_text(vm, call, bytes, (size_t)count);
}

/* Scripts run in the "C" locale, whose letters are ASCII's. Those from `first` change case. */
static bool change_case(const Vm *vm, LuaValue *call, int count, char first)
{
    Text text;
    text.length = 0;
    if (!starts_with_string(call, count) || !text_add_value(&text, &call[1])) {
        return false;
    }
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] >= first && text.bytes[i] <= first + ('z' - 'a')) {
            text.bytes[i] ^= 'a' ^ 'A';
        }
    }
    return give_text(vm, call, text.bytes, text.length);
}

bool direct_string_lower(Vm *vm, LuaValue *call, int count)
{
    return change_case(vm, call, count, 'A');
}

bool direct_string_upper(Vm *vm, LuaValue *call, int count)
{
    return change_case(vm, call, count, 'a');
}

bool direct_string_rep(Vm *vm, LuaValue *call, int count)
{
    if (count != 2 || !starts_with_string(call, count) || call[2].tag != TAG_INTEGER ||
        call[2].integer > TEXT_CAPACITY) {
        return false;
    }
    Text text;
    text.length = 0;
    for (int64_t i = 0; i < call[2].integer; i++) {
        if (!text_add_value(&text, &call[1])) {
            return false;
        }
    }
    return give_text(vm, call, text.bytes, text.length);
}

static bool has_pattern_items(const LuaValue *pattern)
{
    return strcspn(pattern->string->bytes, "^$*+?.([%-") != layout_string_length(pattern);
}

/* It takes only a plain search, in a short text. Lua's own is faster in a long one. */
bool direct_string_find(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    int64_t from = 1;
    if (count < 2 || !starts_with_string(call, count) || !layout_is_string(&call[2]) ||
        !read_position(call, count, 3, &from) ||
        ((count < 4 || layout_is_false(&call[4])) && has_pattern_items(&call[2]))) {
        return false;
    }
    const char *text = call[1].string->bytes;
    const char *wanted = call[2].string->bytes;
    int64_t length = (int64_t)layout_string_length(&call[2]);
    int64_t last = (int64_t)layout_string_length(&call[1]) - length + 1;
    if (length == 0 || last > TEXT_CAPACITY) {
        return false;
    }
    for (int64_t at = from < 1 ? 1 : from; at <= last; at++) {
        if (text[at - 1] == wanted[0] && memcmp(text + at - 1, wanted, (size_t)length) == 0) {
            library_give_integer(&call[1], at + length - 1);
            return library_give_integer(call, at);
        }
    }
    call[0].tag = call[1].tag = TAG_NIL;
    return true;
}
