/* Hands out entities. A spawn takes the lowest free slot. A destroyed entity's slot is held back
 * until the tick ends, so within a tick a slot names one entity only. Slot 0 is never an entity's:
 * resources are stored under it. */
#ifndef ECS_ENTITIES_H
#define ECS_ENTITIES_H

#include "base/bitset.h"
#include "types/value.h"

enum {
    SLOT_BITS = 24,
    GENERATION_BITS = 28,
    SLOT_MASK = (1 << SLOT_BITS) - 1,
    GENERATION_MAX = (1 << GENERATION_BITS) - 1,
    MAX_ENTITIES = 16000000,
    RESOURCE_SLOT = 0,
    POOL_HINT_BITS = 32,
};

/* Set in the generation of a slot that holds no entity. The rest is then its last generation. */
#define GENERATION_VACANT 0x80000000U

typedef ARRAY(Entity) EntityList;

typedef struct Slot {
    uint32_t generation;
    uint32_t pool_hints; /* Bit `index % POOL_HINT_BITS` for each component that it has had. */
} Slot;

typedef struct Entities {
    ARRAY(Slot) slots;
    Bitset alive;
    Bitset free;
    Bitset pending_free;
    Bitset away; /* Vacant, and held for an entity of a remembered scene. Often it has no words. */
    /* These four hold only living slots, and have no words until they are first needed. */
    Bitset disabled;     /* See ecs/enabled.h. */
    Bitset hidden;       /* Disabled, or within one that is. */
    Bitset owns_enabled; /* A reload found `enabled` changed at run time. */
    Bitset clones;       /* Those that share an origin with a named entity, and not its name. */
    uint32_t count;
    uint32_t free_count;
    uint32_t pending_free_count;
    uint32_t no_free_below;
} Entities;

static inline uint32_t entity_slot(Entity entity)
{
    return (uint32_t)(entity & SLOT_MASK);
}

static inline Entity entities_at(const Entities *entities, uint32_t slot)
{
    return (Entity)(entities->slots.items[slot].generation & ~GENERATION_VACANT) << SLOT_BITS |
           slot;
}

static inline bool entities_alive(const Entities *entities, Entity entity)
{
    uint32_t slot = entity_slot(entity);
    return slot < entities->slots.count &&
           !(entities->slots.items[slot].generation & GENERATION_VACANT) &&
           entities->slots.items[slot].generation == entity >> SLOT_BITS;
}

static inline bool entities_is_away(const Entities *entities, Entity entity)
{
    return bitset_has(&entities->away, entity_slot(entity)) &&
           entities_at(entities, entity_slot(entity)) == entity;
}

static inline bool entities_full(const Entities *entities)
{
    return entities->count >= MAX_ENTITIES ||
           (entities->free_count == 0 && entities->slots.count > SLOT_MASK);
}

bool entities_init(Entities *entities, Memory *memory);
bool entities_copy(Entities *copy, Memory *memory, const Entities *entities);
void entities_free(Entities *entities);

/* Zero when full or out of memory. */
Entity entities_create(Entities *entities, Memory *memory);
void entities_destroy(Entities *entities, uint32_t slot);

/* Lets the slots in `pending_free` be taken again. */
void entities_recycle(Entities *entities);

/* Appends the slot that a save describes: one that holds, or last held, that generation. */
bool entities_append(Entities *entities, Memory *memory, uint32_t generation, bool alive);

typedef enum SlotState {
    SLOT_FREE,
    SLOT_AWAY,
    SLOT_ALIVE,
} SlotState;

/* Makes a slot that holds no entity stand for that id, adding slots up to it if need be. */
bool entities_assign(Entities *entities, Memory *memory, Entity id, SlotState state);

#endif
