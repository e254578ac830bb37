#include "instance/origins.h"

#include "base/hash.h"

void origin_free_names(const Origin *origin)
{
    ASSERT(origin->owns_names);
    mem_free((char *)origin->name);
    mem_free((char *)origin->prefab);
}

uint32_t origin_for_prefab(Instance *instance, const Prefab *prefab)
{
    ASSERT(instance->definition->prefabs.items[prefab->index] == prefab);
    if (instance->prefab_origins[prefab->index] == 0) {
        Origin origin = {.name = prefab->name,
                         .prefab = prefab->name,
                         .blueprint = prefab->blueprint,
                         .derives = prefab->blueprint->varies || prefab->blueprint->size_varies};
        if (!ARRAY_PUSH(instance->memory, instance->origins, origin)) {
            return NOT_FOUND;
        }
        instance->prefab_origins[prefab->index] = instance->origins.count - 1;
    }
    return instance->prefab_origins[prefab->index];
}

uint32_t origin_for_child(Instance *instance, uint32_t parent, const ChildInit *child)
{
    const Blueprint *blueprint = instance->origins.items[parent].blueprint;
    ASSERT(child >= blueprint->children && child < blueprint->children + blueprint->child_count);
    if (instance->origins.items[parent].first_child == 0) {
        if (!ARRAY_RESERVE(instance->memory, instance->origins,
                           (size_t)instance->origins.count + blueprint->child_count)) {
            return NOT_FOUND;
        }
        instance->origins.items[parent].first_child = instance->origins.count;
        for (uint32_t i = 0; i < blueprint->child_count; i++) {
            const ChildInit *each = &blueprint->children[i];
            instance->origins.items[instance->origins.count++] =
                (Origin){.name = each->name,
                         .prefab = each->blueprint->prefab,
                         .blueprint = each->blueprint,
                         .parent = parent,
                         .numbered = each->numbered,
                         .derives = each->blueprint->varies || each->count_varies};
        }
    }
    return instance->origins.items[parent].first_child + (uint32_t)(child - blueprint->children);
}

static uint64_t orphan_key(uint32_t parent, const char *name, size_t length)
{
    return hash_bytes(hash_word(0, parent), name, length) | 1;
}

uint32_t origin_find_orphan(const Instance *instance, uint32_t parent, const char *name,
                            size_t length)
{
    return idmap_get(&instance->orphans, orphan_key(parent, name, length));
}

static uint32_t orphan_origin(Instance *instance, uint32_t parent, const Origin *traits)
{
    uint64_t key = orphan_key(parent, traits->name, strlen(traits->name));
    uint32_t known = idmap_get(&instance->orphans, key);
    if (known != 0) {
        /* In a save, a child may come before the parent that says what their orphan is like. */
        Origin *origin = &instance->origins.items[known];
        origin->numbered |= traits->numbered;
        if (!origin->prefab && traits->prefab) {
            origin->prefab = mem_string(instance->memory, traits->prefab);
        }
        return origin->prefab || !traits->prefab ? known : NOT_FOUND;
    }
    Origin orphan = {.name = mem_string(instance->memory, traits->name),

                     .parent = parent,
                     .numbered = traits->numbered,
                     .owns_names = true};
    if (traits->prefab) {
        orphan.prefab = mem_string(instance->memory, traits->prefab);
    }
    if (!orphan.name || (traits->prefab && !orphan.prefab) ||
        !ARRAY_PUSH(instance->memory, instance->origins, orphan)) {
        origin_free_names(&orphan);
        return NOT_FOUND;
    }
    uint32_t index = instance->origins.count - 1;
    if (!idmap_put(&instance->orphans, instance->memory, key, index)) {
        return NOT_FOUND;
    }
    return index;
}

uint32_t origin_for_name(Instance *instance, uint32_t parent, const Origin *traits)
{
    size_t length = strlen(traits->name);
    if (parent == ORIGIN_NONE) {
        const Prefab *prefab = definition_find_prefab(instance->definition, traits->name, length);
        prefab = prefab ? prefab
                        : definition_find_former_prefab(instance->definition, traits->name, length);
        if (prefab) {
            return origin_for_prefab(instance, prefab);
        }
    }
    const ChildInit *child =
        blueprint_find_child(instance->origins.items[parent].blueprint, traits->name, length);
    if (child) {
        return origin_for_child(instance, parent, child);
    }
    return orphan_origin(instance, parent, traits);
}

uint32_t origin_depth(const Instance *instance, uint32_t origin)
{
    uint32_t depth = origin != ORIGIN_SCENE;
    for (; instance->origins.items[origin].parent > ORIGIN_SCENE; depth++) {
        origin = instance->origins.items[origin].parent;
    }
    return depth;
}

const char *origin_step(const Instance *instance, uint32_t origin)
{
    const Origin *place = &instance->origins.items[origin];
    const char *alias = blueprint_alias(place->blueprint);
    if (!alias) {
        return place->name;
    }
    const ChildInit *found =
        blueprint_find_step(instance->origins.items[place->parent].blueprint, alias, strlen(alias));
    return found && found->blueprint == place->blueprint ? alias : place->name;
}

void origin_write(const Instance *instance, uint32_t origin, Buffer *out)
{
    const Origin *place = &instance->origins.items[origin];
    if (place->parent != ORIGIN_NONE) {
        origin_write(instance, place->parent, out);
        buffer_add(out, "/");
    }
    buffer_add(out, place->name ? place->name : "");
}
