/* Quick ways between everyday numbers and their digits. Each gives exactly what the C library
 * would, or declines, and the caller then asks the library. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DECIMAL_TEXT_SIZE = 24
};

/* Returns the length. A NUL follows. */
size_t decimal_print_integer(int64_t integer, char text[DECIMAL_TEXT_SIZE]);

/* As %.*g with the least precision, from 15 up, that reads back as `real`; or from 6 up, if `real`
 * is a float and need only read back as that. It declines what would have an exponent. */
bool decimal_print_shortest(double real, bool is_float, char text[DECIMAL_TEXT_SIZE]);

/* The double nearest to digits / 10^decimals. */
bool decimal_to_real(uint64_t digits, size_t decimals, double *real);

#endif
