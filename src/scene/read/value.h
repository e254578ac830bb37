/* Reads nodes as literals of a type. */
#ifndef SCENE_READ_VALUE_H
#define SCENE_READ_VALUE_H

#include "scene/read/reader.h"

/* Reads a literal. A record takes the fields that the node leaves out from `base`, and after a
 * mistake `base` is the result. */
Value read_value(Reader *reader, const Type *type, const Node *node, Value base,
                 const FieldPath *field_path);

/* For the scalars of keywords and settings, whose formulas see only constants. False after a
 * mistake. */
bool read_scalar(Reader *reader, const Type *type, const Node *node, const char *name, Value *out);
bool read_bool(Reader *reader, const Node *node, const char *name, bool fallback);

#endif
