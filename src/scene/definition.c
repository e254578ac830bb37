#include "scene/definition.h"

#include "os/disk.h"

#include <string.h>

Definition *definition_create(Memory *memory)
{
    static const Blueprint nothing = {.size = 1};
    Definition *definition = mem_alloc(memory, sizeof *definition);
    if (definition) {
        *definition = (Definition){.references = 1,
                                   .arena = {.memory = memory},
                                   .files = {.memory = memory, .fs = &DISK_FS},
                                   .path = "",
                                   .settings = {.rate = 60, .seed = 1},
                                   .scene = &nothing};
    }
    return definition;
}

void string_list_clear(StringList *texts)
{
    while (texts->count > 0) {
        string_release(texts->items[--texts->count]);
    }
}

Definition *definition_retain(const Definition *definition)
{
    Definition *shared = (Definition *)definition; /* The count is no part of what it says. */
    shared->references++;
    return shared;
}

void definition_free(Definition *definition)
{
    if (!definition || --definition->references > 0) {
        return;
    }
    string_list_clear(&definition->texts);
    mem_free(definition->texts.items);
    if (definition->evaluator) {
        definition->evaluator->destroy(definition->evaluator);
    }
    files_free(&definition->files);
    arena_free(&definition->arena);
    mem_free(definition);
}

bool definition_uses(const Definition *definition, const Extension *extension)
{
    for (uint32_t i = 0; i < definition->extensions.count; i++) {
        if (definition->extensions.items[i] == extension) {
            return true;
        }
    }
    return false;
}

const void *definition_section(const Definition *definition, const char *name)
{
    return names_find(&definition->sections, name, strlen(name));
}

const Prefab *definition_find_prefab(const Definition *definition, const char *name, size_t length)
{
    return names_find(&definition->prefab_names, name, length);
}

const Prefab *definition_find_former_prefab(const Definition *definition, const char *name,
                                            size_t length)
{
    return names_find(&definition->former_prefabs, name, length);
}

const Prefab *definition_find_predecessor(const Definition *old, const Prefab *prefab)
{
    const Prefab *found = definition_find_prefab(old, prefab->name, strlen(prefab->name));
    for (uint32_t i = 0; !found && i < prefab->was.count; i++) {
        found = definition_find_prefab(old, prefab->was.names[i], strlen(prefab->was.names[i]));
    }
    return found;
}

void definition_explain_unknown_prefab(const Definition *definition, const char *name, Buffer *out)
{
    const Prefab *renamed = definition_find_former_prefab(definition, name, strlen(name));
    if (renamed) {
        buffer_format(out, "the prefab '%s' is now called '%s'", name, renamed->name);
        return;
    }
    if (catalog_find(&definition->catalog, SCHEMA_COMPONENT, name, strlen(name))) {
        buffer_format(out, "'%s' is a component, not a prefab", name);
        return;
    }
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        suggestion_offer(&suggestion, definition->prefabs.items[i]->name);
    }
    buffer_format(out, "unknown prefab '%s'%s", name, suggestion_hint(&suggestion));
}
