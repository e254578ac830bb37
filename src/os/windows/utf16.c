#include "os/utf16.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <windows.h>

static WCHAR unit_at(const char *bytes, bool big_endian)
{
    return (WCHAR)((BYTE)bytes[!big_endian] << 8 | (BYTE)bytes[big_endian]);
}

int os_utf16_to_utf8(const char *bytes, size_t length, bool big_endian, char *out,
                     size_t *out_length)
{
    char *to = out;
    for (size_t at = 0; at < length; at += 2) {
        WCHAR units[2];
        int count = 0;
        if (at + 2 <= length) {
            units[count++] = unit_at(bytes + at, big_endian);
        }
        if (at + 4 <= length && IS_SURROGATE_PAIR(units[0], unit_at(bytes + at + 2, big_endian))) {
            at += 2;
            units[count++] = unit_at(bytes + at, big_endian);
        }
        int made = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count, to, 3 * count,
                                       NULL, NULL);
        if (made == 0) {
            *to++ = '\xed'; /* How a surrogate would start. */
        }
        to += made;
    }
    *out_length = (size_t)(to - out);
    return 0;
}

int os_utf8_to_utf16(const char *text, size_t length, bool big_endian, char *out,
                     size_t *out_length)
{
    if (length > INT_MAX / 2) {
        return EFBIG;
    }
    int size = 2 * MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, (int)length,
                                       (WCHAR *)out, (int)length);
    if (big_endian) {
        _swab(out, out, size);
    }
    *out_length = (size_t)size;
    return size == 0 && length > 0 ? EILSEQ : 0;
}
