/* Notices edits by polling. Editors save by renaming, by deleting and creating, and by truncating,
 * and all of these end a subscription to a file; a `stat` costs microseconds and misses none. */
#ifndef SCENE_FILES_WATCHER_H
#define SCENE_FILES_WATCHER_H

#include "scene/files/file_set.h"

typedef struct Watched Watched;

typedef struct Watcher {
    Memory *memory;
    const Fs *fs; /* That of the files it was given. */
    ARRAY(Watched) entries;
    double last_activity;
} Watcher;

/* Forgets what it watched. */
void watcher_clear(Watcher *watcher);

/* Watches the set's dependencies from number `first` on, against what the set saw of them. */
bool watcher_add(Watcher *watcher, const FileSet *files, uint32_t first);

/* Whether something has changed and everything has been still for a moment. `now` is in seconds. */
bool watcher_poll(Watcher *watcher, double now);

/* Takes what it last saw as the state to compare with. */
void watcher_accept(Watcher *watcher);

#endif
