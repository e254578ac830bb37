/* One version of a scene: checked, resolved and immutable. It knows of no world.
 *
 * Inheritance is already applied. What is left is blueprints, each a flat list of components and
 * children. The scene itself is one too: its parts are the resources, its members the entities. */
#ifndef SCENE_DEFINITION_H
#define SCENE_DEFINITION_H

#include "scene/files/file_set.h"
#include "types/catalog.h"

#include <string.h>

enum {
    SCENE_FORMAT = 1,
    MAX_CHILD_DEPTH = 200,
};

typedef struct Blueprint Blueprint;
typedef struct Body Body;
typedef struct Extension Extension;
typedef struct Prefab Prefab;

/* The bodies that make up one prefab, entity or child, the latest first. Heirs share the tail. */
typedef struct Layer {
    const Body *body;
    const struct Layer *earlier;
} Layer;

/* The prefabs that a blueprint descends from, once each, the last applied first. */
typedef struct Ancestors {
    const Prefab *prefab;
    const struct Ancestors *earlier;
} Ancestors;

typedef struct ComponentInit {
    const Schema *schema;
    const Value *values; /* A template for each field. */
    const bool *pinned;  /* For each field, whether a scene entity's own body wrote it. Or NULL. */
    uint32_t copies;     /* If not zero, `values` has a set for each of that many copies. */
} ComponentInit;

/* `copy` counts from 1. */
static inline const Value *part_values(const ComponentInit *part, uint32_t copy)
{
    return copy > 1 && copy <= part->copies
               ? part->values + (size_t)(copy - 1) * part->schema->record.count
               : part->values;
}

/* A child, or one of the scene's entities. */
typedef struct ChildInit {
    const char *name;
    const Blueprint *blueprint;
    uint32_t count;
    bool numbered; /* It has a `count`, so its copies are called name#1 and so on. */
    SourceLoc place;
    const Layer *layers;
} ChildInit;

struct Blueprint {
    const char *prefab; /* What e.prefab reads, or NULL. */
    const Ancestors *ancestors;
    const Layer *layers; /* An entity's or a child's own. A prefab's are in its lineage. */
    const ComponentInit *parts;
    const ChildInit *members;
    uint32_t part_count;
    uint32_t member_count;
    NameTable member_names; /* Empty when there are few. */
    uint64_t size;          /* Entities in one instance. It stops counting past the limit. */
    uint32_t depth;
    bool has_links;                /* It or a descendant. */
    bool invalid;                  /* One of its bodies is. */
    struct Validation *validation; /* Scratch, valid only while the scene is being checked. */
};

struct Prefab {
    const char *name;
    uint32_t index;
    bool abstract;
    const Blueprint *blueprint;
    const Link *dangling; /* A name that only its use within something else gives a meaning. */
    SourceLoc place;
    const Layer *layers;
};

typedef struct ScriptEntry {
    const char *path;
    const char *name; /* Or NULL. */
    bool enabled;
    SourceLoc place;
} ScriptEntry;

#define LEAST_RATE 0.001
#define GREATEST_RATE 1e6

typedef struct Settings {
    double rate;
    int64_t seed;
    bool random_seed;
} Settings;

typedef ARRAY(String *) StringList;

/* Releases the texts and keeps the room. */
void string_list_clear(StringList *texts);

typedef struct Definition {
    Arena arena;
    StringList texts; /* Those of its templates. Live values share them. */
    FileSet files;
    const char *path; /* Of the scene's main file. */
    Settings settings;
    Catalog catalog;
    ARRAY(Prefab *) prefabs;
    NameTable prefab_names;
    const Blueprint *scene;
    ARRAY(ScriptEntry) scripts;
    ARRAY(const Extension *) extensions; /* Those in use. */
    NameTable sections;
    bool incomplete; /* A mistake hid declarations, so an unknown name may be no mistake. */
    NameTable invalid_records; /* By address: those with a field that a mistake hid. */
} Definition;

/* One with nothing in it, or NULL. */
Definition *definition_create(Memory *memory);
void definition_free(Definition *definition);

bool definition_uses(const Definition *definition, const Extension *extension);

/* What an extension in use made of its section. */
const void *definition_section(const Definition *definition, const char *name);

const Prefab *definition_find_prefab(const Definition *definition, const char *name, size_t length);
void definition_explain_unknown_prefab(const Definition *definition, const char *name, Buffer *out);

/* Returns NULL for a blueprint that is NULL. */
static inline const ComponentInit *blueprint_find_part(const Blueprint *blueprint,
                                                       const Schema *schema)
{
    for (uint32_t i = 0; blueprint && i < blueprint->part_count; i++) {
        if (blueprint->parts[i].schema == schema) {
            return &blueprint->parts[i];
        }
    }
    return NULL;
}

const ChildInit *blueprint_find_member(const Blueprint *blueprint, const char *name, size_t length);

/* The namesake of a member of another version, which is quick to find if it hasn't moved. */
const ChildInit *blueprint_find_counterpart(const Blueprint *blueprint, const Blueprint *other,
                                            const ChildInit *member);

/* Versions share the text of files that haven't changed, so their names mostly have one address. */
static inline bool names_match(const char *a, const char *b)
{
    return a == b || strcmp(a, b) == 0;
}

bool blueprint_descends_from(const Blueprint *blueprint, const Prefab *prefab);

/* Sets `size`, `depth`, `has_links` and `member_names` from the parts and members. */
void blueprint_finish(Blueprint *blueprint, Arena *arena);

/* One step of a path such as ship#2/turret. */
typedef struct PathStep {
    const char *name;
    size_t length;
    uint32_t copy;    /* From 1. Zero if what follows the # isn't a number. */
    const char *rest; /* NULL at the last step. */
} PathStep;

PathStep entity_path_first_step(const char *path);

/* The member that the path leads to, starting among the blueprint's own, or NULL. */
const ChildInit *blueprint_follow(const Blueprint *blueprint, const char *path);

#endif
