/* Reads types, the section `types` that names some, and the fields of records. */
#ifndef SCENE_READ_TYPES_H
#define SCENE_READ_TYPES_H

#include "scene/read/reader.h"

typedef struct NamedType {
    const Node *name;
    bool is_open;  /* It is being read. */
    Field example; /* A field of it that says no more. Its type is NULL until it is read. */
} NamedType;

/* Whose fields are being read. */
typedef enum FieldsOf {
    FIELDS_OF_RECORD,
    FIELDS_OF_KIND,
    FIELDS_OF_EVENT,
    FIELDS_OF_COMPONENT, /* Or of a resource. From here on, defaults are left to the caller. */
    FIELDS_OF_PARAMS,
} FieldsOf;

/* Declaring every type comes before reading any. Each is read when it is first used. */
void types_declare(Reader *reader, const Node *name);
void types_read_unused(Reader *reader);

/* Keys that start with _ are left to the caller, unless they are a record's or parameters'. */
void types_read_fields(Reader *reader, const Node *map, FieldsOf owner, Type *record,
                       const FieldPath *field_path);

#endif
