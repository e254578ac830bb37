/* The host's names. An id is a position in a list that only grows, and each new version fills that
 * list afresh, so using an id costs no look-up. */
#include "runtime/host/ids.h"

#include "runtime/host/guards.h"

#include <string.h>

static const SchemaKind SCHEMA_KINDS[] = {[TESS_COMPONENT] = SCHEMA_COMPONENT,
                                          [TESS_RESOURCE] = SCHEMA_RESOURCE,
                                          [TESS_EVENT] = SCHEMA_EVENT};

static void explain_missing_schema(const Catalog *catalog, SchemaKind kind, const char *name,
                                   size_t length, Buffer *out)
{
    Buffer alone = {.memory = out->memory};
    buffer_append(&alone, name, length);
    explain_unknown_schema(catalog, kind, buffer_string(&alone), out);
    buffer_free(&alone);
}

static bool find_schema(ResolvedId *resolved, const Catalog *catalog, Buffer *why_not)
{
    const char *name = resolved->name;
    size_t length = strcspn(name, ".");
    const Schema *schema = catalog_find(catalog, SCHEMA_KINDS[resolved->kind], name, length);
    if (!schema) {
        if (why_not) {
            explain_missing_schema(catalog, SCHEMA_KINDS[resolved->kind], name, length, why_not);
        }
        return false;
    }
    if (name[length] == '.') {
        const char *field = name + length + 1;
        resolved->field = type_find_field(&schema->record, field, strlen(field));
        if (resolved->field == NOT_FOUND) {
            if (why_not) {
                explain_unknown_field(&schema->record, &(FieldPath){.name = schema->name}, field,
                                      why_not);
            }
            return false;
        }
    }
    resolved->schema = schema;
    return true;
}

bool ids_find(ResolvedId *resolved, const Definition *definition, Buffer *why_not)
{
    *resolved = (ResolvedId){.field = NOT_FOUND, .kind = resolved->kind, .name = resolved->name};
    if (resolved->kind != TESS_PREFAB) {
        return find_schema(resolved, &definition->catalog, why_not);
    }
    resolved->prefab = definition_find_prefab(definition, resolved->name, strlen(resolved->name));
    if (!resolved->prefab && why_not) {
        definition_explain_unknown_prefab(definition, resolved->name, why_not);
    }
    return resolved->prefab != NULL;
}

static bool resolve_id(const tess_world *world, ResolvedId *resolved)
{
    bool found = ids_find(resolved, world->current.definition, NULL);
    if (found && resolved->kind == TESS_COMPONENT && resolved->field == NOT_FOUND) {
        resolved->component = store_pool(runtime_store(world), resolved->schema);
    }
    return found;
}

void ids_rebind(tess_world *world)
{
    for (uint32_t i = 0; i < world->host_api.resolved_ids.count; i++) {
        resolve_id(world, &world->host_api.resolved_ids.items[i]);
    }
}

void ids_free(HostApi *host_api)
{
    for (uint32_t i = 0; i < host_api->resolved_ids.count; i++) {
        mem_free(host_api->resolved_ids.items[i].name);
    }
    mem_free(host_api->resolved_ids.items);
}

bool ids_is(const tess_world *world, tess_id id, tess_id_kind kind, bool field)
{
    const ResolvedId *resolved = ids_get(world, id);
    return resolved && resolved->kind == kind &&
           (kind == TESS_PREFAB || (strchr(resolved->name, '.') != NULL) == field);
}

/* Its position in the list, where it is put if need be. NOT_FOUND when memory ran out. */
static uint32_t remember(tess_world *world, ResolvedId resolved)
{
    HostApi *host_api = &world->host_api;
    for (uint32_t i = 0; i < host_api->resolved_ids.count; i++) {
        const ResolvedId *known = &host_api->resolved_ids.items[i];
        if (known->kind == resolved.kind && strcmp(known->name, resolved.name) == 0) {
            return i;
        }
    }
    resolved.name = mem_string(&world->memory, resolved.name);
    if (!resolved.name || !ARRAY_PUSH(&world->memory, host_api->resolved_ids, resolved)) {
        mem_free(resolved.name);
        return NOT_FOUND;
    }
    return host_api->resolved_ids.count - 1;
}

tess_status tess_resolve(tess_world *world, tess_id_kind kind, const char *name, tess_id *out)
{
    if (out) {
        *out = (tess_id){0};
    }
    if (!guard_allows(world, MAY_READ) || !name || !out) {
        return guard_fail_access(world, name && out);
    }
    if ((unsigned)kind > TESS_PREFAB) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "%d is no tess_id_kind", (int)kind);
    }
    ResolvedId resolved = {.kind = kind, .name = (char *)name};
    if (!resolve_id(world, &resolved)) {
        ids_find(&resolved, world->current.definition, runtime_error_begin(world));
        return runtime_error_end(world, TESS_NOT_FOUND);
    }
    uint32_t index = remember(world, resolved);
    if (index == NOT_FOUND) {
        return guard_fail_out_of_memory(world);
    }
    out->bits = ids_first(world) + index;
    return TESS_OK;
}
