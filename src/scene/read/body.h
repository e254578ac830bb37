/* A body as it was written: only what it says itself, with its names looked up. */
#ifndef SCENE_READ_BODY_H
#define SCENE_READ_BODY_H

#include "scene/read/reader.h"

typedef struct FieldWrite {
    uint32_t field;
    Value value;
    const Node *node; /* A record is read again from this, over what it inherits. */
} FieldWrite;

typedef struct ComponentWrite {
    const Schema *schema;
    const FieldWrite *fields;
    uint32_t field_count;
    const Node *name;
} ComponentWrite;

typedef struct ChildWrite {
    const Node *name;
    Body *body;
} ChildWrite;

typedef struct Base {
    const Prefab *prefab;
    const Node *name;
} Base;

struct Body {
    SourceLoc place;
    bool pins;    /* It belongs to one of the scene's entities, so its edits always apply. */
    bool invalid; /* A mistake hid some of it, so what it seems to lack is no further mistake. */
    bool has_bases;
    bool has_count;
    bool has_abstract;
    bool abstract;
    bool has_enabled;
    bool enabled;
    uint32_t count;
    uint32_t base_count;
    uint32_t component_count;
    uint32_t child_count;
    Base *bases;
    ComponentWrite *components;
    ChildWrite *children;
    const ComponentWrite *copies; /* One for each of `count`, or NULL. */
    const Node *count_node;       /* The value of `count`, or NULL. */
    NodeSpan without;
    const Blueprint *alone; /* What it resolves to when nothing is merged with it, once known. */
};

typedef enum BodyOf {
    BODY_OF_PREFAB,
    BODY_OF_PREFAB_CHILD,
    BODY_OF_ENTITY, /* Or of its child. */
} BodyOf;

Body *body_read(Reader *reader, const Node *name, const Node *node, BodyOf owner);
ComponentWrite body_read_component(Reader *reader, const Schema *schema, const Node *name,
                                   const Node *node);

/* Reports a name that can't be an entity's or a child's. */
bool body_check_name(Reader *reader, const Node *name);

#endif
