#include "runtime/history/edits.h"

#include <string.h>

bool edits_between(const Definition *old, const Definition *next)
{
    for (uint32_t i = 0; old != next && i < next->files.dependencies.count; i++) {
        const Dependency *now = &next->files.dependencies.items[i];
        const Dependency *then = files_find(&old->files, now->path, now->kind);
        if (then && then->fingerprint != now->fingerprint) {
            return true;
        }
    }
    return false;
}

/* NULL if there is none. For a list or a map, its items' fields count as its own. */
static const Type *field_named(const Type *type, const char *name)
{
    while (type->of) {
        type = type->of;
    }
    uint32_t index = type->fields ? type_find_field(type, name, strlen(name)) : NOT_FOUND;
    return index == NOT_FOUND ? NULL : type->fields[index].type;
}

static bool brings_back_field(const Type *first, const Type *between, const Type *next)
{
    while (next->of) {
        next = next->of;
    }
    for (uint32_t i = 0; next->fields && i < next->count; i++) {
        const Type *had = field_named(first, next->fields[i].name);
        const Type *kept = field_named(between, next->fields[i].name);
        if (had && (!kept || brings_back_field(had, kept, next->fields[i].type))) {
            return true;
        }
    }
    return false;
}

static bool brings_back_type(const Catalog *first, const Catalog *between, const Schema *next)
{
    const Schema *had = catalog_find(first, next->kind, next->name, strlen(next->name));
    const Schema *kept = catalog_find(between, next->kind, next->name, strlen(next->name));
    return had && (!kept || brings_back_field(&had->record, &kept->record, &next->record));
}

static bool has_component(const Blueprint *blueprint, const char *name)
{
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        if (strcmp(blueprint->components[i].schema->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool brings_back_part(const Blueprint *first, const Blueprint *between,
                             const Blueprint *next)
{
    for (uint32_t i = 0; i < next->component_count; i++) {
        const char *name = next->components[i].schema->name;
        if (has_component(first, name) && !has_component(between, name)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < next->child_count; i++) {
        const ChildInit *child = &next->children[i];
        const ChildInit *had = blueprint_find_child(first, child->name, strlen(child->name));
        const ChildInit *kept = blueprint_find_child(between, child->name, strlen(child->name));
        if (had && (!kept || brings_back_part(had->blueprint, kept->blueprint, child->blueprint))) {
            return true;
        }
    }
    return false;
}

static bool brings_back_in_prefab(const Definition *first, const Definition *between,
                                  const Prefab *next)
{
    const Prefab *had = definition_find_prefab(first, next->name, strlen(next->name));
    const Prefab *kept = definition_find_prefab(between, next->name, strlen(next->name));
    return had && kept && brings_back_part(had->blueprint, kept->blueprint, next->blueprint);
}

bool edits_bring_back(const Definition *first, const Definition *between, const Definition *next)
{
    if (strcmp(first->path, next->path) != 0) {
        return false;
    }
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < next->catalog.schemas[kind].count; i++) {
            if (brings_back_type(&first->catalog, &between->catalog,
                                 next->catalog.schemas[kind].items[i])) {
                return true;
            }
        }
    }
    for (uint32_t i = 0; i < next->prefabs.count; i++) {
        if (brings_back_in_prefab(first, between, next->prefabs.items[i])) {
            return true;
        }
    }
    return brings_back_part(first->scene, between->scene, next->scene);
}
