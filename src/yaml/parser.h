/* Turns text into a tree of nodes. It applies aliases and `<<`, and keeps the limits on nesting and
 * on aliases. */
#ifndef YAML_PARSER_H
#define YAML_PARSER_H

#include "base/arena.h"
#include "base/diagnostics.h"
#include "yaml/node.h"

enum {
    MAX_YAML_DEPTH = 64,
    MAX_ALIAS_NODES = 1000000,
};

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
 * by one until yaml_next_member is false, which steps out again. Aliases are errors. */
bool yaml_enter(YamlParser *parser, NodeKind kind);
bool yaml_next_member(YamlParser *parser, Arena *arena, Node *out);

#endif
