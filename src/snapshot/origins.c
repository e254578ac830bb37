/* Where each entity came from, both ways. */
#include "snapshot/sections.h"

/* The scene's entities have the first of the origins after the scene's own. */
static size_t count_named_slots(const Instance *instance)
{
    const Blueprint *scene = instance->definition->scene;
    if (scene->child_count == 0) {
        return 0;
    }
    const Origin *origins = instance->origins.items;
    const Origin *last = &origins[origins[ORIGIN_SCENE].first_child + scene->child_count - 1];
    return (size_t)last->named_start + last->named_count;
}

/* Those that instance_create makes follow from the definition, but for their `first_child`. */
static uint32_t count_fixed_origins(const Instance *instance)
{
    return ORIGIN_SCENE + 1 + instance->definition->scene->child_count;
}

void pack_origins(Packer *packer, const Instance *instance)
{
    pack_count(packer, instance->origins.count);
    uint32_t fixed = count_fixed_origins(instance);
    for (uint32_t i = 0; i < fixed; i++) {
        pack_count(packer, instance->origins.items[i].first_child);
    }
    for (uint32_t i = fixed; i < instance->origins.count; i++) {
        const Origin *origin = &instance->origins.items[i];
        PACK(packer, *origin);
        if (origin->owns_names) {
            pack_name(packer, origin->name);
            pack_name(packer, origin->prefab);
        }
    }
    pack_end_part(packer);
    parts_put(&packer->writer, instance->prefab_origins,
              instance->definition->prefabs.count * sizeof(uint32_t));
    pack_idmap(packer, &instance->orphans);
    pack_idmap(packer, &instance->extra_slots);
    uint32_t slots = instance->ecs.store.entities.slots.count;
    uint32_t records = instance->spawn_record_capacity;
    records = slots < records ? slots : records;
    pack_count(packer, records);
    pack_end_part(packer);
    parts_put_whole(&packer->writer, instance->spawn_records, records * sizeof(SpawnRecord));
    parts_put_whole(&packer->writer, instance->named_slots,
                    count_named_slots(instance) * sizeof(uint32_t));
}

static void unpack_origin(Unpacker *unpacker, Instance *instance)
{
    Origin *origin = &instance->origins.items[instance->origins.count++];
    UNPACK(unpacker, *origin);
    if (origin->owns_names) {
        origin->name = origin->prefab = NULL;
        origin->name = unpack_name(unpacker);
        origin->prefab = unpack_name(unpacker);
    }
}

void unpack_origins(Unpacker *unpacker, Instance *instance)
{
    ASSERT(instance->origins.count == count_fixed_origins(instance));
    uint32_t count = unpack_count(unpacker);
    unpack_require(unpacker, ARRAY_RESERVE(instance->memory, instance->origins, count));
    for (uint32_t i = 0; i < instance->origins.count; i++) {
        instance->origins.items[i].first_child = unpack_count(unpacker);
    }
    while (instance->origins.count < count) {
        unpack_origin(unpacker, instance);
    }
    parts_get(&unpacker->reader, instance->prefab_origins,
              instance->definition->prefabs.count * sizeof(uint32_t));
    unpack_idmap(unpacker, &instance->orphans);
    unpack_idmap(unpacker, &instance->extra_slots);
    uint32_t records = unpack_count(unpacker);
    unpack_require(unpacker, instance_reserve_spawn_records(
                                 instance, instance->ecs.store.entities.slots.count));
    parts_get(&unpacker->reader, instance->spawn_records, records * sizeof(SpawnRecord));
    parts_get(&unpacker->reader, instance->named_slots,
              count_named_slots(instance) * sizeof(uint32_t));
}
