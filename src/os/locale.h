/* The locale of the calling thread, which decides how numbers are read and printed. */
#ifndef OS_LOCALE_H
#define OS_LOCALE_H

#include "base/buffer.h"

typedef struct OsLocale OsLocale;

/* The "C" locale, or NULL when memory ran out. */
OsLocale *os_locale_create_c(void);

/* Takes NULL too. */
void os_locale_free(OsLocale *locale);

/* Returns the one that was in use, which is good only for passing back here. */
OsLocale *os_locale_use(OsLocale *locale);

/* Appends the UTF-8 text in upper case, whatever the locale. Windows takes two names for one if
 * this makes them equal. */
void os_locale_add_upper_case(Buffer *out, const char *text, size_t length);

#endif
