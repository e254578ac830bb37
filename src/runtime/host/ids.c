/* The host's names. An id is a position in a list that only grows, and each new edition fills that
 * list afresh, so using an id costs no look-up. */
#include "runtime/host/guards.h"

#include <string.h>

static const Role ROLES[] = {
    [TESS_COMPONENT] = ROLE_COMPONENT, [TESS_RESOURCE] = ROLE_RESOURCE, [TESS_EVENT] = ROLE_EVENT};

static void explain_unknown_schema(const Catalog *catalog, Role role, const char *name,
                                   size_t length, Buffer *out)
{
    Buffer alone = {.memory = out->memory};
    buffer_append(&alone, name, length);
    catalog_explain_unknown(catalog, role, buffer_string(&alone), out);
    buffer_free(&alone);
}

static bool find_schema(Meaning *meaning, const Catalog *catalog, Buffer *why_not)
{
    const char *name = meaning->name;
    size_t length = strcspn(name, ".");
    const Schema *schema = catalog_find(catalog, ROLES[meaning->kind], name, length);
    if (!schema) {
        if (why_not) {
            explain_unknown_schema(catalog, ROLES[meaning->kind], name, length, why_not);
        }
        return false;
    }
    if (name[length] == '.') {
        const char *field = name + length + 1;
        meaning->field = type_find_field(&schema->record, field, strlen(field));
        if (meaning->field == NOT_FOUND) {
            if (why_not) {
                record_explain_unknown(&schema->record, &(Trail){.name = schema->name}, field,
                                       why_not);
            }
            return false;
        }
    }
    meaning->schema = schema;
    return true;
}

bool meaning_find(Meaning *meaning, const Definition *definition, Buffer *why_not)
{
    *meaning = (Meaning){.field = NOT_FOUND, .kind = meaning->kind, .name = meaning->name};
    if (meaning->kind != TESS_PREFAB) {
        return find_schema(meaning, &definition->catalog, why_not);
    }
    meaning->prefab = definition_find_prefab(definition, meaning->name, strlen(meaning->name));
    if (!meaning->prefab && why_not) {
        definition_explain_unknown_prefab(definition, meaning->name, why_not);
    }
    return meaning->prefab != NULL;
}

static bool bind_meaning(const tess_world *world, Meaning *meaning)
{
    bool found = meaning_find(meaning, world->current.definition, NULL);
    if (found && meaning->kind == TESS_COMPONENT && meaning->field == NOT_FOUND) {
        meaning->component = store_pool(store_of(world), meaning->schema);
    }
    return found;
}

void ids_rebind(tess_world *world)
{
    for (uint32_t i = 0; i < world->embedding.meanings.count; i++) {
        bind_meaning(world, &world->embedding.meanings.items[i]);
    }
}

void ids_free(Embedding *embedding)
{
    for (uint32_t i = 0; i < embedding->meanings.count; i++) {
        mem_free(embedding->meanings.items[i].name);
    }
    mem_free(embedding->meanings.items);
}

bool id_is(const tess_world *world, tess_id id, tess_id_kind kind, bool field)
{
    const Meaning *meaning = meaning_of(world, id);
    return meaning && meaning->kind == kind &&
           (kind == TESS_PREFAB || (strchr(meaning->name, '.') != NULL) == field);
}

/* Its position in the list, where it is put if need be. NOT_FOUND when memory ran out. */
static uint32_t remember(tess_world *world, Meaning meaning)
{
    Embedding *embedding = &world->embedding;
    for (uint32_t i = 0; i < embedding->meanings.count; i++) {
        const Meaning *known = &embedding->meanings.items[i];
        if (known->kind == meaning.kind && strcmp(known->name, meaning.name) == 0) {
            return i;
        }
    }
    meaning.name = mem_string(&world->memory, meaning.name);
    if (!meaning.name || !ARRAY_PUSH(&world->memory, embedding->meanings, meaning)) {
        mem_free(meaning.name);
        return NOT_FOUND;
    }
    return embedding->meanings.count - 1;
}

tess_status tess_resolve(tess_world *world, tess_id_kind kind, const char *name, tess_id *out)
{
    if (out) {
        *out = (tess_id){0};
    }
    if (!may_access(world, MAY_LOOK) || !name || !out) {
        return refuse_access(world, name && out);
    }
    if ((unsigned)kind > TESS_PREFAB) {
        return runtime_refuse(world, TESS_INVALID_ARGUMENT, "%d is no tess_id_kind", (int)kind);
    }
    Meaning meaning = {.kind = kind, .name = (char *)name};
    if (!bind_meaning(world, &meaning)) {
        meaning_find(&meaning, world->current.definition, refusal_begin(world));
        return refusal_end(world, TESS_NOT_FOUND);
    }
    uint32_t index = remember(world, meaning);
    if (index == NOT_FOUND) {
        return refuse_for_memory(world);
    }
    out->bits = first_id(world) + index;
    return TESS_OK;
}

bool aspect_of_names(const Catalog *catalog, const char *const *const lists[3], AspectStep *steps,
                     Aspect *out, Buffer *why_not)
{
    uint32_t components[3][LONGEST_LIST];
    ComponentList found[3];
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        found[i] = (ComponentList){components[i], 0};
        for (const char *const *name = lists[i]; name && *name; name++) {
            const Schema *schema = catalog_find(catalog, ROLE_COMPONENT, *name, strlen(*name));
            if (!schema) {
                catalog_explain_unknown(catalog, ROLE_COMPONENT, *name, why_not);
                return false;
            }
            components[i][found[i].count++] = schema->index;
        }
    }
    *out = aspect_of_lists(steps, found[0], found[1], found[2]);
    return true;
}
