/* A definition applied to a world. It remembers where each entity came from, which is all that a
 * reload needs to find what an edit means for it. */
#ifndef INSTANCE_INSTANCE_H
#define INSTANCE_INSTANCE_H

#include "ecs/world.h"
#include "instance/derivation.h"
#include "instance/remembered.h"
#include "scene/definition.h"

enum {
    ORIGIN_NONE,  /* Of an entity spawned with no prefab, and the parent of each prefab's origin. */
    ORIGIN_SCENE, /* Of the resources, and the parent of each scene entity's origin. */
};

/* A place in the definition: a prefab, a scene entity, or a child of another origin. Blueprints are
 * shared between places and origins aren't. They are made when first needed. */
typedef struct Origin {
    const char *name;
    const char *prefab;         /* Or NULL. */
    const Blueprint *blueprint; /* NULL for an orphan, whose place is no longer in the files. */
    uint32_t parent;
    uint32_t first_child; /* The children's origins are consecutive. Zero: not made. */
    uint32_t named_count;
    uint32_t named_start; /* For a scene entity. */
    bool numbered;
    bool derives; /* Each of its entities has a derivation. */
    bool owns_names;
} Origin;

typedef struct SpawnRecord {
    uint32_t origin;
    uint32_t copy; /* From 1. */
} SpawnRecord;

typedef struct ChildIndex ChildIndex;
typedef struct Deriver Deriver;

typedef struct Instance {
    Memory *memory;
    const Definition *definition;
    World ecs;
    ARRAY(Origin) origins;
    uint32_t *prefab_origins; /* By prefab index. Zero: not made. */
    IdMap orphans;
    SpawnRecord *spawn_records; /* By slot. */
    uint32_t spawn_record_capacity;
    /* By slot, as far as its capacity. An empty slot keeps its last one until it is taken again. */
    ARRAY(Derivation *) derivations;
    Deriver *deriver;      /* NULL while there are none. */
    uint32_t *named_slots; /* Where each copy of each scene entity was last put. */
    IdMap extra_slots;     /* The same for copies past their count, as a switch may keep. */
    ChildIndex *child_index;
    Remembered *remembered; /* Or NULL. */
    Bitset created;         /* The roots of the trees that this version's load added. */
    const struct ModuleInstance *modules; /* Borrowed, for what they add to a save or a hash. */
    uint32_t module_count;
    uint64_t snapshot_number; /* By which its snapshots know it. Zero before the first. */
} Instance;

/* A world with no entities and no resources yet. It borrows the definition and the specs. */
Instance *instance_create(Memory *memory, const Definition *definition, const SpecList *specs);
void instance_free(Instance *instance);

static inline const Origin *instance_origin(const Instance *instance, uint32_t slot)
{
    ASSERT(slot < instance->spawn_record_capacity);
    return &instance->origins.items[instance->spawn_records[slot].origin];
}

/* Whether it was cloned from an entity with a name, which it doesn't have. */
static inline bool instance_is_clone(const Instance *instance, uint32_t slot)
{
    return bitset_has(&instance->ecs.store.entities.clones, slot);
}

/* Or NULL. */
static inline Derivation *instance_derivation(const Instance *instance, uint32_t slot)
{
    return slot < instance->derivations.capacity ? instance->derivations.items[slot] : NULL;
}

/* NULL for a copy that `named_slots` has no place for. */
static inline uint32_t *instance_named_slot(const Instance *instance, uint32_t origin,
                                            uint32_t copy)
{
    const Origin *place = &instance->origins.items[origin];
    return copy - 1 < place->named_count ? &instance->named_slots[place->named_start + copy - 1]
                                         : NULL;
}

static inline bool instance_reserve_spawn_records(Instance *instance, uint32_t count)
{
    if (count <= instance->spawn_record_capacity) {
        return true;
    }
    return mem_grow(instance->memory, &instance->spawn_records, &instance->spawn_record_capacity,
                    count, sizeof(SpawnRecord));
}

static inline uint64_t instance_extra_key(uint32_t origin, uint32_t copy)
{
    return (uint64_t)origin << 32 | copy;
}

static inline bool instance_record_spawn(Instance *instance, uint32_t slot, SpawnRecord spawned)
{
    if (!instance_reserve_spawn_records(instance, slot + 1)) {
        return false;
    }
    ASSERT(spawned.origin < instance->origins.count);
    const Origin *place = &instance->origins.items[spawned.origin];
    instance->spawn_records[slot] = spawned;
    if (slot < instance->derivations.capacity) {
        derivation_release(instance->derivations.items[slot]);
        instance->derivations.items[slot] = NULL;
    }
    if (place->parent != ORIGIN_SCENE || instance_is_clone(instance, slot)) {
        return true;
    }
    uint32_t *entry = instance_named_slot(instance, spawned.origin, spawned.copy);
    if (entry) {
        *entry = slot;
        return true;
    }
    return idmap_put(&instance->extra_slots, instance->memory,
                     instance_extra_key(spawned.origin, spawned.copy), slot);
}

/* The slot of that copy of a scene entity while it lives, or zero. */
uint32_t instance_find_named(const Instance *instance, uint32_t origin, uint32_t copy);

#endif
