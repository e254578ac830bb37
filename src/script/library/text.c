#include "script/library/text.h"

#include <math.h>
#include <stdio.h>

enum {
    NO_PRECISION = -1,
    USUAL_PRECISION = 6,
    MOST_WIDTH_DIGITS = 2,
};

/* What follows a percent sign. */
typedef struct Conversion {
    char flag; /* '-', '0' or none. */
    size_t width;
    int precision;
    char letter;
} Conversion;

bool text_add_float(Text *text, double real)
{
    if (fabs(real) < 1e14 && real != 0 && (double)(int64_t)real == real) {
        return text_add_integer(text, (int64_t)real) && text_add(text, ".0", 2);
    }
    char digits[32];
    size_t length = (size_t)snprintf(digits, sizeof digits, LUA_NUMBER_FMT, real);
    bool looks_whole = strspn(digits, "-0123456789") == length;
    return text_add(text, digits, length) && (!looks_whole || text_add(text, ".0", 2));
}

/* Scaling rounds, but never across a half. So unless it lands on one, it rounds as printf does. */
static bool add_fixed(Text *text, const LuaValue *value, size_t decimals)
{
    if (value->tag != TAG_FLOAT && value->tag != TAG_INTEGER) {
        return false;
    }
    double real = value->tag == TAG_FLOAT ? value->real : (double)value->integer;
    uint64_t scale = 1;
    for (size_t i = 0; i < decimals; i++) {
        scale *= 10;
    }
    double scaled = fabs(real) * (double)scale;
    if (!(scaled < 0x1p52)) {
        return false;
    }
    int64_t whole = (int64_t)scaled;
    double fraction = scaled - (double)whole;
    uint64_t rounded = (uint64_t)whole + (fraction > 0.5);
    if (fraction == 0.5 || (signbit(real) && !text_add(text, "-", 1)) ||
        !text_add_digits(text, rounded / scale, 0)) {
        return false;
    }
    return decimals == 0 ||
           (text_add(text, ".", 1) && text_add_digits(text, rounded % scale, decimals));
}

static bool add_whole(Text *text, const LuaValue *value)
{
    if (value->tag == TAG_INTEGER) {
        return text_add_integer(text, value->integer);
    }
    return value->tag == TAG_FLOAT && fabs(value->real) < 0x1p63 &&
           (double)(int64_t)value->real == value->real &&
           text_add_integer(text, (int64_t)value->real);
}

static bool add_string(Text *text, Conversion conversion, const LuaValue *value, bool takes_strings)
{
    if (conversion.flag == '0') {
        return false;
    }
    if (!layout_is_string(value)) {
        return text_add_value(text, value);
    }
    /* Lua refuses to pad a string that has a NUL in it. */
    bool is_padded = conversion.flag || conversion.width > 0;
    return takes_strings &&
           (!is_padded || strlen(value->string->bytes) == layout_string_length(value)) &&
           text_add_value(text, value);
}

/* Brings what was written from `start` on to the conversion's width. */
static bool pad(Text *text, size_t start, Conversion conversion)
{
    size_t written = text->length - start;
    if (written >= conversion.width) {
        return true;
    }
    size_t lacking = conversion.width - written;
    if (lacking > TEXT_CAPACITY - text->length) {
        return false;
    }
    size_t at = start;
    if (conversion.flag == '-') {
        at = text->length;
    } else if (conversion.flag == '0' && text->bytes[start] == '-') {
        at++;
    }
    memmove(text->bytes + at + lacking, text->bytes + at, text->length - at);
    memset(text->bytes + at, conversion.flag == '0' ? '0' : ' ', lacking);
    text->length += lacking;
    return true;
}

static bool add_converted(Text *text, Conversion conversion, const LuaValue *value,
                          bool takes_strings)
{
    bool has_precision = conversion.precision != NO_PRECISION;
    switch (conversion.letter) {
    case 'd':
    case 'i':
        return !has_precision && add_whole(text, value);
    case 's':
        return !has_precision && add_string(text, conversion, value, takes_strings);
    case 'f':
        return add_fixed(text, value,
                         has_precision ? (size_t)conversion.precision : USUAL_PRECISION);
    default:
        return false;
    }
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Returns where its letter is. What it can't read ends up as a letter that nothing takes. */
static const char *read_conversion(const char *at, Conversion *out)
{
    *out = (Conversion){.precision = NO_PRECISION};
    if (*at == '-' || *at == '0') {
        out->flag = *at++;
    }
    for (int i = 0; i < MOST_WIDTH_DIGITS && is_digit(*at) && (i > 0 || *at != '0'); i++) {
        out->width = out->width * 10 + (size_t)(*at++ - '0');
    }
    if (at[0] == '.' && is_digit(at[1])) {
        out->precision = at[1] - '0';
        at += 2;
    }
    out->letter = *at;
    return at;
}

bool text_add_formatted(Text *text, const LuaValue *call, int count, bool takes_strings)
{
    if (count < 1 || !layout_is_string(&call[1])) {
        return false;
    }
    const char *at = call[1].string->bytes;
    const char *end = at + layout_string_length(&call[1]);
    for (int argument = 2; at < end; at++) {
        if (at[0] != '%' || at[1] == '%') {
            if (!text_add(text, at, 1)) {
                return false;
            }
            at += at[0] == '%';
            continue;
        }
        Conversion conversion;
        size_t start = text->length;
        at = read_conversion(at + 1, &conversion);
        if (argument > count ||
            !add_converted(text, conversion, &call[argument++], takes_strings) ||
            !pad(text, start, conversion)) {
            return false;
        }
    }
    return true;
}
