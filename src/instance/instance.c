#include "instance/instance.h"

#include "base/hash.h"

static bool create_named_slots(Instance *instance)
{
    const Blueprint *scene = instance->definition->scene;
    uint32_t total = 0;
    for (uint32_t i = 0; i < scene->member_count; i++) {
        uint32_t origin = instance_member_origin(instance, ORIGIN_SCENE, &scene->members[i]);
        if (origin == NOT_FOUND) {
            return false;
        }
        instance->origins.items[origin].named_start = total;
        instance->origins.items[origin].named_count = scene->members[i].count;
        total += scene->members[i].count;
    }
    instance->named_slots = mem_zeroed(instance->memory, total, sizeof(uint32_t));
    return instance->named_slots != NULL;
}

static bool identify(const void *namer, uint32_t slot, Identity *out)
{
    const Instance *instance = namer;
    const char *prefab = instance_origin(instance, slot)->prefab;
    Buffer name = {.memory = instance->memory};
    instance_write_name(instance, slot, &name);
    bool made = !name.failed &&
                string_create(instance->memory, name.bytes, name.length, &out->name) &&
                string_create(instance->memory, prefab, prefab ? strlen(prefab) : 0, &out->prefab);
    buffer_free(&name);
    return made;
}

Instance *instance_create(Memory *memory, const Definition *definition, const SpecList *specs)
{
    Instance *instance = mem_zeroed(memory, 1, sizeof *instance);
    if (!instance) {
        return NULL;
    }
    instance->memory = memory;
    instance->definition = definition;
    instance->prefab_origins = mem_zeroed(memory, definition->prefabs.count, sizeof(uint32_t));
    if (!instance->prefab_origins ||
        !world_init(&instance->ecs, memory, &definition->catalog, specs) ||
        !ARRAY_PUSH(memory, instance->origins, (Origin){0}) ||
        !ARRAY_PUSH(memory, instance->origins, (Origin){.blueprint = definition->scene}) ||
        !instance_record_spawn(instance, RESOURCE_SLOT, (SpawnRecord){ORIGIN_SCENE, 1}) ||
        !create_named_slots(instance)) {
        instance_free(instance);
        return NULL;
    }
    instance->ecs.store.identify = identify;
    instance->ecs.store.namer = instance;
    instance->ecs.clock.rate = definition->settings.rate;
    return instance;
}

static void free_names(const Origin *origin)
{
    mem_free((char *)origin->name);
    mem_free((char *)origin->prefab);
}

void instance_free(Instance *instance)
{
    if (!instance) {
        return;
    }
    for (uint32_t i = 0; i < instance->origins.count; i++) {
        if (instance->origins.items[i].owns_names) {
            free_names(&instance->origins.items[i]);
        }
    }
    world_free(&instance->ecs);
    mem_free(instance->origins.items);
    mem_free(instance->prefab_origins);
    mem_free(instance->spawn_records);
    mem_free(instance->named_slots);
    idmap_free(&instance->orphans);
    idmap_free(&instance->child_index);
    mem_free(instance);
}

uint32_t instance_prefab_origin(Instance *instance, const Prefab *prefab)
{
    if (instance->prefab_origins[prefab->index] == 0) {
        Origin origin = {
            .name = prefab->name, .prefab = prefab->name, .blueprint = prefab->blueprint};
        if (!ARRAY_PUSH(instance->memory, instance->origins, origin)) {
            return NOT_FOUND;
        }
        instance->prefab_origins[prefab->index] = instance->origins.count - 1;
    }
    return instance->prefab_origins[prefab->index];
}

uint32_t instance_member_origin(Instance *instance, uint32_t parent, const ChildInit *member)
{
    const Blueprint *blueprint = instance->origins.items[parent].blueprint;
    if (instance->origins.items[parent].first_child == 0) {
        if (!ARRAY_RESERVE(instance->memory, instance->origins,
                           (size_t)instance->origins.count + blueprint->member_count)) {
            return NOT_FOUND;
        }
        instance->origins.items[parent].first_child = instance->origins.count;
        for (uint32_t i = 0; i < blueprint->member_count; i++) {
            const ChildInit *each = &blueprint->members[i];
            instance->origins.items[instance->origins.count++] =
                (Origin){.name = each->name,
                         .prefab = each->blueprint->prefab,
                         .blueprint = each->blueprint,
                         .parent = parent,
                         .numbered = each->numbered};
        }
    }
    return instance->origins.items[parent].first_child + (uint32_t)(member - blueprint->members);
}

static uint32_t orphan_origin(Instance *instance, uint32_t parent, const Origin *traits)
{
    uint64_t key = hash_string(parent, traits->name) | 1;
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
                     .prefab = traits->prefab ? mem_string(instance->memory, traits->prefab) : NULL,
                     .parent = parent,
                     .numbered = traits->numbered,
                     .owns_names = true};
    if (!orphan.name || (traits->prefab && !orphan.prefab) ||
        !ARRAY_PUSH(instance->memory, instance->origins, orphan)) {
        free_names(&orphan);
        return NOT_FOUND;
    }
    uint32_t index = instance->origins.count - 1;
    return idmap_put(&instance->orphans, instance->memory, key, index) ? index : NOT_FOUND;
}

uint32_t instance_named_origin(Instance *instance, uint32_t parent, const Origin *traits)
{
    size_t length = strlen(traits->name);
    const Prefab *prefab = parent == ORIGIN_NONE
                               ? definition_find_prefab(instance->definition, traits->name, length)
                               : NULL;
    const ChildInit *member =
        blueprint_find_member(instance->origins.items[parent].blueprint, traits->name, length);
    return prefab   ? instance_prefab_origin(instance, prefab)
           : member ? instance_member_origin(instance, parent, member)
                    : orphan_origin(instance, parent, traits);
}

uint32_t instance_find_named(const Instance *instance, uint32_t origin, uint32_t copy)
{
    const uint32_t *entry = instance_named_slot(instance, origin, copy);
    uint32_t slot = entry ? *entry : 0;
    bool current = bitset_has(&instance->ecs.store.entities.alive, slot) &&
                   instance->spawn_records[slot].origin == origin &&
                   instance->spawn_records[slot].copy == copy;
    return current ? slot : 0;
}
