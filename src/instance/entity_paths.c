#include "instance/entity_paths.h"

#include "base/bytes.h"
#include "base/hash.h"

#include <inttypes.h>

enum {
    FEW_CHILDREN = 32
};

const char *entity_path_name(const Instance *instance, uint32_t slot)
{
    const Origin *origin = instance_origin(instance, slot);
    return origin->parent == ORIGIN_NONE ? NULL : origin->name;
}

void entity_path_write_name(const Instance *instance, uint32_t slot, Buffer *out)
{
    const char *name = entity_path_name(instance, slot);
    buffer_add(out, name ? name : "");
    if (name && instance_origin(instance, slot)->numbered) {
        buffer_format(out, "#%u", instance->spawn_records[slot].copy);
    }
}

/* The parent that the entity was made as a child of, while it still has one of that origin. */
static uint32_t spawned_parent(const Instance *instance, uint32_t slot)
{
    uint32_t parent = hierarchy_node(&instance->ecs.store.hierarchy, slot).parent;
    uint32_t origin = instance_origin(instance, slot)->parent;
    return origin > ORIGIN_SCENE && parent != 0 && instance->spawn_records[parent].origin == origin
               ? parent
               : 0;
}

void entity_path_write(const Instance *instance, uint32_t slot, Buffer *out)
{
    uint32_t parent = spawned_parent(instance, slot);
    if (parent != 0 && entity_path_name(instance, parent)) {
        entity_path_write(instance, parent, out);
        buffer_add(out, "/");
    }
    entity_path_write_name(instance, slot, out);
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

static uint64_t child_key(uint32_t parent, const char *name, size_t length, uint32_t copy)
{
    return hash_bytes((uint64_t)parent << 32 | copy, name, length) | 1;
}

/* Without this, children that each name a sibling would take time by the square of their number. */
static bool index_children(const Instance *instance, IdMap *index, uint32_t parent)
{
    uint64_t done = child_key(parent, "", 0, 0);
    const Blueprint *blueprint = instance_origin(instance, parent)->blueprint;
    if (!blueprint || blueprint->size <= FEW_CHILDREN) {
        return false;
    }
    if (idmap_get(index, done)) {
        return true;
    }
    CHILDREN_EACH (child, &instance->ecs.store.hierarchy, parent) {
        const char *name = entity_path_name(instance, child);
        if (!name) {
            continue;
        }
        uint64_t key = child_key(parent, name, strlen(name), instance->spawn_records[child].copy);
        if (!idmap_get(index, key) && !idmap_put(index, instance->memory, key, child)) {
            return false;
        }
    }
    return idmap_put(index, instance->memory, done, parent);
}

static uint32_t find_child(const Instance *instance, IdMap *index, uint32_t parent, PathStep step)
{
    if (index && step.copy != 0 && index_children(instance, index, parent)) {
        return idmap_get(index, child_key(parent, step.name, step.length, step.copy));
    }
    CHILDREN_EACH (child, &instance->ecs.store.hierarchy, parent) {
        if (entity_path_matches(instance, child, step)) {
            return child;
        }
    }
    return 0;
}

static uint32_t descend(const Instance *instance, IdMap *index, uint32_t slot, const char *path)
{
    while (slot != 0 && path) {
        PathStep step = blueprint_first_step(path);
        slot = find_child(instance, index, slot, step);
        path = step.rest;
    }
    return slot;
}

uint32_t entity_path_find_child(const Instance *instance, uint32_t parent, const char *path)
{
    return descend(instance, NULL, parent, path);
}

/* An entity kept through a switch keeps its name in a scene that doesn't declare it. */
static uint32_t find_extra_copy(const Instance *instance, uint32_t origin, PathStep step)
{
    if (instance->origins.items[origin].has_extra_copies) {
        BITSET_EACH (slot, &instance->ecs.store.entities.alive) {
            if (instance->spawn_records[slot].origin == origin &&
                entity_path_matches(instance, slot, step)) {
                return slot;
            }
        }
    }
    return 0;
}

static uint32_t find_scene_entity(const Instance *instance, PathStep step)
{
    const Blueprint *scene = instance->definition->scene;
    const ChildInit *child = blueprint_find_child(scene, step.name, step.length);
    if (!child) {
        uint64_t key = hash_bytes(ORIGIN_SCENE, step.name, step.length) | 1;
        return find_extra_copy(instance, idmap_get(&instance->orphans, key), step);
    }
    uint32_t origin =
        instance->origins.items[ORIGIN_SCENE].first_child + (uint32_t)(child - scene->children);
    if (step.copy > child->count) {
        return find_extra_copy(instance, origin, step);
    }
    return instance_find_named(instance, origin, step.copy);
}

static uint32_t find_in_scene(const Instance *instance, IdMap *index, const char *path)
{
    PathStep step = blueprint_first_step(path);
    return descend(instance, index, find_scene_entity(instance, step), step.rest);
}

uint32_t entity_path_find(const Instance *instance, const char *path)
{
    return find_in_scene(instance, NULL, path);
}

/* The files decide which scope a link means, so it never comes to mean a stranger when play has
 * destroyed or moved what it meant. */
uint32_t entity_path_resolve(const Instance *instance, IdMap *index, uint32_t slot,
                             const char *path)
{
    for (uint32_t origin = instance->spawn_records[slot].origin; origin > ORIGIN_SCENE;
         origin = instance->origins.items[origin].parent) {
        if (blueprint_follow(instance->origins.items[origin].blueprint, path)) {
            return descend(instance, index, slot, path);
        }
        slot = spawned_parent(instance, slot);
    }
    return find_in_scene(instance, index, path);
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
