/* JSON as the tree that YAML gives, so that a reader can say where a mistake is. Jansson's own
 * values have no places, and its objects drop a key that is repeated. Here those are all kept. */
#ifndef YAML_JSON_H
#define YAML_JSON_H

#include "base/arena.h"
#include "base/diagnostics.h"
#include "yaml/node.h"

/* A number, true, false or null is a plain scalar. False after reporting a mistake. It may take the
 * arena's escape. */
bool json_parse_nodes(const Source *source, Arena *arena, Diagnostics *diagnostics, Node *out);

/* The same, but a list under one of `keys`, which end with NULL, stays text, brackets and all. That
 * spares the nodes of a million numbers. */
bool json_parse_packing(const Source *source, const char *const *keys, Arena *arena,
                        Diagnostics *diagnostics, Node *out);

/* The list that such a node holds. */
Node json_read_packed(const Node *packed, Arena *arena);

#endif
