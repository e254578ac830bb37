#include "scene/files/watcher.h"

#include "base/hash.h"

#include <sys/stat.h>
#include <time.h>

static const double SETTLE_SECONDS = 0.025;

/* A file that is empty or gone is most likely in the middle of being saved. */
static const double VANISHED_SETTLE_SECONDS = 0.5;

struct Watched {
    char *path;
    DependencyKind kind;
    uint64_t loaded;
    uint64_t current;
    uint64_t stamp; /* Zero: the contents must be read whatever `stat` says. */
};

void watcher_clear(Watcher *watcher)
{
    for (uint32_t i = 0; i < watcher->entries.count; i++) {
        mem_free(watcher->entries.items[i].path);
    }
    mem_free(watcher->entries.items);
    *watcher = (Watcher){.memory = watcher->memory};
}

bool watcher_add(Watcher *watcher, const FileSet *files, uint32_t first)
{
    for (uint32_t i = first; i < files->dependencies.count; i++) {
        const Dependency *dependency = &files->dependencies.items[i];
        Watched entry = {mem_string(watcher->memory, dependency->path), dependency->kind,
                         dependency->fingerprint, dependency->fingerprint, 0};
        if (!entry.path || !ARRAY_PUSH(watcher->memory, watcher->entries, entry)) {
            mem_free(entry.path);
            return false;
        }
    }
    return true;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* File times tick coarsely, so a second write just after the first can leave them as they were. A
 * stamp is trusted only once it is older than a tick of the coarsest clock that could have made it.
 */
static uint64_t stamp_of(const char *path)
{
    struct stat status;
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME, &now) != 0 || stat(path, &status) != 0) {
        return 1;
    }
    double age = seconds_of(now) - seconds_of(status.st_ctim);
    if (age > -1 && age < (status.st_ctim.tv_nsec == 0 ? 2.5 : 0.1)) {
        return 0;
    }
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return hash_bytes(0, (const char *)facts, sizeof facts) | 2;
}

static bool look_again(const Watcher *watcher, Watched *entry)
{
    uint64_t stamp = stamp_of(entry->path);
    if (stamp != 0 && stamp == entry->stamp) {
        return false;
    }
    uint64_t before = entry->current;
    entry->stamp = stamp;
    entry->current = dependency_probe(watcher->memory, entry->path, entry->kind);
    return entry->current != before;
}

bool watcher_poll(Watcher *watcher, double now)
{
    bool differs = false;
    bool vanished = false;
    for (uint32_t i = 0; i < watcher->entries.count; i++) {
        Watched *entry = &watcher->entries.items[i];
        if (look_again(watcher, entry)) {
            watcher->last_activity = now;
        }
        differs |= entry->current != entry->loaded;
        vanished |= entry->current != entry->loaded && entry->current <= FINGERPRINT_EMPTY;
    }
    return differs &&
           now - watcher->last_activity >= (vanished ? VANISHED_SETTLE_SECONDS : SETTLE_SECONDS);
}

void watcher_accept(Watcher *watcher)
{
    for (uint32_t i = 0; i < watcher->entries.count; i++) {
        watcher->entries.items[i].loaded = watcher->entries.items[i].current;
    }
}
