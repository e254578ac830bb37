/* Reads components, resources and events. */
#ifndef SCENE_READ_SCHEMA_H
#define SCENE_READ_SCHEMA_H

#include "scene/read/reader.h"

/* Declaring every schema comes before reading any, so that they can name each other. NULL after a
 * mistake. */
Schema *schema_declare(Reader *reader, SchemaKind kind, const Node *name);
void schema_read(Reader *reader, Schema *schema, const Node *fields);

#endif
