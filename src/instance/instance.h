/* A definition applied to a world. It remembers where each entity came from, which is all that a
 * reload needs to find what an edit means for it. */
#ifndef INSTANCE_INSTANCE_H
#define INSTANCE_INSTANCE_H

#include "ecs/world.h"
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
    uint32_t
        first_child; /* The origins of the blueprint's members are consecutive. Zero: not made. */
    uint32_t named_count;
    uint32_t named_start; /* For a scene entity. */
    bool numbered;
    bool owns_names;
    bool has_extra_copies; /* Copies numbered past its count, as a switch may keep. The roster lacks
                            * them.
                            */
} Origin;

typedef struct SpawnRecord {
    uint32_t origin;
    uint32_t copy; /* From 1. */
} SpawnRecord;

typedef struct Instance {
    Memory *memory;
    const Definition *definition;
    World ecs;
    ARRAY(Origin) origins;
    uint32_t *prefab_origins; /* By prefab index. Zero: not made. */
    IdMap orphans;
    SpawnRecord *spawn_records; /* By slot. */
    uint32_t spawn_record_capacity;
    uint32_t *
        named_slots; /* The slot of each copy of each scene entity, if it is still that entity's. */
    IdMap child_index; /* For parents of many children, only while links are being bound. */
    const struct ModuleInstance *modules; /* Borrowed, for what they add to a save or a hash. */
    uint32_t module_count;
} Instance;

/* A world with no entities and no resources yet. It borrows the definition and the specs. */
Instance *instance_create(Memory *memory, const Definition *definition, const SpecList *specs);
void instance_free(Instance *instance);

static inline const Origin *instance_origin(const Instance *instance, uint32_t slot)
{
    return &instance->origins.items[instance->spawn_records[slot].origin];
}

/* NULL for an origin that is no member of a blueprint: a prefab's, or an orphan. */
static inline const ChildInit *instance_member_of(const Instance *instance, uint32_t origin)
{
    const Origin *place = &instance->origins.items[origin];
    const Origin *parent = &instance->origins.items[place->parent];
    return place->blueprint && parent->blueprint
               ? &parent->blueprint->members[origin - parent->first_child]
               : NULL;
}

/* These return NOT_FOUND when memory ran out. */
uint32_t instance_prefab_origin(Instance *instance, const Prefab *prefab);
uint32_t instance_member_origin(Instance *instance, uint32_t parent, const ChildInit *member);

/* The origin of that name within `parent`: an orphan, with the given traits, if there is no such
 * place in the definition. */
uint32_t instance_named_origin(Instance *instance, uint32_t parent, const Origin *traits);

/* NULL for a copy that the roster has no place for. */
static inline uint32_t *instance_named_slot(const Instance *instance, uint32_t origin,
                                            uint32_t copy)
{
    const Origin *place = &instance->origins.items[origin];
    return copy - 1 < place->named_count ? &instance->named_slots[place->named_start + copy - 1]
                                         : NULL;
}

static inline bool instance_reserve_spawn_records(Instance *instance, uint32_t count)
{
    return count <= instance->spawn_record_capacity ||
           mem_grow(instance->memory, &instance->spawn_records, &instance->spawn_record_capacity,
                    count, sizeof(SpawnRecord));
}

static inline bool instance_record_spawn(Instance *instance, uint32_t slot, SpawnRecord spawned)
{
    if (!instance_reserve_spawn_records(instance, slot + 1)) {
        return false;
    }
    Origin *place = &instance->origins.items[spawned.origin];
    uint32_t *entry = instance_named_slot(instance, spawned.origin, spawned.copy);
    instance->spawn_records[slot] = spawned;
    if (entry) {
        *entry = slot;
    } else if (place->parent == ORIGIN_SCENE) {
        place->has_extra_copies = true;
    }
    return true;
}

/* Appends "Ship/turret" for an origin in a prefab, and "/ship/turret" for one in the scene. */
void instance_write_origin(const Instance *instance, uint32_t origin, Buffer *out);

/* NULL for an entity that a script spawned itself. A numbered one's copy is in its birth. */
const char *instance_name(const Instance *instance, uint32_t slot);

bool instance_is_named(const Instance *instance, uint32_t slot, PathStep step);

/* Appends the name with its number, if it has a name. */
void instance_write_name(const Instance *instance, uint32_t slot, Buffer *out);

/* Appends the names from its topmost named ancestor down, as in ship#2/turret. */
void instance_write_path(const Instance *instance, uint32_t slot, Buffer *out);

/* For messages: its path, or else its prefab and id. */
void instance_describe(const Instance *instance, Entity entity, Buffer *out);

/* These return a slot, or zero. */
uint32_t instance_find(const Instance *instance, const char *path);
uint32_t instance_find_child(const Instance *instance, uint32_t parent, const char *path);
uint32_t instance_find_named(const Instance *instance, uint32_t origin, uint32_t copy);

/* Binds links as the entity in `slot` sees them. RESOURCE_SLOT sees only the scene. */
typedef struct LinkScope {
    LinkResolver resolver;
    const Instance *instance;
    uint32_t slot;
    IdMap *index;
} LinkScope;

const LinkResolver *link_scope_init(LinkScope *scope, const Instance *instance, uint32_t slot);

/* As link_scope_init, for binding many links in a row. End the run with instance_end_linking. */
const LinkResolver *link_scope_init_indexed(LinkScope *scope, Instance *instance, uint32_t slot);
void instance_end_linking(Instance *instance);

#endif
