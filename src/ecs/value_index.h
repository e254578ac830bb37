/* Finds the entities whose field holds a value, at the cost of the answer.
 *
 * A field's value has keys: one if it is a scalar, and else one for each scalar in it, or for each
 * link if it holds entities. The index remembers the keys that it last saw in each slot, and a
 * bucket of entities for each key. Writes cost it nothing: a refresh compares the rows that
 * ecs/changes.h shows with what it remembers. */
#ifndef ECS_VALUE_INDEX_H
#define ECS_VALUE_INDEX_H

#include "base/idmap.h"
#include "ecs/entities.h"
#include "ecs/pool.h"

typedef struct Bucket Bucket;
typedef ARRAY(uint64_t) ValueKeys;

/* To start, zero it and set the first three. */
typedef struct ValueIndex {
    const Entities *entities;
    Pool *pool;
    uint32_t field;
    uint32_t compactions;
    uint64_t seen;
    Bitset indexed;
    Bitset surviving;      /* Of those. The store removes each slot whose entity it destroys. */
    ValueKeys scalar_keys; /* By slot. */
    ARRAY(ValueKeys) container_keys; /* By slot. */
    ARRAY(Bucket) buckets;
    IdMap positions;        /* From a key to its bucket's position plus one. */
    uint32_t zero_position; /* The same for the key zero, which an IdMap can't hold. */
    ValueKeys keys_now;     /* Scratch. */
    EntityList merged;      /* Scratch. */
} ValueIndex;

/* Different texts may have one key. A destroyed entity has that of none. */
uint64_t value_index_key(const Entities *entities, const Type *scalar, Value value);

/* Catches up with the writes so far. False when memory ran out. */
bool value_index_refresh(ValueIndex *index, Memory *memory);

/* The entities that had the key at the last refresh, in slot order, each as often as it had it.
 * `out` borrows them until the next call. False when memory ran out. */
bool value_index_find(ValueIndex *index, Memory *memory, uint64_t key, EntityList *out);

/* Frees all that it holds. The next refresh would build it again. */
void value_index_clear(ValueIndex *index);

#endif
