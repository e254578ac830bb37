/* Only the command is built for Windows, and it never leaves the "C" locale. */
#include "os/locale.h"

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
