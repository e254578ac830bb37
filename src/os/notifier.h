/* The system's word that a file on the disk has changed. It says neither which nor how. */
#ifndef OS_NOTIFIER_H
#define OS_NOTIFIER_H

#include <stdbool.h>

/* Closed when zeroed. */
typedef struct OsNotifier {
    int descriptor;
    bool is_open;
} OsNotifier;

/* Asks to hear when the file is written, replaced, removed or, if it is missing, created, or when a
 * name comes or goes in the folder. Ask again once it has been replaced. False if no word will
 * come: the system gives none, has run out of subscriptions, or keeps the file on another machine.
 */
bool os_notifier_subscribe(OsNotifier *notifier, const char *path);

/* Whether there has been word since the last call. It doesn't wait. */
bool os_notifier_drain(const OsNotifier *notifier);

/* This can take the system tens of milliseconds. */
void os_notifier_close(OsNotifier *notifier);

#endif
