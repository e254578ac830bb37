/* Finds misspelt layers. Any text is a layer, and scripts may make up their own, so a name is only
 * warned of when it leads nowhere and is close to one that does. */
#ifndef MODULES_PHYSICS_LAYER_NAMES_H
#define MODULES_PHYSICS_LAYER_NAMES_H

#include "scene/definition.h"

enum {
    MOST_LAYER_NAMES = 128,
    LAYER_NAME_BYTES = 64,
};

typedef enum LayerUse {
    LAYER_HELD,   /* As a collider's `layer`. */
    LAYER_SOUGHT, /* In `collides_with`, or by a query. */
    LAYER_USES,
} LayerUse;

typedef struct LayerName {
    char text[LAYER_NAME_BYTES];
    bool used[LAYER_USES];
    const Blueprint *first[LAYER_USES]; /* NULL if no file uses it so. */
} LayerName;

typedef struct LayerNames {
    LayerName items[MOST_LAYER_NAMES];
    uint32_t count;
    bool incomplete; /* Then nothing is warned of. */
} LayerNames;

/* Those of the scene's entities and prefabs. */
void layer_names_gather(LayerNames *names, const Definition *definition);

void layer_names_check_files(const Definition *definition, Diagnostics *diagnostics);

/* For a name that a running world uses. `subject` says what does. It warns once at most. */
void layer_names_check_live(LayerNames *names, Diagnostics *diagnostics, const char *subject,
                            const char *text, LayerUse use);

#endif
