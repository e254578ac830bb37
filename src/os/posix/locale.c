#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/locale.h"

#include "base/utf8.h"

#include <limits.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

OsLocale *os_locale_create_c(void)
{
    return (OsLocale *)newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

void os_locale_free(OsLocale *locale)
{
    if (locale) {
        freelocale((locale_t)locale);
    }
}

OsLocale *os_locale_use(OsLocale *locale)
{
    return (OsLocale *)uselocale((locale_t)locale);
}

/* A system that lacks C.UTF-8 changes only the letters that its present locale has. */
void os_locale_add_upper_case(Buffer *out, const char *text, size_t length)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(unicode);
    for (size_t at = 0, step; at < length; at += step) {
        step = utf8_step(text + at, length - at);
        wchar_t letter;
        char upper[MB_LEN_MAX];
        size_t size = mbrtowc(&letter, text + at, step, &(mbstate_t){0}) == step
                          ? wcrtomb(upper, (wchar_t)towupper((wint_t)letter), &(mbstate_t){0})
                          : SIZE_MAX;
        buffer_append(out, size == SIZE_MAX ? text + at : upper, size == SIZE_MAX ? step : size);
    }
    uselocale(before);
    os_locale_free((OsLocale *)unicode);
}
