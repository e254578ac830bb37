#include "scene/files/watcher.h"

#include <math.h>

/* A file that is empty or gone is most likely in the middle of being saved. */
static const double VANISHED_SETTLE_SECONDS = 0.5;

/* Files a second, with notifications and without. Each costs a `stat`, of a few microseconds. */
static const double SLOW_SWEEP = 100;
static const double FAST_SWEEP = 5000;

struct Watched {
    char *path;
    DependencyKind kind;
    uint64_t loaded;
    uint64_t current;
    FileStamp stamp;
};

void watcher_free(Watcher *watcher)
{
    for (uint32_t i = 0; i < watcher->entries.count; i++) {
        mem_free(watcher->entries.items[i].path);
    }
    mem_free(watcher->entries.items);
    os_notifier_close(&watcher->notifier);
    *watcher = (Watcher){.memory = watcher->memory};
}

bool watcher_add(Watcher *watcher, const FileSet *files, uint32_t first)
{
    ASSERT(watcher->entries.count == 0 || watcher->fs == files->fs);
    watcher->fs = files->fs;
    for (uint32_t i = first; i < files->dependencies.count; i++) {
        const Dependency *dependency = &files->dependencies.items[i];
        Watched entry = {.path = mem_string(watcher->memory, dependency->path),
                         .kind = dependency->kind,
                         .loaded = dependency->fingerprint,
                         .current = dependency->fingerprint};
        if (!entry.path || !ARRAY_PUSH(watcher->memory, watcher->entries, entry)) {
            mem_free(entry.path);
            return false;
        }
    }
    return true;
}

void watcher_take_over(Watcher *watcher, Watcher *other)
{
    ASSERT(!other->notifier.is_open);
    Watcher old = *watcher;
    *watcher = *other;
    *other = old;
    /* To close it would hold the reload up. Its old subscriptions cost only a needless look. */
    watcher->notifier = old.notifier;
    other->notifier = (OsNotifier){0};
}

static bool look_again(Watcher *watcher, Watched *entry)
{
    FileStamp stamp = files_stamp(watcher->fs, entry->path);
    bool same = entry->stamp.trusted && stamp.hash == entry->stamp.hash;
    if (same && stamp.hash != 0) {
        return false;
    }
    /* Before the read, so that no write falls between the two. A file that is still missing is
     * asked about again, since a folder above it may have been made. */
    if (!watcher->fs->is_on_disk || !os_notifier_subscribe(&watcher->notifier, entry->path)) {
        watcher->unnotified = true;
    }
    uint64_t before = entry->current;
    entry->stamp = stamp;
    entry->current = files_probe(watcher->fs, watcher->memory, entry->path, entry->kind);
    return entry->current != before;
}

/* Returns whether any had changed. */
static bool look_at_all(Watcher *watcher)
{
    bool changed = false;
    watcher->differs = watcher->vanished = false;
    for (uint32_t i = 0; i < watcher->entries.count; i++) {
        Watched *entry = &watcher->entries.items[i];
        changed |= look_again(watcher, entry);
        if (entry->current != entry->loaded) {
            watcher->differs = true;
            watcher->vanished |= entry->current <= FINGERPRINT_EMPTY;
        }
    }
    watcher->looked_at = watcher->entries.count;
    return changed;
}

/* Returns whether it met a change. */
static bool sweep(Watcher *watcher, double seconds)
{
    double due = fmax(round(seconds * (watcher->unnotified ? FAST_SWEEP : SLOW_SWEEP)), 1);
    for (uint32_t left = (uint32_t)fmin(due, watcher->entries.count); left > 0; left--) {
        watcher->swept = (watcher->swept + 1) % watcher->entries.count;
        if (look_again(watcher, &watcher->entries.items[watcher->swept])) {
            return true;
        }
    }
    return false;
}

bool watcher_poll(Watcher *watcher, double now)
{
    bool heard = os_notifier_drain(&watcher->notifier);
    bool is_due = heard || watcher->looked_at < watcher->entries.count ||
                  (watcher->unnotified && watcher->differs);
    bool changed = false;
    if (!is_due) {
        changed = sweep(watcher, now - watcher->last_poll);
    }
    if (is_due || changed) {
        changed |= look_at_all(watcher);
    }
    if (changed) {
        watcher->last_activity = now;
    }
    watcher->last_poll = now;
    double wait = watcher->vanished ? VANISHED_SETTLE_SECONDS : WATCHER_SETTLE_SECONDS;
    watcher->settled = watcher->differs && now - watcher->last_activity >= wait;
    return watcher->settled;
}

bool watcher_was_overtaken(const Watcher *watcher, const FileSet *files)
{
    for (uint32_t i = 0; watcher->settled && i < watcher->entries.count; i++) {
        const Watched *entry = &watcher->entries.items[i];
        const Dependency *read = files_find(files, entry->path, entry->kind);
        if (read && read->fingerprint != entry->current) {
            return true;
        }
    }
    return false;
}

void watcher_accept(Watcher *watcher)
{
    for (uint32_t i = 0; i < watcher->entries.count; i++) {
        watcher->entries.items[i].loaded = watcher->entries.items[i].current;
    }
    watcher->differs = watcher->vanished = watcher->settled = false;
}
