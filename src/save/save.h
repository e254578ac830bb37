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

/* `scene` is the scene that play has switched to, as seen from the first one; or NULL. */
bool save_write(const Instance *instance, const char *scene, const char *path,
                Diagnostics *diagnostics);

/* Of all that a save holds of the running world. False when memory ran out. */
bool save_hash(const Instance *instance, uint64_t *hash);

typedef struct SavedRows {
    const Module *module;
    const SavedTable *table;
    const Value *cells;
    uint32_t count, width;
} SavedRows;

typedef struct SavedWorld {
    Definition *definition;
    Instance *instance;
    const char *scene;
    ARRAY(SavedRows) tables; /* In the definition's arena, or in this one. */
    Arena arena;
} SavedWorld;

/* False after reporting why not. Either way, free the result. `modules` ends with NULL. */
bool save_read(Memory *memory, const char *path, const Module *const *modules, SavedWorld *saved,
               Diagnostics *diagnostics);
void saved_world_free(SavedWorld *saved);

#endif
