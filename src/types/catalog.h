/* The component, resource and event types of one version of a scene. */
#ifndef TYPES_CATALOG_H
#define TYPES_CATALOG_H

#include "base/names.h"
#include "base/suggest.h"
#include "types/literal.h"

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
    uint32_t index; /* Among those of its kind. */
    Type record;
    const Value *defaults;               /* A literal for each field. */
    const struct Recipe *const *recipes; /* The fields' own, or NULL if none has one. */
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

#endif
