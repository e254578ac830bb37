#include "instance/instance.h"

#include "instance/child_index.h"
#include "instance/derive.h"
#include "instance/entity_paths.h"
#include "instance/origins.h"

static bool create_named_slots(Instance *instance)
{
    const Blueprint *scene = instance->definition->scene;
    uint32_t total = 0;
    for (uint32_t i = 0; i < scene->child_count; i++) {
        uint32_t origin = origin_for_child(instance, ORIGIN_SCENE, &scene->children[i]);
        if (origin == NOT_FOUND) {
            return false;
        }
        instance->origins.items[origin].named_start = total;
        instance->origins.items[origin].named_count = scene->children[i].count;
        total += scene->children[i].count;
    }
    instance->named_slots = mem_zeroed(instance->memory, total, sizeof(uint32_t));
    return instance->named_slots != NULL;
}

static bool identify(const void *namer, uint32_t slot, Identity *out)
{
    const Instance *instance = namer;
    const char *prefab = instance_origin(instance, slot)->prefab;
    Buffer name = {.memory = instance->memory};
    entity_path_write_name(instance, slot, &name);
    bool made = false;
    if (!name.failed && string_create(instance->memory, name.bytes, name.length, &out->name)) {
        made = string_create(instance->memory, prefab, prefab ? strlen(prefab) : 0, &out->prefab);
    }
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
        !ARRAY_PUSH(
            memory, instance->origins,
            (Origin){.blueprint = definition->scene,
                     .derives = definition->scene->varies || definition->scene->size_varies}) ||
        !instance_record_spawn(instance, RESOURCE_SLOT, (SpawnRecord){ORIGIN_SCENE, 1}) ||
        !create_named_slots(instance)) {
        instance_free(instance);
        return NULL;
    }
    instance->child_index = child_index_create(instance);
    if (!instance->child_index) {
        instance_free(instance);
        return NULL;
    }
    instance->ecs.store.identify = identify;
    instance->ecs.store.namer = instance;
    instance->ecs.clock.rate = definition->settings.rate;
    return instance;
}

void instance_free(Instance *instance)
{
    if (!instance) {
        return;
    }
    for (uint32_t i = 0; i < instance->origins.count; i++) {
        if (instance->origins.items[i].owns_names) {
            origin_free_names(&instance->origins.items[i]);
        }
    }
    for (uint32_t i = 0; i < instance->derivations.capacity; i++) {
        derivation_release(instance->derivations.items[i]);
    }
    mem_free(instance->derivations.items);
    deriver_free(instance->deriver);
    world_free(&instance->ecs);
    mem_free(instance->origins.items);
    mem_free(instance->prefab_origins);
    mem_free(instance->spawn_records);
    mem_free(instance->named_slots);
    bitset_free(&instance->created);
    idmap_free(&instance->orphans);
    idmap_free(&instance->extra_slots);
    child_index_free(instance->child_index);
    remembered_release(instance->remembered);
    mem_free(instance);
}

uint32_t instance_find_named(const Instance *instance, uint32_t origin, uint32_t copy)
{
    const uint32_t *entry = instance_named_slot(instance, origin, copy);
    uint32_t slot =
        entry ? *entry : idmap_get(&instance->extra_slots, instance_extra_key(origin, copy));
    bool current = bitset_has(&instance->ecs.store.entities.alive, slot) &&
                   instance->spawn_records[slot].origin == origin &&
                   instance->spawn_records[slot].copy == copy && !instance_is_clone(instance, slot);
    return current ? slot : 0;
}
