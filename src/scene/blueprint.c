#include "scene/blueprint.h"

#include "base/bytes.h"
#include "ecs/entities.h"

#include <string.h>

enum {
    NAMES_AHEAD = 16,
    FEW_CHILDREN = 8
};

const ChildInit *blueprint_find_child(const Blueprint *blueprint, const char *name, size_t length)
{
    if (blueprint && blueprint->child_names.count > 0) {
        return names_find(&blueprint->child_names, name, length);
    }
    for (uint32_t i = 0; blueprint && i < blueprint->child_count; i++) {
        if (bytes_spell(name, length, blueprint->children[i].name)) {
            return &blueprint->children[i];
        }
    }
    return NULL;
}

const Aliased *blueprint_find_aliased(const Blueprint *blueprint, const char *alias, size_t length)
{
    return blueprint && blueprint->aliases ? names_find(blueprint->aliases, alias, length) : NULL;
}

const ChildInit *blueprint_find_step(const Blueprint *blueprint, const char *name, size_t length)
{
    const ChildInit *child = blueprint_find_child(blueprint, name, length);
    const Aliased *aliased = child ? NULL : blueprint_find_aliased(blueprint, name, length);
    return aliased && !aliased->rival ? aliased->child : child;
}

const ChildInit *blueprint_find_former_child(const Blueprint *blueprint, const char *name,
                                             size_t length)
{
    return blueprint && blueprint->former_children
               ? names_find(blueprint->former_children, name, length)
               : NULL;
}

static const ChildInit *find_namesake(const Blueprint *blueprint, const Blueprint *other,
                                      const ChildInit *child)
{
    ASSERT(child >= other->children && child < other->children + other->child_count);
    size_t position = (size_t)(child - other->children);
    if (blueprint && position < blueprint->child_count &&
        blueprint_names_match(blueprint->children[position].name, child->name)) {
        return &blueprint->children[position];
    }
    return blueprint_find_child(blueprint, child->name, strlen(child->name));
}

const ChildInit *blueprint_find_predecessor(const Blueprint *old, const Blueprint *next,
                                            const ChildInit *child)
{
    const ChildInit *found = find_namesake(old, next, child);
    for (uint32_t i = 0; !found && child->was && i < child->was->count; i++) {
        found = blueprint_find_child(old, child->was->names[i], strlen(child->was->names[i]));
    }
    return found;
}

const ChildInit *blueprint_find_successor(const Blueprint *old, const Blueprint *next,
                                          const ChildInit *child)
{
    const ChildInit *found = find_namesake(next, old, child);
    if (found) {
        return found;
    }
    found = blueprint_find_former_child(next, child->name, strlen(child->name));
    return found && blueprint_find_predecessor(old, next, found) == child ? found : NULL;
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

static bool component_has_links(const ComponentInit *component)
{
    const Type *record = &component->schema->record;
    for (uint32_t i = 0; record->holds_entities && i < record->count; i++) {
        const Type *type = record->fields[i].type;
        bool has_recipe = component->recipes && component->recipes[i];
        if ((has_recipe && type->holds_entities) || literal_has_links(type, component->values[i])) {
            return true;
        }
    }
    return false;
}

static void index_children(Blueprint *blueprint, Arena *arena)
{
    names_reserve(&blueprint->child_names, arena, blueprint->child_count);
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        if (i + NAMES_AHEAD < blueprint->child_count) {
            const char *ahead = child[NAMES_AHEAD].name;
            names_prefetch(&blueprint->child_names, ahead, strlen(ahead));
        }
        names_add(&blueprint->child_names, arena, child->name, strlen(child->name),
                  (ChildInit *)child);
    }
}

static void index_aliases(Blueprint *blueprint, Arena *arena)
{
    NameTable *table = ARENA_NEW(arena, NameTable, 1);
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        const char *alias = blueprint_alias(child->blueprint);
        if (!alias) {
            continue;
        }
        Aliased *aliased = arena_duplicate(arena, &(Aliased){child, NULL}, 1, sizeof *aliased);
        Aliased *earlier = names_add(table, arena, alias, strlen(alias), aliased);
        if (earlier && !earlier->rival) {
            earlier->rival = child;
        }
    }
    blueprint->aliases = table;
}

void blueprint_finish(Blueprint *blueprint, Arena *arena)
{
    const uint64_t past_limit = MAX_ENTITIES + 2;
    bool has_aliases = false;
    blueprint->size = 1;
    blueprint->depth = 0;
    blueprint->has_links = false;
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        blueprint->has_links |= component_has_links(&blueprint->components[i]);
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const Blueprint *child = blueprint->children[i].blueprint;
        uint64_t size = blueprint->size + blueprint->children[i].count * child->size;
        blueprint->size = size < past_limit ? size : past_limit;
        blueprint->depth = child->depth >= blueprint->depth ? child->depth + 1 : blueprint->depth;
        blueprint->has_links |= child->has_links;
        has_aliases |= blueprint_alias(child) != NULL;
    }
    if (blueprint->child_count > FEW_CHILDREN && blueprint->child_names.count == 0) {
        index_children(blueprint, arena);
    }
    if (has_aliases && !blueprint->aliases) {
        index_aliases(blueprint, arena);
    }
}

PathStep blueprint_first_step(const char *path)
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
        PathStep step = blueprint_first_step(path);
        const ChildInit *child = blueprint_find_step(blueprint, step.name, step.length);
        if (!child || step.copy == 0 || (step.copy > child->count && !child->count_varies)) {
            return NULL;
        }
        if (!step.rest) {
            return child;
        }
        blueprint = child->blueprint;
        path = step.rest;
    }
}

void blueprint_offer_steps(const Blueprint *blueprint, Suggestion *suggestion)
{
    for (uint32_t i = 0; blueprint && i < blueprint->child_count; i++) {
        suggestion_offer(suggestion, blueprint->children[i].name);
        const char *alias = blueprint_alias(blueprint->children[i].blueprint);
        suggestion_offer(suggestion, alias ? alias : "");
    }
}
