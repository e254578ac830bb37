/* A save is a world together with the baselines that it was running against. Reading one gives a
 * world of the past, and restoring it is a reload from that world to today's files. The format is
 * specified in docs/formats/saves.md. */
#ifndef SAVE_SAVE_H
#define SAVE_SAVE_H

#include "instance/instance.h"
#include "module/module.h"

enum {
    SAVE_FORMAT = 2 /* The latest. A save says the lowest that can hold it. */
};

enum {
    LONGEST_NOTE = 4096
};

typedef struct SaveHeading {
    const char *scene; /* The one that play has switched to, as seen from the first; or NULL. */
    bool has_info;     /* As a slot has. It is dated, so no two such files are the same. */
    const String *note;
} SaveHeading;

bool save_write(const Instance *instance, const SaveHeading *heading, const char *path,
                Diagnostics *diagnostics);

/* The `save` of a RememberedScene. False when memory ran out. */
bool save_write_remembered(const Instance *instance, String **save);

/* Of all that a save holds of the running world. False when memory ran out. */
bool save_hash(const Instance *instance, uint64_t *hash);

typedef struct SavedRows {
    const Module *module;
    const SavedTable *table;
    const Value *cells;
    uint32_t count, width;
} SavedRows;

/* What a menu shows of a save. */
typedef struct SaveInfo {
    const char *note;
    size_t note_length;
    double time;
    int64_t written; /* In seconds since 1970. */
} SaveInfo;

typedef struct SavedWorld {
    Definition *definition;
    Instance *instance;
    const char *scene;
    const char *set;         /* Or NULL. */
    SaveInfo info;           /* With no note unless the file has one. */
    ARRAY(SavedRows) tables; /* In the definition's arena, or in this one. */
    Arena arena;
} SavedWorld;

/* False after reporting why not. Either way, free the result. `modules` ends with NULL. */
bool save_read(Memory *memory, const char *path, const Module *const *modules, SavedWorld *saved,
               Diagnostics *diagnostics);

/* The same, but only `info` is sure to be read, and is whole whatever the file says. */
bool save_read_info(Memory *memory, const char *path, const Module *const *modules,
                    SavedWorld *saved, Diagnostics *diagnostics);

/* As save_read. `name` is what messages call it. */
bool save_read_remembered(Memory *memory, const RememberedScene *scene, const char *name,
                          const Module *const *modules, SavedWorld *saved,
                          Diagnostics *diagnostics);

void saved_world_free(SavedWorld *saved);

#endif
