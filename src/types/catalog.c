#include "types/catalog.h"

#include <string.h>

const char *const SCHEMA_KIND_NAMES[SCHEMA_KIND_COUNT] = {"component", "resource", "event"};

const Schema *catalog_add(Catalog *catalog, Arena *arena, Schema *schema)
{
    const Schema *namesake =
        names_add(&catalog->names[schema->kind], arena, schema->name, strlen(schema->name), schema);
    if (!namesake) {
        schema->index = catalog->schemas[schema->kind].count;
        ARENA_PUSH(arena, catalog->schemas[schema->kind], schema);
    }
    return namesake;
}

const Schema *catalog_find(const Catalog *catalog, SchemaKind kind, const char *name, size_t length)
{
    return names_find(&catalog->names[kind], name, length);
}
