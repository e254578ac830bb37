#include "types/scalar.h"

#include "base/bytes.h"
#include "base/decimal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Fit scalar_from_integer(TypeKind kind, int64_t integer, Value *out)
{
    ASSERT(kind_is_integer(kind) || kind_is_real(kind));
    if (kind_is_real(kind)) {
        return scalar_from_real(kind, (double)integer, out);
    }
    if (kind == KIND_I32 && (integer < INT32_MIN || integer > INT32_MAX)) {
        return FIT_TOO_LARGE;
    }
    out->integer = integer;
    return FIT_OK;
}

Fit scalar_from_real(TypeKind kind, double real, Value *out)
{
    ASSERT(kind_is_integer(kind) || kind_is_real(kind));
    if (kind_is_real(kind)) {
        double stored = kind == KIND_F32 ? (double)(float)real : real;
        if (isinf(stored) && !isinf(real)) {
            return FIT_TOO_LARGE;
        }
        out->real = scalar_canonical_real(stored);
        return FIT_OK;
    }
    if (floor(real) != real) {
        return FIT_NOT_WHOLE;
    }
    if (real < (double)INT64_MIN || real >= -(double)INT64_MIN) {
        return FIT_TOO_LARGE;
    }
    return scalar_from_integer(kind, (int64_t)real, out);
}

static Fit parse_bool(const char *text, Value *out)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (bytes_spell_in_any_case(text, strlen(text), words[i])) {
            out->integer = (int64_t)(i % 2);
            return FIT_OK;
        }
    }
    return FIT_MALFORMED;
}

static bool is_hexadecimal(const char *digits)
{
    return digits[0] != '\0' && digits[strspn(digits, "0123456789abcdefABCDEF")] == '\0';
}

static Fit parse_color(const char *text, size_t length, Value *out)
{
    if ((length != 7 && length != 9) || text[0] != '#' || !is_hexadecimal(text + 1)) {
        return FIT_MALFORMED;
    }
    int64_t digits = strtoll(text + 1, NULL, 16);
    out->integer = length == 7 ? digits << 8 | 0xff : digits;
    return FIT_OK;
}

static Fit parse_integer(TypeKind kind, const char *text, int base, Value *out)
{
    errno = 0;
    int64_t integer = strtoll(text, NULL, base);
    if (errno != 0) {
        return FIT_TOO_LARGE;
    }
    return scalar_from_integer(kind, integer, out);
}

/* strtoll knows no 0o. */
static Fit parse_octal(TypeKind kind, const char *digits, bool negative, Value *out)
{
    if (digits[0] == '\0' || digits[strspn(digits, "01234567")] != '\0') {
        return FIT_MALFORMED;
    }
    errno = 0;
    int64_t integer = strtoll(digits, NULL, 8);
    if (errno != 0) {
        return FIT_TOO_LARGE;
    }
    return scalar_from_integer(kind, negative ? -integer : integer, out);
}

static Fit parse_special(TypeKind kind, const char *word, bool negative, Value *out)
{
    word += word[0] == '.';
    if (bytes_spell_in_any_case(word, strlen(word), "inf")) {
        return scalar_from_real(kind, negative ? -INFINITY : INFINITY, out);
    }
    if (bytes_spell_in_any_case(word, strlen(word), "nan")) {
        return scalar_from_real(kind, NAN, out);
    }
    return FIT_MALFORMED;
}

typedef struct Decimal {
    uint64_t digits; /* Valid unless `overflows`. */
    size_t digit_count;
    size_t decimals;
    bool has_point;
    bool has_exponent;
    bool overflows;
} Decimal;

enum {
    EXACT_DIGITS = 15
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool scan_decimal(const char *at, Decimal *decimal)
{
    for (; is_digit(*at) || (*at == '.' && !decimal->has_point); at++) {
        if (*at == '.') {
            decimal->has_point = true;
        } else {
            decimal->overflows |= decimal->digits >= UINT64_MAX / 10;
            decimal->digits = decimal->digits * 10 + (uint64_t)(*at - '0');
            decimal->digit_count++;
            decimal->decimals += decimal->has_point;
        }
    }
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        decimal->has_exponent = true;
        if (!is_digit(*at)) {
            return false;
        }
        at += strspn(at, "0123456789");
    }
    return *at == '\0' && decimal->digit_count > 0;
}

