/* Reads a scene's files into a definition. */
#ifndef SCENE_LOAD_H
#define SCENE_LOAD_H

#include "scene/definition.h"

typedef struct LoadRequest {
    const Fs *fs;                 /* It must outlast the definition. */
    const char *path;             /* A file, or a folder with a scene.yaml. */
    const char *const *overrides; /* Each as in Orc.Health.hp=20. */
    uint32_t override_count;
    bool overrides_optional;    /* They were given for another scene: skip those with no target. */
    const Definition *previous; /* Its unchanged files aren't parsed again. May be NULL. */
    EvaluatorFactory create_evaluator;  /* Called at the first formula. */
    const Extension *const *extensions; /* All that `use` may name, ending with NULL. Or NULL. */
    const char *set;                    /* Constants from a switch, as a YAML map. Or NULL. */
    /* The line that has just asked for them, as "door.lua:3: ". NULL if they are from earlier, and
     * then one that the files no longer have gets only a warning. */
    const char *set_at;
} LoadRequest;

/* After mistakes, which are in `diagnostics`, the result is good only for checking scripts against
 * and for its list of files. NULL when memory ran out. */
Definition *scene_load(Memory *memory, const LoadRequest *request, Diagnostics *diagnostics);

#endif
