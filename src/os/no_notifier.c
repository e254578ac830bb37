/* For every system but Linux, where the watcher is left to poll. On Windows, a subscription would
 * keep the author from renaming any folder above the file. */
#include "os/notifier.h"

bool os_notifier_subscribe(OsNotifier *notifier, const char *path)
{
    (void)notifier;
    (void)path;
    return false;
}

bool os_notifier_drain(const OsNotifier *notifier)
{
    (void)notifier;
    return false;
}

void os_notifier_close(OsNotifier *notifier)
{
    (void)notifier;
}
