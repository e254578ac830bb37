/* Only the command is built for Windows, and it never leaves the "C" locale. */
#include "os/locale.h"

#include "base/utf8.h"

#include <windows.h>

struct OsLocale {
    char unused;
};

OsLocale *os_locale_create_c(void)
{
    static const OsLocale only;
    return (OsLocale *)&only;
}

void os_locale_free(OsLocale *locale)
{
    (void)locale;
}

OsLocale *os_locale_use(OsLocale *locale)
{
    return locale;
}

void os_locale_add_upper_case(Buffer *out, const char *text, size_t length)
{
    for (size_t at = 0, step; at < length; at += step) {
        step = utf8_step(text + at, length - at);
        WCHAR units[2];
        char upper[4];
        int count = MultiByteToWideChar(CP_UTF8, 0, text + at, (int)step, units, 2);
        CharUpperBuffW(units, (DWORD)count);
        int size = WideCharToMultiByte(CP_UTF8, 0, units, count, upper, sizeof upper, NULL, NULL);
        buffer_append(out, upper, (size_t)size);
    }
}
