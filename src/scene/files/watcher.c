#include "scene/files/watcher.h"

#include "base/hash.h"
#include "os/clock.h"

static const double SETTLE_SECONDS = 0.025;

/* A file that is empty or gone is most likely in the middle of being saved. */
static const double VANISHED_SETTLE_SECONDS = 0.5;

enum {
    SIGNATURE_UNKNOWN, /* The contents must be read whatever `stat` says. */
    SIGNATURE_MISSING,
};

struct Watched {
    char *path;
    DependencyKind kind;
    uint64_t loaded;
    uint64_t current;
    uint64_t signature;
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
    ASSERT(watcher->entries.count == 0 || watcher->fs == files->fs);
    watcher->fs = files->fs;
    for (uint32_t i = first; i < files->dependencies.count; i++) {
        const Dependency *dependency = &files->dependencies.items[i];
        Watched entry = {mem_string(watcher->memory, dependency->path), dependency->kind,
                         dependency->fingerprint, dependency->fingerprint, SIGNATURE_UNKNOWN};
        if (!entry.path || !ARRAY_PUSH(watcher->memory, watcher->entries, entry)) {
            mem_free(entry.path);
            return false;
        }
    }
    return true;
}

/* A hash of what `stat` says. File times tick coarsely, so a second write just after the first can
 * leave them as they were. They are trusted only once they are older than a tick of the coarsest
 * clock that could have made them. */
static uint64_t signature_of(const Fs *fs, const char *path)
{
    int64_t now = os_clock_date();
    FileStatus status;
    if (fs_stat(fs, path, &status) != 0) {
        return SIGNATURE_MISSING;
    }
    double age = ((double)now - (double)status.changed) / NANOSECONDS_A_SECOND;
    double coarsest_tick = status.changed % NANOSECONDS_A_SECOND == 0 ? 2.5 : 0.1;
    if (age > -1 && age < coarsest_tick) {
        return SIGNATURE_UNKNOWN;
    }
    const uint64_t facts[] = {status.identity.number, status.size, (uint64_t)status.modified,
                              (uint64_t)status.changed};
    return hash_bytes(0, (const char *)facts, sizeof facts) | 2;
}

static bool look_again(const Watcher *watcher, Watched *entry)
{
    uint64_t signature = signature_of(watcher->fs, entry->path);
    if (signature != SIGNATURE_UNKNOWN && signature == entry->signature) {
        return false;
    }
    uint64_t before = entry->current;
    entry->signature = signature;
    entry->current = files_probe(watcher->fs, watcher->memory, entry->path, entry->kind);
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
