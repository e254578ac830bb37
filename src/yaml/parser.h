/* YAML as a tree of untyped nodes that know their places. Aliases and `<<` are already applied,
 * keys are scalars and unique, and the limits on nesting and on aliases have been kept. */
#ifndef YAML_PARSER_H
#define YAML_PARSER_H

#include "base/arena.h"
#include "base/diagnostics.h"

enum {
    MAX_YAML_DEPTH = 64,
    MAX_ALIAS_NODES = 1000000,
};

typedef enum NodeKind {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} NodeKind;

typedef struct Node {
    SourceLoc place;
    union {
        const char *text;         /* A NUL follows it. */
        const struct Node *items; /* A map's are key, value, key, value... */
    };
    uint32_t count; /* Bytes, items or pairs. */
    uint8_t kind;
    bool plain : 1;         /* A scalar with no quotes. */
    bool in_flow : 1;       /* Within { } or [ ]. */
    bool before_hashes : 1; /* A comment such as #ff0000 or #1 follows, and may be meant as text. */
    bool reported : 1;      /* The parser has told of a mistake in it, so its reader needn't. */
} Node;

static inline const Node *node_key(const Node *map, uint32_t pair)
{
    return &map->items[(size_t)pair * 2];
}

static inline const Node *node_value(const Node *map, uint32_t pair)
{
    return &map->items[(size_t)pair * 2 + 1];
}

/* Nothing was written, as after `key:`. */
static inline bool node_is_blank(const Node *node)
{
    return node->kind == NODE_SCALAR && node->plain && node->count == 0;
}

/* Blank, `~` or `null`. */
bool node_is_null(const Node *node);
bool node_is(const Node *node, const char *word);

/* NULL if the node isn't a map with that key. */
const Node *node_get(const Node *map, const char *key);

typedef struct YamlParser YamlParser;

/* Parses `text`, which is the source's own or has its length, lines and columns. NULL when memory
 * ran out. */
YamlParser *yaml_open(Memory *memory, const Source *source, const char *text,
                      Diagnostics *diagnostics);
void yaml_close(YamlParser *parser);

/* Whether it has met something that it can't go on from. It has reported that. */
bool yaml_failed(const YamlParser *parser);

/* The next document, allocated in `arena`. False at the end or on failure. Like every function
 * here that takes an arena, it may take that arena's escape; the parser can then only be closed. */
bool yaml_next_document(YamlParser *parser, Arena *arena, Node *out);

/* For a file too big to hold as a tree: step into the next map or list, then read its members one
 * by one until yaml_next_member is false, which steps out again. Aliases are refused. */
bool yaml_enter(YamlParser *parser, NodeKind kind);
bool yaml_next_member(YamlParser *parser, Arena *arena, Node *out);

#endif
