/* A body as it was written: only what it says itself, with its names looked up. */
#ifndef SCENE_READ_BODY_H
#define SCENE_READ_BODY_H

#include "scene/read/field_write.h"

typedef struct ComponentWrite {
    const Schema *schema;
    const FieldWrite *fields;
    uint32_t field_count;
    const Node *name;
} ComponentWrite;

typedef struct ChildWrite {
    const Node *name;
    Body *body;
    const GridCell *cell; /* Or NULL. */
} ChildWrite;

typedef struct Base {
    const Prefab *prefab;
    const Node *name;
} Base;

/* What few bodies have. Each may be NULL. */
typedef struct BodyKeywords {
    const FieldWrite *count;
    const FieldWrite *points; /* Of `points_field`. See Expansion. */
    const Field *points_field;
    const FieldWrite *enabled;
    const Type *params;
    const FieldWrite *param_defaults; /* For each of them. One with no node is none. */
    const Node *with;                 /* A map. It is read once the parameters are known. */
    const FormerNames *was;
    const Import *import;
} BodyKeywords;

extern const Field BODY_COUNT_FIELD;
extern const Field BODY_ENABLED_FIELD;

struct Body {
    SourceLoc place;
    bool pins;    /* It belongs to one of the scene's entities, so its edits always apply. */
    bool invalid; /* A mistake hid some of it, so what it seems to lack is no further mistake. */
    bool has_bases;
    bool has_count;
    bool has_abstract;
    bool abstract;
    bool has_formulas; /* In its components, counting + and -. */
    uint8_t depth;     /* How many levels of `children` it is written within. */
    uint32_t count;    /* Of `copies`. */
    uint32_t base_count;
    uint32_t component_count;
    uint32_t child_count;
    Base *bases;
    ComponentWrite *components;
    ChildWrite *children;
    const ComponentWrite *copies; /* One for each of `count`, or NULL. */
    const Schema *placed_by;      /* For a legend's: the component whose fields its cells give. */
    const BodyKeywords *keywords; /* Never NULL. */
    NodeSpan without;
    const Blueprint *alone; /* What it resolves to when nothing is merged with it, once known. */
};

typedef enum BodyOf {
    BODY_OF_PREFAB,
    BODY_OF_PREFAB_CHILD,
    BODY_OF_ENTITY, /* Or of its child. */
} BodyOf;

/* A child's `with` is its parent's say, so it doesn't see the child's own parameters. */
static inline Reach body_reach_of_with(const Body *body)
{
    return (Reach){body->depth > 0, (uint8_t)(body->depth + 1)};
}

/* For a prefab or an entity, or a patch of one. */
Body *body_read(Reader *reader, const Node *name, const Node *node, BodyOf owner);
Body *body_read_resource_patch(Reader *reader, const Schema *resource, const Node *name);

/* Whether it may be written as a list. Other components gain fields, or have them in no order that
 * anyone remembers. */
bool body_takes_list(const Schema *schema);

/* Reports a name that can't be an entity's or a child's. */
bool body_check_name(Reader *reader, const Node *name);

#endif
