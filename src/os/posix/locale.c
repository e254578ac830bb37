#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/locale.h"

#include <locale.h>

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
