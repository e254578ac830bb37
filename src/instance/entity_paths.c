#include "instance/entity_paths.h"

#include "base/bytes.h"
#include "instance/child_index.h"
#include "instance/origins.h"

#include <inttypes.h>

const char *entity_path_name(const Instance *instance, uint32_t slot)
{
    const Origin *origin = instance_origin(instance, slot);
    return origin->parent == ORIGIN_NONE || instance_is_clone(instance, slot) ? NULL : origin->name;
}

const char *entity_path_shown_name(const Instance *instance, uint32_t slot)
{
    const char *name = entity_path_name(instance, slot);
    const char *alias = blueprint_alias(instance_origin(instance, slot)->blueprint);
    return name && alias ? alias : name;
}

static void write_step(const Instance *instance, uint32_t slot, const char *name, Buffer *out)
{
    buffer_add(out, name ? name : "");
    if (name && instance_origin(instance, slot)->numbered) {
        buffer_format(out, "#%u", instance->spawn_records[slot].copy);
    }
}

void entity_path_write_name(const Instance *instance, uint32_t slot, Buffer *out)
{
    write_step(instance, slot, entity_path_shown_name(instance, slot), out);
}

uint32_t entity_path_spawned_parent(const Instance *instance, uint32_t slot)
{
    uint32_t parent = hierarchy_node(&instance->ecs.store.hierarchy, slot).parent;
    uint32_t origin = instance_origin(instance, slot)->parent;
    return origin > ORIGIN_SCENE && parent != 0 && instance->spawn_records[parent].origin == origin
               ? parent
               : 0;
}

void entity_path_write(const Instance *instance, uint32_t slot, Buffer *out)
{
    uint32_t parent = entity_path_spawned_parent(instance, slot);
    if (parent != 0 && entity_path_name(instance, parent)) {
        entity_path_write(instance, parent, out);
        buffer_add(out, "/");
    }
    const char *name = entity_path_name(instance, slot);
    write_step(instance, slot,
               name ? origin_step(instance, instance->spawn_records[slot].origin) : NULL, out);
}

void entity_path_describe(const Instance *instance, Entity entity, Buffer *out)
{
    uint32_t slot = entity_slot(entity);
    if (!store_alive(&instance->ecs.store, entity)) {
        buffer_format(out, "%" PRIu64 " (destroyed)", entity);
    } else if (entity_path_name(instance, slot)) {
        entity_path_write(instance, slot, out);
    } else if (instance_origin(instance, slot)->prefab) {
        buffer_format(out, "%" PRIu64 " (%s)", entity, instance_origin(instance, slot)->prefab);
    } else {
        buffer_format(out, "%" PRIu64, entity);
    }
}

bool entity_path_matches(const Instance *instance, uint32_t slot, PathStep step)
{
    const char *name =
        instance->spawn_records[slot].copy == step.copy ? entity_path_name(instance, slot) : NULL;
    return name && bytes_spell(step.name, step.length, name);
}

/* Of several that have the alias, it finds the first that is still there. */
static uint32_t find_by_alias(const Instance *instance, uint32_t parent, PathStep step)
{
    const Aliased *aliased = blueprint_find_aliased(instance_origin(instance, parent)->blueprint,
                                                    step.name, step.length);
    if (!aliased) {
        return 0;
    }
    if (!aliased->rival) {
        const char *name = aliased->child->name;
        return child_index_find(instance->child_index, parent,
                                (PathStep){name, strlen(name), step.copy, NULL});
    }
    CHILDREN_EACH (child, &instance->ecs.store.hierarchy, parent) {
        const char *name = entity_path_shown_name(instance, child);
        if (name && instance->spawn_records[child].copy == step.copy &&
            bytes_spell(step.name, step.length, name)) {
            return child;
        }
    }
    return 0;
}

