#include "scene/definition.h"

#include "base/bytes.h"
#include "ecs/entities.h"

#include <string.h>

enum {
    FEW_MEMBERS = 8
};

Definition *definition_create(Memory *memory)
{
    static const Blueprint nothing = {.size = 1};
    Definition *definition = mem_alloc(memory, sizeof *definition);
    if (definition) {
        *definition = (Definition){.arena = {.memory = memory},
                                   .files = {.memory = memory},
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

void definition_free(Definition *definition)
{
    if (!definition) {
        return;
    }
    string_list_clear(&definition->texts);
    mem_free(definition->texts.items);
    files_free(&definition->files);
    arena_free(&definition->arena);
    mem_free(definition);
}

const Prefab *definition_find_prefab(const Definition *definition, const char *name, size_t length)
{
    return names_find(&definition->prefab_names, name, length);
}

void definition_explain_unknown_prefab(const Definition *definition, const char *name, Buffer *out)
{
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

const ChildInit *blueprint_find_member(const Blueprint *blueprint, const char *name, size_t length)
{
    if (blueprint && blueprint->member_names.count > 0) {
        return names_find(&blueprint->member_names, name, length);
    }
    for (uint32_t i = 0; blueprint && i < blueprint->member_count; i++) {
        if (bytes_spell(name, length, blueprint->members[i].name)) {
            return &blueprint->members[i];
        }
    }
    return NULL;
}

const ChildInit *blueprint_find_counterpart(const Blueprint *blueprint, const Blueprint *other,
                                            const ChildInit *member)
{
    size_t position = (size_t)(member - other->members);
    if (blueprint && position < blueprint->member_count &&
        names_match(blueprint->members[position].name, member->name)) {
        return &blueprint->members[position];
    }
    return blueprint_find_member(blueprint, member->name, strlen(member->name));
}

bool blueprint_descends_from(const Blueprint *blueprint, const Prefab *prefab)
{
    for (const Ancestors *at = blueprint ? blueprint->ancestors : NULL; at; at = at->earlier) {
        if (at->prefab == prefab) {
            return true;
        }
    }
    return false;
}

static bool part_has_links(const ComponentInit *part)
{
    const Type *record = &part->schema->record;
    for (uint32_t i = 0; record->holds_entities && i < record->count; i++) {
        if (literal_has_links(record->fields[i].type, part->values[i])) {
            return true;
        }
    }
    return false;
}

static void index_members(Blueprint *blueprint, Arena *arena)
{
    names_reserve(&blueprint->member_names, arena, blueprint->member_count);
    for (uint32_t i = 0; i < blueprint->member_count; i++) {
        const ChildInit *member = &blueprint->members[i];
        names_add(&blueprint->member_names, arena, member->name, strlen(member->name),
                  (ChildInit *)member);
    }
}

void blueprint_finish(Blueprint *blueprint, Arena *arena)
{
    const uint64_t past_limit = MAX_ENTITIES + 2;
    blueprint->size = 1;
    blueprint->depth = 0;
    blueprint->has_links = false;
    for (uint32_t i = 0; i < blueprint->part_count; i++) {
        blueprint->has_links |= part_has_links(&blueprint->parts[i]);
    }
    for (uint32_t i = 0; i < blueprint->member_count; i++) {
        const Blueprint *child = blueprint->members[i].blueprint;
        uint64_t size = blueprint->size + blueprint->members[i].count * child->size;
        blueprint->size = size < past_limit ? size : past_limit;
        blueprint->depth = child->depth >= blueprint->depth ? child->depth + 1 : blueprint->depth;
        blueprint->has_links |= child->has_links;
    }
    if (blueprint->member_count > FEW_MEMBERS && blueprint->member_names.count == 0) {
        index_members(blueprint, arena);
    }
}

PathStep entity_path_first_step(const char *path)
{
    PathStep step = {.name = path, .length = strcspn(path, "#/"), .copy = 1};
    const char *at = path + step.length;
    if (*at == '#') {
        step.copy = 0;
        for (at++; *at >= '0' && *at <= '9' && step.copy <= MAX_ENTITIES; at++) {
            step.copy = step.copy * 10 + (uint32_t)(*at - '0');
        }
        step.copy = *at == '/' || *at == '\0' ? step.copy : 0;
    }
    step.rest = *at == '/' ? at + 1 : NULL;
    return step;
}

const ChildInit *blueprint_follow(const Blueprint *blueprint, const char *path)
{
    for (;;) {
        PathStep step = entity_path_first_step(path);
        const ChildInit *member = blueprint_find_member(blueprint, step.name, step.length);
        if (!member || step.copy == 0 || step.copy > member->count) {
            return NULL;
        }
        if (!step.rest) {
            return member;
        }
        blueprint = member->blueprint;
        path = step.rest;
    }
}
