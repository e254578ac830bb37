/* A blueprint is a body with its inheritance applied: a flat list of components and children. The
 * scene itself is one too: its components are the resources, and its children the entities. */
#ifndef SCENE_BLUEPRINT_H
#define SCENE_BLUEPRINT_H

#include "types/catalog.h"

#include <string.h>

enum {
    MAX_CHILD_DEPTH = 200
};

typedef struct Blueprint Blueprint;
typedef struct Body Body;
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
    const Value *values; /* A literal for each field. */
    const bool *pinned;  /* For each field, whether a scene entity's own body wrote it. Or NULL. */
    uint32_t copies;     /* If not zero, `values` has a set for each of that many copies. */
} ComponentInit;

/* `copy` counts from 1. */
static inline const Value *component_init_values(const ComponentInit *component, uint32_t copy)
{
    return copy > 1 && copy <= component->copies
               ? component->values + (size_t)(copy - 1) * component->schema->record.count
               : component->values;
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
    const Layer *layers; /* An entity's or a child's own. A prefab's are with its ancestors. */
    const ComponentInit *components;
    const ChildInit *children;
    uint32_t component_count;
    uint32_t child_count;
    NameTable child_names; /* Empty when there are few. */
    uint64_t size;         /* Entities in one instance. It stops counting past the limit. */
    uint32_t depth;
    bool disabled;                 /* Its instances start so. */
    bool pins_enabled;             /* A scene entity's own body wrote `enabled`. */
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

/* Returns NULL for a blueprint that is NULL. */
static inline const ComponentInit *blueprint_find_component(const Blueprint *blueprint,
                                                            const Schema *schema)
{
    for (uint32_t i = 0; blueprint && i < blueprint->component_count; i++) {
        if (blueprint->components[i].schema == schema) {
            return &blueprint->components[i];
        }
    }
    return NULL;
}

const ChildInit *blueprint_find_child(const Blueprint *blueprint, const char *name, size_t length);

/* The namesake of a child of another version, which is quick to find if it hasn't moved. */
const ChildInit *blueprint_find_counterpart(const Blueprint *blueprint, const Blueprint *other,
                                            const ChildInit *child);

/* Versions share the text of files that haven't changed, so their names mostly have one address. */
static inline bool blueprint_names_match(const char *a, const char *b)
{
    return a == b || strcmp(a, b) == 0;
}

bool blueprint_descends_from(const Blueprint *blueprint, const Prefab *prefab);

/* Sets `size`, `depth`, `has_links` and `child_names` from the components and children. */
void blueprint_finish(Blueprint *blueprint, Arena *arena);

/* One step of a path such as ship#2/turret. */
typedef struct PathStep {
    const char *name;
    size_t length;
    uint32_t copy;    /* From 1. Zero if what follows the # isn't a number. */
    const char *rest; /* NULL at the last step. */
} PathStep;

PathStep blueprint_first_step(const char *path);

/* The child that the path leads to, starting among the blueprint's own, or NULL. */
const ChildInit *blueprint_follow(const Blueprint *blueprint, const char *path);

#endif
