/* Compares runs of bytes that have a length, and may hold NULs. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>

/* Byte order, whatever the locale. */
int bytes_compare(const char *a, size_t a_length, const char *b, size_t b_length);

/* Into that order. */
void bytes_sort_strings(const char **strings, size_t count);

/* Whether the bytes are exactly `string`. */
bool bytes_spell(const char *bytes, size_t length, const char *string);

/* The same, with the ASCII letters of the bytes in either case. `lower` has no capitals. */
bool bytes_spell_in_any_case(const char *bytes, size_t length, const char *lower);

/* As tolower, for ASCII alone, whatever the locale. */
char bytes_lower(char byte);

#endif
