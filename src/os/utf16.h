/* The system's converter for UTF-16. This includes nothing of ours, so base may use it. */
#ifndef OS_UTF16_H
#define OS_UTF16_H

#include <stdbool.h>
#include <stddef.h>

/* `out` needs room for three bytes for each 16-bit unit, whole or not. Half a character becomes
 * bytes that aren't UTF-8 either, so that a reader reports it at its place. Returns an errno. */
int os_utf16_to_utf8(const char *bytes, size_t length, bool big_endian, char *out,
                     size_t *out_length);

/* The reverse, for well-formed text. `out` needs room for two bytes for each of the text's. */
int os_utf8_to_utf16(const char *text, size_t length, bool big_endian, char *out,
                     size_t *out_length);

#endif
