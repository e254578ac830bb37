/* YAML as it is written: a tree of spans of the text, with aliases and `<<` left standing. It is
 * for changing one part of a file and no other, which the nodes of yaml/node.h know too little for.
 */
#ifndef YAML_OUTLINE_H
#define YAML_OUTLINE_H

#include "base/arena.h"
#include "yaml/node.h"

typedef enum SpanStyle {
    SPAN_PLAIN, /* For a map or a list, block style. */
    SPAN_SINGLE_QUOTED,
    SPAN_DOUBLE_QUOTED,
    SPAN_BLOCK_SCALAR,
    SPAN_FLOW,
} SpanStyle;

typedef struct Span {
    SourceLoc place;
    NodeKind kind;
    SpanStyle style;
    bool is_shared;   /* It has an anchor that some alias names. */
    bool is_typed;    /* Its tag says how to read it, as !!binary does. */
    bool in_flow;     /* Within { } or [ ]. */
    size_t start;     /* In bytes, as are the next two. */
    size_t content;   /* After any anchor and tag. */
    size_t end;       /* Before any blank or comment. */
    const char *text; /* A scalar's. A NUL follows it. */
    size_t length;
    const struct Span *alias_of; /* Or NULL. An alias is an empty scalar. */
    struct Span *parent;
    struct Span *first; /* A map's members are key, value, key, value... */
    struct Span *last;
    struct Span *previous;
    struct Span *next;
    uint32_t count; /* Of members. */
} Span;

/* A list of the documents, or NULL if the text isn't YAML. It may take the arena's escape. */
const Span *outline_parse(Arena *arena, const Source *source);

/* The value of the key that starts at that line and column, or NULL. */
const Span *outline_value_at(const Span *documents, SourceLoc key);

/* The value of a key that the map writes itself, or NULL. */
const Span *outline_get(const Span *map, const char *key, size_t length);

/* The `<<` of the map that brings it that key, or NULL. */
const Span *outline_merge_giving(const Span *map, const char *key, size_t length);

/* NULL past the end. */
const Span *outline_item(const Span *list, uint32_t index);

#endif
