/* Reads nodes as literals of a type. */
#ifndef SCENE_READ_VALUE_H
#define SCENE_READ_VALUE_H

#include "scene/read/reader.h"

/* Reads a literal. A record takes the fields that the node leaves out from `base`, and after a
 * mistake `base` is the result. */
Value read_value(Reader *reader, const Type *type, const Node *node, Value base,
                 const FieldPath *field_path);

/* The literal of a field with no `default`. */
Value read_default(Reader *reader, const Type *type);

/* The field that the pair's key names, or NOT_FOUND after reporting it. */
uint32_t read_field_key(Reader *reader, const Type *record, const Node *map, uint32_t pair,
                        const FieldPath *field_path);

/* For the scalars of keywords and settings. False after a mistake. */
bool read_scalar(Reader *reader, const Type *type, const Node *node, const char *name, Value *out);
bool read_bool(Reader *reader, const Node *node, const char *name, bool fallback);

#endif
