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
    uint32_t roster_count;
    uint32_t roster_start; /* For a scene entity. */
    bool numbered;
    bool owns_names;
    bool has_strays; /* Copies numbered past its count, as a switch may keep. The roster lacks them.
                      */
} Origin;

typedef struct Birth {
    uint32_t origin;
    uint32_t copy; /* From 1. */
} Birth;

typedef struct Live {
    Memory *memory;
    const Definition *definition;
    World world;
    ARRAY(Origin) origins;
    uint32_t *prefab_origins; /* By prefab index. Zero: not made. */
    IdMap orphans;
    Birth *births; /* By slot. */
    uint32_t birth_capacity;
    uint32_t
        *roster; /* The slot of each copy of each scene entity, if it is still that entity's. */
    IdMap child_index; /* For parents of many children, only while links are being bound. */
    const struct ModuleInstance *modules; /* Borrowed, for what they add to a save or a hash. */
    uint32_t module_count;
} Live;

/* A world with no entities and no resources yet. It borrows the definition and the specs. */
Live *live_create(Memory *memory, const Definition *definition, const SpecList *specs);
void live_free(Live *live);

static inline const Origin *live_origin(const Live *live, uint32_t slot)
{
    return &live->origins.items[live->births[slot].origin];
}

/* NULL for an origin that is no member of a blueprint: a prefab's, or an orphan. */
static inline const Member *live_member_of(const Live *live, uint32_t origin)
{
    const Origin *place = &live->origins.items[origin];
    const Origin *parent = &live->origins.items[place->parent];
    return place->blueprint && parent->blueprint
               ? &parent->blueprint->members[origin - parent->first_child]
               : NULL;
}

/* These return NOT_FOUND when memory ran out. */
uint32_t live_prefab_origin(Live *live, const Prefab *prefab);
uint32_t live_member_origin(Live *live, uint32_t parent, const Member *member);

/* The origin of that name within `parent`: an orphan, with the given traits, if there is no such
 * place in the definition. */
uint32_t live_named_origin(Live *live, uint32_t parent, const Origin *traits);

/* NULL for a copy that the roster has no place for. */
static inline uint32_t *live_roster_entry(const Live *live, uint32_t origin, uint32_t copy)
{
    const Origin *place = &live->origins.items[origin];
    return copy - 1 < place->roster_count ? &live->roster[place->roster_start + copy - 1] : NULL;
}

static inline bool live_reserve_births(Live *live, uint32_t count)
{
    return count <= live->birth_capacity ||
           mem_grow(live->memory, &live->births, &live->birth_capacity, count, sizeof(Birth));
}

static inline bool live_record_birth(Live *live, uint32_t slot, Birth birth)
{
    if (!live_reserve_births(live, slot + 1)) {
        return false;
    }
    Origin *place = &live->origins.items[birth.origin];
    uint32_t *entry = live_roster_entry(live, birth.origin, birth.copy);
    live->births[slot] = birth;
    if (entry) {
        *entry = slot;
    } else if (place->parent == ORIGIN_SCENE) {
        place->has_strays = true;
    }
    return true;
}

/* Appends "Ship/turret" for an origin in a prefab, and "/ship/turret" for one in the scene. */
void live_write_origin(const Live *live, uint32_t origin, Buffer *out);

/* NULL for an entity that a script spawned itself. A numbered one's copy is in its birth. */
const char *live_name(const Live *live, uint32_t slot);

bool live_is_named(const Live *live, uint32_t slot, PathStep step);

/* Appends the name with its number, if it has a name. */
void live_write_name(const Live *live, uint32_t slot, Buffer *out);

/* Appends the names from its topmost named ancestor down, as in ship#2/turret. */
void live_write_path(const Live *live, uint32_t slot, Buffer *out);

/* For messages: its path, or else its prefab and id. */
void live_describe(const Live *live, Entity entity, Buffer *out);

/* These return a slot, or zero. */
uint32_t live_find(const Live *live, const char *path);
uint32_t live_find_child(const Live *live, uint32_t parent, const char *path);
uint32_t live_find_in_roster(const Live *live, uint32_t origin, uint32_t copy);

/* Binds links as the entity in `slot` sees them. RESOURCE_SLOT sees only the scene. */
typedef struct LinkScope {
    Binder binder;
    const Live *live;
    uint32_t slot;
    IdMap *index;
} LinkScope;

const Binder *link_scope_init(LinkScope *scope, const Live *live, uint32_t slot);

/* As link_scope_init, for binding many links in a row. End the run with live_end_binding. */
const Binder *link_scope_init_indexed(LinkScope *scope, Live *live, uint32_t slot);
void live_end_binding(Live *live);

#endif