static Fit parse_number(TypeKind kind, const char *text, Value *out)
{
    static const double powers_of_ten[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                           1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    bool negative = text[0] == '-';
    const char *bare = text + (negative || text[0] == '+');
    Decimal decimal = {0};
    if (!scan_decimal(bare, &decimal)) {
        if (bytes_spell_in_any_case(bare, 2, "0x") && is_hexadecimal(bare + 2)) {
            return parse_integer(kind, text, 16, out);
        }
        if (bytes_spell_in_any_case(bare, 2, "0o")) {
            return parse_octal(kind, bare + 2, negative, out);
        }
        return parse_special(kind, bare, negative, out);
    }
    if (!decimal.has_exponent && decimal.digit_count <= EXACT_DIGITS) {
        /* Both operands are exact, so the one rounding is the one that strtod would make. */
        double real = (double)decimal.digits / powers_of_ten[decimal.decimals];
        return scalar_from_real(kind, negative ? -real : real, out);
    }
    if (kind_is_integer(kind) && !decimal.has_exponent) {
        const char *fraction = decimal.has_point ? strchr(text, '.') + 1 : "";
        bool whole = fraction[strspn(fraction, "0")] == '\0';
        if (!whole) {
            return FIT_NOT_WHOLE;
        }
        return parse_integer(kind, text, 10, out);
    }
    double real;
    if (!decimal.has_exponent && !decimal.overflows &&
        decimal_to_real(decimal.digits, decimal.decimals, &real)) {
        return scalar_from_real(kind, negative ? -real : real, out);
    }
    real = strtod(text, NULL);
    if (isinf(real)) {
        return FIT_TOO_LARGE;
    }
    return scalar_from_real(kind, real, out);
}

Fit scalar_parse(const Type *type, const char *text, size_t length, Value *out)
{
    ASSERT(type->kind <= KIND_ENUM);
    ASSERT(text[length] == '\0');
    if (strlen(text) != length) {
        return FIT_MALFORMED;
    }
    if (type->kind == KIND_ENUM) {
        out->integer = type_find_enum_value(type, text, length);
        return out->integer == NOT_FOUND ? FIT_MALFORMED : FIT_OK;
    }
    if (type->kind == KIND_COLOR) {
        return parse_color(text, length, out);
    }
    if (type->kind == KIND_BOOL) {
        return parse_bool(text, out);
    }
    return parse_number(type->kind, text, out);
}

/* Leaves the number in `text`, and returns how many digits it took. */
static int print_shortest(TypeKind kind, double real, char text[SCALAR_TEXT_SIZE])
{
    for (int digits = kind == KIND_F32 ? 6 : 15;; digits++) {
        snprintf(text, SCALAR_TEXT_SIZE, "%.*g", digits, real);
        double read = strtod(text, NULL);
        if (digits >= 17 || (kind == KIND_F32 ? (double)(float)read : read) == real) {
            return digits;
        }
    }
}

int scalar_exact_digits(double real)
{
    char text[SCALAR_TEXT_SIZE];
    return print_shortest(KIND_FLOAT, real, text);
}

static const char *format_real(TypeKind kind, double real, char scratch[SCALAR_TEXT_SIZE])
{
    if (isnan(real)) {
        return ".nan";
    }
    if (isinf(real)) {
        return real < 0 ? "-.inf" : ".inf";
    }
    if (decimal_print_shortest(real, kind == KIND_F32, scratch)) {
        return scratch;
    }
    print_shortest(kind, real, scratch);
    char *exponent = strchr(scratch, 'e');
    if (exponent && !strchr(scratch, '.')) {
        /* YAML 1.1 readers take 1e+20 for a string, and 1.0e+20 for a number. */
        memmove(exponent + 2, exponent, strlen(exponent) + 1);
        exponent[0] = '.';
        exponent[1] = '0';
    }
    return scratch;
}

static const char *format_fixed_size(const Type *type, Value value, char scratch[SCALAR_TEXT_SIZE])
{
    if (kind_is_real(type->kind)) {
        return format_real(type->kind, value.real, scratch);
    }
    if (type->kind == KIND_BOOL) {
        return value.integer ? "true" : "false";
    }
    if (type->kind == KIND_ENUM) {
        return type->values[value.integer];
    }
    if (type->kind == KIND_COLOR) {
        snprintf(scratch, SCALAR_TEXT_SIZE, "#%08" PRIx32, (uint32_t)value.integer);
        scratch[(value.integer & 0xff) == 0xff ? 7 : 9] = '\0';
    } else {
        decimal_print_integer(value.integer, scratch);
    }
    return scratch;
}

const char *scalar_format(const Type *type, Value value, char scratch[SCALAR_TEXT_SIZE],
                          size_t *length)
{
    ASSERT(type->kind != KIND_ENTITY && !kind_is_container(type->kind));
    if (kind_is_text(type->kind)) {
        *length = string_length(value.text);
        return string_bytes(value.text);
    }
    const char *text = format_fixed_size(type, value, scratch);
    *length = strlen(text);
    return text;
}