uint32_t entity_path_find_child(const Instance *instance, uint32_t parent, const char *path)
{
    uint32_t slot = parent;
    while (slot != 0 && path) {
        PathStep step = blueprint_first_step(path);
        uint32_t child = child_index_find(instance->child_index, slot, step);
        slot = child != 0 ? child : find_by_alias(instance, slot, step);
        path = step.rest;
    }
    return slot;
}

/* An entity kept through a switch keeps its name in a scene that doesn't declare it. */
static uint32_t find_scene_entity(const Instance *instance, PathStep step)
{
    const Blueprint *scene = instance->definition->scene;
    const ChildInit *child = blueprint_find_child(scene, step.name, step.length);
    uint32_t origin = child ? instance->origins.items[ORIGIN_SCENE].first_child +
                                  (uint32_t)(child - scene->children)
                            : origin_find_orphan(instance, ORIGIN_SCENE, step.name, step.length);
    return origin == ORIGIN_NONE ? 0 : instance_find_named(instance, origin, step.copy);
}

uint32_t entity_path_find(const Instance *instance, const char *path)
{
    PathStep step = blueprint_first_step(path);
    return entity_path_find_child(instance, find_scene_entity(instance, step), step.rest);
}

bool entity_path_is_outdated(const Instance *instance, uint32_t parent, const char *path,
                             Buffer *out)
{
    const Blueprint *blueprint =
        parent != 0 ? instance_origin(instance, parent)->blueprint : instance->definition->scene;
    while (blueprint && path) {
        PathStep step = blueprint_first_step(path);
        const ChildInit *renamed = blueprint_find_former_child(blueprint, step.name, step.length);
        if (renamed && out) {
            buffer_format(out, "'%.*s' is now called '%s'", (int)step.length, step.name,
                          renamed->name);
        }
        if (renamed) {
            return true;
        }
        const ChildInit *child =
            step.rest ? blueprint_find_child(blueprint, step.name, step.length) : NULL;
        blueprint = child ? child->blueprint : NULL;
        path = step.rest;
    }
    return false;
}

/* Takes the steps from the origin `scope` down to the slot off the path, if it begins so. */
static bool skip_steps_to(const Instance *instance, uint32_t scope, uint32_t slot,
                          const char **path)
{
    const Origin *origin = instance_origin(instance, slot);
    if (origin->parent != scope) {
        uint32_t parent = entity_path_spawned_parent(instance, slot);
        if (parent == 0 || !skip_steps_to(instance, scope, parent, path) || !*path) {
            return false;
        }
    }
    PathStep step = blueprint_first_step(*path);
    *path = step.rest;
    return instance->spawn_records[slot].copy == step.copy &&
           bytes_spell(step.name, step.length, origin->name);
}

/* The files decide which scope a link means, so it never comes to mean a stranger when play has
 * destroyed or moved what it meant. */
uint32_t entity_path_resolve(const Instance *instance, uint32_t slot, const char *path)
{
    uint32_t holder = slot;
    uint32_t scope = instance->spawn_records[slot].origin;
    while (scope > ORIGIN_SCENE &&
           !blueprint_follow(instance->origins.items[scope].blueprint, path)) {
        holder = entity_path_spawned_parent(instance, holder);
        scope = instance->origins.items[scope].parent;
    }
    scope = scope > ORIGIN_SCENE ? scope : ORIGIN_SCENE;
    /* From within a clone, a path that goes through its original goes through the clone. */
    for (; slot != holder && slot != 0; slot = entity_path_spawned_parent(instance, slot)) {
        const char *rest = path;
        if (instance_is_clone(instance, slot) && skip_steps_to(instance, scope, slot, &rest)) {
            return entity_path_find_child(instance, slot, rest);
        }
    }
    return scope > ORIGIN_SCENE ? entity_path_find_child(instance, holder, path)
                                : entity_path_find(instance, path);
}

static void name_entity(const void *instance, Value value, Buffer *out)
{
    entity_path_describe(instance, value.entity, out);
}

void entity_path_describe_value(const Instance *instance, const Type *type, Value value,
                                Buffer *out)
{
    value_describe_naming(out, type, value, (EntityNamer){name_entity, instance});
}
