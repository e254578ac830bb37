/* One version of a scene: checked, resolved and immutable. It knows of no world. */
#ifndef SCENE_DEFINITION_H
#define SCENE_DEFINITION_H

#include "scene/blueprint.h"
#include "scene/files/file_set.h"
#include "scene/formulas/evaluator.h"

enum {
    SCENE_FORMAT = 2
};

typedef struct Constant Constant;
typedef struct Extension Extension;

typedef struct ScriptEntry {
    const char *path;
    const char *name; /* Or NULL. */
    FormerNames was;
    bool enabled;
    SourceLoc place;
} ScriptEntry;

#define LEAST_RATE 0.001
#define GREATEST_RATE 1e6

typedef struct Settings {
    double rate;
    int64_t seed;
    bool random_seed;
    bool keeps_saved_values;
    const char *id; /* Or NULL. */
} Settings;

typedef ARRAY(String *) StringList;

/* Releases the texts and keeps the room. */
void string_list_clear(StringList *texts);

typedef struct Definition {
    uint32_t references; /* Its version's, and those of snapshots. */
    size_t bytes;        /* What its load took, which leaves out the files that it shares. */
    Arena arena;
    StringList texts; /* Those of its literals. Values in a world share them. */
    FileSet files;
    const char *path; /* Of the scene's main file. */
    /* The constants that a switch gave it, as one YAML map, and those of them that differ from what
     * the files say. Each is NULL if there are none, and equal values give equal texts. */
    const char *set;
    const char *set_differs;
    Settings settings;
    Catalog catalog;
    ARRAY(Prefab *) prefabs;
    NameTable prefab_names;
    NameTable former_prefabs;
    ARRAY(struct NamedType *) types;
    NameTable type_names;
    ARRAY(Constant *) constants;
    NameTable constant_names;
    ARRAY(const char *) params; /* Each name that some prefab gives a parameter. */
    NameTable param_names;
    NameTable former_params;    /* To the present names. */
    NameTable formulas;         /* By their text. */
    uint64_t declarations_hash; /* Of its named types, its parameters and its prefabs' names. */
    Evaluator *evaluator;       /* NULL if it has none. */
    const Blueprint *scene;
    ARRAY(ScriptEntry) scripts;
    ARRAY(const Extension *) extensions; /* Those in use. */
    NameTable sections;
    bool is_resolved; /* Every prefab has its blueprint. */
    bool incomplete;  /* A mistake hid declarations, so an unknown name may be no mistake. */
    NameTable invalid_records; /* By address: those with a field that a mistake hid. */
} Definition;

/* One with nothing in it, or NULL. */
Definition *definition_create(Memory *memory);

/* Each is ended by a definition_free of its own. */
Definition *definition_retain(const Definition *definition);
void definition_free(Definition *definition);

bool definition_uses(const Definition *definition, const Extension *extension);

/* What an extension in use made of its section. */
const void *definition_section(const Definition *definition, const char *name);

const Prefab *definition_find_prefab(const Definition *definition, const char *name, size_t length);

/* The prefab that once had the name, or NULL. */
const Prefab *definition_find_former_prefab(const Definition *definition, const char *name,
                                            size_t length);

/* What a prefab of a later version was in this one, by its name or else by a rename. Or NULL. */
const Prefab *definition_find_predecessor(const Definition *old, const Prefab *prefab);

void definition_explain_unknown_prefab(const Definition *definition, const char *name, Buffer *out);

#endif
