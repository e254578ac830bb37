/* YAML as a tree of untyped nodes that know their places. A map's keys are scalars, and unique. */
#ifndef YAML_NODE_H
#define YAML_NODE_H

#include "base/buffer.h"
#include "base/source.h"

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
    bool packed : 1; /* Its text is a stretch of the source that is still unread, with no NUL. */
} Node;

static inline const Node *node_key(const Node *map, uint32_t pair)
{
    ASSERT(map->kind == NODE_MAP && pair < map->count);
    return &map->items[(size_t)pair * 2];
}

static inline const Node *node_value(const Node *map, uint32_t pair)
{
    ASSERT(map->kind == NODE_MAP && pair < map->count);
    return &map->items[(size_t)pair * 2 + 1];
}

/* The two halves of a map's pair, each from the other. */
static inline const Node *node_value_of(const Node *key)
{
    return key + 1;
}

static inline const Node *node_key_of(const Node *value)
{
    return value - 1;
}

/* Nothing was written, as after `key:`. */
static inline bool node_is_blank(const Node *node)
{
    return node->kind == NODE_SCALAR && node->plain && node->count == 0;
}

/* A scalar of that very text, as if it were in quotes. */
Node node_word(SourceLoc place, const char *text);

/* Blank, `~` or `null`. */
bool node_is_null(const Node *node);
bool node_is(const Node *node, const char *word);

/* NULL if the node isn't a map with that key. */
const Node *node_get(const Node *map, const char *key);

/* Of what it says, wherever it stands. */
uint64_t node_hash(uint64_t hash, const Node *node);

/* In flow style, on one line, and cut short if it is long. */
void node_write_briefly(const Node *node, Buffer *out);

/* "a list", "nothing", "'text'" and so on. */
void node_describe(const Node *node, Buffer *out);

#endif
