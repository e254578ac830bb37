/* A double is a whole number over a power of two, so within a modest range 128 bits are enough to
 * work with it exactly. */
#include "base/decimal.h"

#include "base/compiler.h"

#include <math.h>
#include <string.h>

/* With that many of the digits after a point, less the zeros that would end them. */
static size_t print_fixed(bool negative, uint64_t digits, int decimals, char *text)
{
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char reversed[DECIMAL_TEXT_SIZE];
    char *at = reversed + sizeof reversed;
    for (int place = 0; digits != 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0) {
            *--at = '.';
        }
        *--at = (char)('0' + digits % 10);
    }
    if (negative) {
        *--at = '-';
    }
    size_t length = (size_t)(reversed + sizeof reversed - at);
    memcpy(text, at, length);
    text[length] = '\0';
    return length;
}

size_t decimal_print_integer(int64_t integer, char text[DECIMAL_TEXT_SIZE])
{
    return print_fixed(integer < 0, integer < 0 ? -(uint64_t)integer : (uint64_t)integer, 0, text);
}

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 Wide;

enum {
    FRACTION_BITS = 52,
    FLOAT_FRACTION_BITS = 23,
    MOST_DECIMALS = 22,
};

static const uint64_t POWERS_OF_FIVE[MOST_DECIMALS + 1] = {1,
                                                           5,
                                                           25,
                                                           125,
                                                           625,
                                                           3125,
                                                           15625,
                                                           78125,
                                                           390625,
                                                           1953125,
                                                           9765625,
                                                           48828125,
                                                           244140625,
                                                           1220703125,
                                                           6103515625,
                                                           30517578125,
                                                           152587890625,
                                                           762939453125,
                                                           3814697265625,
                                                           19073486328125,
                                                           95367431640625,
                                                           476837158203125,
                                                           2384185791015625};

static Wide power_of_ten(int exponent)
{
    ASSERT(exponent >= 0 && exponent <= MOST_DECIMALS);
    return (Wide)POWERS_OF_FIVE[exponent] << exponent;
}

/* The power of ten of the first digit, for a number from 1e-4 up to 1e15. The doubles nearest to
 * the small powers all lie above them, so no double falls between. */
static int first_place(double size)
{
    static const double powers[] = {1e-3, 1e-2, 1e-1, 1e0,  1e1,  1e2,  1e3,  1e4,  1e5, 1e6,
                                    1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    int passed = 0;
    while (size >= powers[passed]) {
        passed++;
    }
    return passed - 4;
}

bool decimal_print_shortest(double real, bool is_float, char text[DECIMAL_TEXT_SIZE])
{
    double size = fabs(real);
    if (!(size < (is_float ? 1e6 : 1e15)) || (is_float && (double)(float)size != size)) {
        return false;
    }
    if (size == (double)(int64_t)size) {
        print_fixed(signbit(real) != 0, (uint64_t)size, 0, text);
        return true;
    }
    if (size < 1e-4) {
        return false;
    }
    /* size = mantissa / 2^shift */
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint64_t fraction = bits & (((uint64_t)1 << FRACTION_BITS) - 1);
    uint64_t mantissa = fraction | (uint64_t)1 << FRACTION_BITS;
    int shift = 1023 + FRACTION_BITS - (int)(bits >> FRACTION_BITS);
    int first = first_place(size);
    for (int precision = is_float ? 6 : 15; precision <= 17; precision++) {
        int decimals = precision - 1 - first;
        /* All are in units of 10^-decimals / 2^shift, of which a double's last bit is `scale`. */
        Wide scale = power_of_ten(decimals);
        Wide exact = mantissa * scale;
        Wide half = (Wide)1 << (shift - 1);
        uint64_t digits = (uint64_t)(exact >> shift);
        Wide error = exact - ((Wide)digits << shift);
        if (error > half || (error == half && digits % 2 != 0)) {
            digits++;
            error = 2 * half - error;
        }
        Wide gap = is_float ? scale << (FRACTION_BITS - FLOAT_FRACTION_BITS) : scale;
        Wide doubt = is_float ? 2 * scale : 0; /* A float is read by way of a double. */
        if (2 * error > gap + doubt) {
            continue;
        }
        /* The gap below a power of two is half of that above it. */
        if (2 * error + doubt >= gap || (fraction == 0 && error != 0)) {
            return false;
        }
        print_fixed(real < 0, digits, decimals, text);
        return true;
    }
    return false;
}

bool decimal_to_real(uint64_t digits, size_t decimals, double *real)
{
    if (digits == 0 || decimals > MOST_DECIMALS) {
        return false;
    }
    /* The quotient gets 62 or 63 bits, and its last stands for any remainder, so that converting
     * it is the only rounding. */
    uint64_t divisor = POWERS_OF_FIVE[decimals];
    int shift = 62 + (int)clz64(digits) - (int)clz64(divisor);
    Wide dividend = shift >= 0 ? (Wide)digits << shift : digits;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (Wide)quotient * divisor != dividend;
    *real = ldexp((double)quotient, -(shift >= 0 ? shift : 0) - (int)decimals);
    return true;
}

#else

bool decimal_print_shortest(double real, bool is_float, char text[DECIMAL_TEXT_SIZE])
{
    (void)real;
    (void)is_float;
    (void)text;
    return false;
}

bool decimal_to_real(uint64_t digits, size_t decimals, double *real)
{
    (void)digits;
    (void)decimals;
    (void)real;
    return false;
}

#endif
