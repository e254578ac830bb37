/* Linux's inotify. */
#define _XOPEN_SOURCE 700 /* NOLINT: only os asks for POSIX */

#include "os/notifier.h"

#include "os/path.h"

#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/statfs.h>
#include <unistd.h>

/* A folder isn't asked about writes, or a log that grows in it would give word all the time. */
static const uint32_t FOLDER_EVENTS =
    IN_ONLYDIR | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_DELETE_SELF;
static const uint32_t FILE_EVENTS = IN_MODIFY | IN_ATTRIB | IN_MOVE_SELF | IN_DELETE_SELF;

/* On these a subscription succeeds, and tells nothing of what another machine writes. */
static bool is_remote(const char *path)
{
    static const uint32_t kinds[] = {
        NFS_SUPER_MAGIC,       V9FS_MAGIC,
        0xff534d42 /* CIFS */, 0xfe534d42 /* SMB2 */,
        0x65735546 /* FUSE */, 0x786f4256 /* VirtualBox */,
    };
    struct statfs volume;
    if (statfs(path, &volume) != 0) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if ((uint32_t)volume.f_type == kinds[i]) {
            return true;
        }
    }
    return false;
}

static bool is_missing(int error)
{
    return error == ENOENT || error == ENOTDIR;
}

/* The nearest folder above the path that exists. */
static bool subscribe_above(int descriptor, const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (;;) {
        size_t length = path_folder_length(folder);
        folder[length] = '\0';
        const char *name = length > 0 ? folder : ".";
        if (inotify_add_watch(descriptor, name, FOLDER_EVENTS) >= 0) {
            return !is_remote(name);
        }
        if (length == 0 || !is_missing(errno)) {
            return false;
        }
        folder[length - 1] = '\0';
    }
}

bool os_notifier_subscribe(OsNotifier *notifier, const char *path)
{
    if (!notifier->is_open) {
        notifier->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        notifier->is_open = notifier->descriptor >= 0;
    }
    if (!notifier->is_open || !subscribe_above(notifier->descriptor, path)) {
        return false;
    }
    int watch = inotify_add_watch(notifier->descriptor, path, FOLDER_EVENTS);
    if (watch < 0 && errno == ENOTDIR) {
        watch = inotify_add_watch(notifier->descriptor, path, FILE_EVENTS);
    }
    return watch >= 0 || is_missing(errno);
}

bool os_notifier_drain(const OsNotifier *notifier)
{
    char events[4096];
    bool heard = false;
    while (notifier->is_open && read(notifier->descriptor, events, sizeof events) > 0) {
        heard = true;
    }
    return heard;
}

void os_notifier_close(OsNotifier *notifier)
{
    if (notifier->is_open) {
        close(notifier->descriptor);
    }
    *notifier = (OsNotifier){0};
}
