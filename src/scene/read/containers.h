/* Reads lists, maps, records and variants, from nodes whose shape suits them. See value.h. */
#ifndef SCENE_READ_CONTAINERS_H
#define SCENE_READ_CONTAINERS_H

#include "scene/read/reader.h"

Value containers_read_list(Reader *reader, const Type *type, const Node *node,
                           const FieldPath *field_path);

/* An item is written over its namesake in `over`, which may be NULL. Only the node's keys are in
 * the result. */
Value containers_read_map(Reader *reader, const Type *type, const Node *node, const Container *over,
                          const FieldPath *field_path);

Value containers_read_record(Reader *reader, const Type *type, const Node *node, Value base,
                             const FieldPath *field_path);
Value containers_read_variant(Reader *reader, const Type *type, const Node *node, Value base,
                              const FieldPath *field_path);

#endif
