/* Notices edits. Only a look at the files tells whether they have changed, and the system's
 * notifications tell when to look. A slow sweep, a few files at each poll, catches what they miss,
 * such as a renamed folder further up. Where there are none, the sweep is faster. */
#ifndef SCENE_FILES_WATCHER_H
#define SCENE_FILES_WATCHER_H

#include "os/notifier.h"
#include "scene/files/file_set.h"

/* For how long files must be still before they count as saved. */
#define WATCHER_SETTLE_SECONDS 0.025

typedef struct Watched Watched;

typedef struct Watcher {
    Memory *memory;
    const Fs *fs; /* That of the files it was given. */
    ARRAY(Watched) entries;
    OsNotifier notifier;
    uint32_t looked_at; /* The entries after these have no subscription yet. */
    uint32_t swept;     /* Where the sweep goes on. */
    double last_poll;
    double last_activity;
    bool unnotified; /* No word will come of some entry. */
    bool differs;    /* Some entry isn't as it was loaded. */
    bool vanished;   /* One such is empty or gone. */
    bool settled;    /* What the last poll returned. */
} Watcher;

void watcher_free(Watcher *watcher);

/* Watches the set's dependencies from number `first` on, against what the set saw of them. */
bool watcher_add(Watcher *watcher, const FileSet *files, uint32_t first);

/* Watches what `other` did instead, and leaves that one to be freed. It can't fail. */
void watcher_take_over(Watcher *watcher, Watcher *other);

/* Whether something has changed and everything has been still for a moment. `now` is in seconds. */
bool watcher_poll(Watcher *watcher, double now);

/* Whether the last poll found the files still, and yet the set has read something else. */
bool watcher_was_overtaken(const Watcher *watcher, const FileSet *files);

/* Takes what it last saw as the state to compare with. */
void watcher_accept(Watcher *watcher);

#endif
