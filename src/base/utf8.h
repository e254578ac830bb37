/* Finds the characters of UTF-8 text. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stddef.h>

/* The length of the well-formed UTF-8 character at the start, or zero. */
size_t utf8_character_length(const char *bytes, size_t length);

/* The same, but a byte that starts none counts as one. */
size_t utf8_step(const char *bytes, size_t length);

/* How many bytes at the start are well-formed UTF-8. */
size_t utf8_valid_length(const char *bytes, size_t length);

#endif
