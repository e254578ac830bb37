/* A blueprint is a body with its inheritance applied: a flat list of components and children. The
 * scene itself is one too: its components are the resources, and its children the entities. */
#ifndef SCENE_BLUEPRINT_H
#define SCENE_BLUEPRINT_H

#include "base/suggest.h"
#include "types/catalog.h"

#include <string.h>

enum {
    MAX_CHILD_DEPTH = 200
};

typedef struct Blueprint Blueprint;
typedef struct Body Body;
typedef struct GridCell GridCell;
typedef struct Prefab Prefab;
typedef struct Recipe Recipe;

/* What a blueprint has from another program's file, such as a map. */
typedef struct Import {
    const void *attachment; /* The importing module's own. */
    const char *alias;      /* A second name that finds the child, and may change. Or NULL. */
    bool is_child;          /* Otherwise it is the body that imports. */
} Import;

/* The bodies that make up one prefab, entity or child, the latest first. Heirs share the tail. */
typedef struct Layer {
    const Body *body;
    const struct Layer *earlier;
    const GridCell *cell; /* If the body is a legend's, the cell that it fills. */
} Layer;

/* The prefabs that a blueprint descends from, once each, the last applied first. */
typedef struct Ancestors {
    const Prefab *prefab;
    const struct Ancestors *earlier;
} Ancestors;

typedef struct ComponentInit {
    const Schema *schema;
    /* A literal for each field. Where a recipe varies, it is for default parameters and middling
     * draws, and an instance's own is in its derivation. */
    const Value *values;
    const bool *pinned; /* For each field, whether a scene entity's own body wrote it. Or NULL. */
    const Recipe *const *recipes; /* For each field, its recipe or NULL. Or NULL for none. */
    /* For each pinned field whose value may change while its text doesn't, a hash of that text.
     * Otherwise zero. Or NULL. */
    const uint64_t *own_texts;
    uint32_t copies; /* If not zero, `values` has a set for each of that many copies. */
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
    bool numbered;     /* It has a `count`, so its copies are called name#1 and so on. */
    bool count_varies; /* So `count` only stands in. */
    SourceLoc place;
    const Layer *layers;
    const FormerNames *was;  /* Or NULL. */
    const Recipe *placement; /* If set, it gives each parent its count or its points. */
} ChildInit;

static inline const char *child_init_oldest_name(const ChildInit *child)
{
    return child->was ? former_names_oldest(*child->was, child->name) : child->name;
}

struct Blueprint {
    const char *prefab; /* What e.prefab reads, or NULL. */
    const Ancestors *ancestors;
    const Layer *layers; /* An entity's or a child's own. A prefab's are with its ancestors. */
    const ComponentInit *components;
    const ChildInit *children;
    uint32_t component_count;
    uint32_t child_count;
    NameTable child_names;            /* Empty when there are few. */
    const NameTable *former_children; /* Or NULL. */
    const NameTable *aliases;         /* Each to an Aliased. Or NULL. */
    const Import *import;             /* Or NULL. */
    const ComponentInit *params;      /* As the fields of a component. Or NULL. */
    const Recipe *enabled_recipe;     /* Or NULL. */
    const Blueprint *original; /* For a grid's cell, the one that it differs from only in place. */
    uint64_t enabled_text;     /* As a component's `own_texts`. */
    uint64_t recipes_hash;     /* Of all that makes it vary. */
    uint64_t size;             /* Entities in one instance. It stops counting past the limit. */
    uint32_t depth;
    bool disabled;                 /* Its instances start so. */
    bool pins_enabled;             /* A scene entity's own body wrote `enabled`. */
    bool varies;                   /* Each instance has values, parameters or counts of its own. */
    bool tree_varies;              /* It or a descendant does. */
    bool size_varies;              /* So `size` only stands in. */
    bool has_links;                /* It or a descendant. */
    bool invalid;                  /* One of its bodies is. */
    struct Validation *validation; /* Scratch, valid only while the scene is being checked. */
};

struct Prefab {
    const char *name;
    FormerNames was;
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

/* The first two children that have one alias. */
typedef struct Aliased {
    const ChildInit *child;
    const ChildInit *rival; /* Or NULL. */
} Aliased;

/* These take a blueprint that is NULL too, and return NULL for none. */
static inline const char *blueprint_alias(const Blueprint *blueprint)
{
    return blueprint && blueprint->import ? blueprint->import->alias : NULL;
}

const Aliased *blueprint_find_aliased(const Blueprint *blueprint, const char *alias, size_t length);

/* The child that a step of a path means: by its name, or else by an alias that is its alone. */
const ChildInit *blueprint_find_step(const Blueprint *blueprint, const char *name, size_t length);

/* Offers all that blueprint_find_step would take. */
void blueprint_offer_steps(const Blueprint *blueprint, Suggestion *suggestion);

/* The child that once had the name, or NULL. */
const ChildInit *blueprint_find_former_child(const Blueprint *blueprint, const char *name,
                                             size_t length);

/* What a child of `old` is in `next`, and the reverse, by its name or else by a rename. They are
 * quick if it hasn't moved. The blueprint that is searched may be NULL. */
const ChildInit *blueprint_find_successor(const Blueprint *old, const Blueprint *next,
                                          const ChildInit *child);
const ChildInit *blueprint_find_predecessor(const Blueprint *old, const Blueprint *next,
                                            const ChildInit *child);

/* Versions share the text of files that haven't changed, so their names mostly have one address. */
static inline bool blueprint_names_match(const char *a, const char *b)
{
    return a == b || strcmp(a, b) == 0;
}

bool blueprint_descends_from(const Blueprint *blueprint, const Prefab *prefab);

/* Sets `size`, `depth`, `has_links`, `child_names` and `aliases` from the components and children.
 */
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
