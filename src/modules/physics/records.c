/* Adds and removes records. */
#include "modules/physics/records.h"

#include "ecs/entities.h"

void *records_add(Records *records, Memory *memory, Entity entity, size_t size)
{
    uint32_t slot = entity_slot(entity);
    ASSERT(size >= sizeof entity && !records_find(records, slot));
    if (!ARRAY_RESERVE(memory, records->by_slot, (size_t)slot + 1) ||
        !bitset_reserve(&records->slots, memory, slot)) {
        return NULL;
    }
    Entity *record = mem_zeroed(memory, 1, size);
    if (!record) {
        return NULL;
    }
    *record = entity;
    records->by_slot.items[slot] = record;
    bitset_add(&records->slots, slot);
    return record;
}

void records_remove(Records *records, uint32_t slot)
{
    ASSERT(records_find(records, slot));
    mem_free(records->by_slot.items[slot]);
    records->by_slot.items[slot] = NULL;
    bitset_remove(&records->slots, slot);
}

void records_free(Records *records)
{
    BITSET_EACH (slot, &records->slots) {
        records_remove(records, slot);
    }
    mem_free(records->by_slot.items);
    bitset_free(&records->slots);
}
