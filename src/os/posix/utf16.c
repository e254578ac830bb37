#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>

int os_utf16_to_utf8(const char *bytes, size_t length, bool big_endian, char *out,
                     size_t *out_length)
{
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1) {
        return errno;
    }
    char *from = (char *)bytes;
    char *to = out;
    size_t room = (length + 1) / 2 * 3;
    while (length > 0 && iconv(converter, &from, &length, &to, &room) == (size_t)-1) {
        size_t skipped = length < 2 ? length : 2;
        from += skipped;
        length -= skipped;
        *to++ = '\xed'; /* How a surrogate would start. */
        room--;
    }
    iconv_close(converter);
    *out_length = (size_t)(to - out);
    return 0;
}

int os_utf8_to_utf16(const char *text, size_t length, bool big_endian, char *out,
                     size_t *out_length)
{
    iconv_t converter = iconv_open(big_endian ? "UTF-16BE" : "UTF-16LE", "UTF-8");
    if ((intptr_t)converter == -1) {
        return errno;
    }
    char *from = (char *)text;
    char *to = out;
    size_t room = length * 2;
    int error = iconv(converter, &from, &length, &to, &room) == (size_t)-1 ? errno : 0;
    iconv_close(converter);
    *out_length = (size_t)(to - out);
    return error;
}
