/* The component, resource and event types of one version of a scene. */
#ifndef TYPES_CATALOG_H
#define TYPES_CATALOG_H

#include "base/names.h"
#include "base/suggest.h"
#include "types/value.h"

enum {
    MAX_COMPONENTS = 4000, /* A Lua handle has 12 bits for the component. */
    MAX_NAME_BYTES = 40,   /* Lua interns strings up to this long, so names compare by address. */
};

typedef enum SchemaKind {
    SCHEMA_COMPONENT,
    SCHEMA_RESOURCE,
    SCHEMA_EVENT,
    SCHEMA_KIND_COUNT,
} SchemaKind;

typedef struct Schema Schema;

struct Schema {
    const char *name;
    FormerNames was;
    const char *doc; /* Or NULL. */
    SchemaKind kind;
    uint32_t index; /* Among those of its role. */
    Type record;
    const Value *defaults; /* A template for each field. */
    ARRAY(const Schema *) required;
    SourceLoc place;
};

typedef struct Catalog {
    ARRAY(Schema *) schemas[SCHEMA_KIND_COUNT];
    NameTable names[SCHEMA_KIND_COUNT];
} Catalog;

extern const char *const SCHEMA_KIND_NAMES[SCHEMA_KIND_COUNT];

/* Gives the schema its index. Returns its namesake instead, if it has one. */
const Schema *catalog_add(Catalog *catalog, Arena *arena, Schema *schema);

const Schema *catalog_find(const Catalog *catalog, SchemaKind kind, const char *name,
                           size_t length);

/* Says that there is no such name, and what was probably meant. */
void catalog_explain_unknown(const Catalog *catalog, SchemaKind kind, const char *name,
                             Buffer *out);

/* How a value was reached, such as Bag.items[2].n. It lives on the stack, and costs nothing until a
 * message needs it. */
typedef struct FieldPath {
    const struct FieldPath *outer;
    const char *name; /* NULL for an item of a list. */
    int64_t position;
} FieldPath;

void field_path_write(const FieldPath *field_path, Buffer *out);

/* These say why a record has no such field, an enum no such value, or a number is out of range. */
void record_explain_unknown(const Type *record, const FieldPath *field_path, const char *name,
                            Buffer *out);
void enum_explain_unknown(const Type *type, const FieldPath *field_path, const char *name,
                          Buffer *out);
void range_explain(const Type *type, const FieldPath *field_path, Value value, Buffer *out);

/* "a whole number", "a list" and so on. */
const char *kind_expectation(TypeKind kind);

#endif
