/* The table of slots and their generations. */
#include "ecs/entities.h"

bool entities_init(Entities *entities, Memory *memory)
{
    *entities = (Entities){0};
    return entities_append(entities, memory, GENERATION_MAX, false);
}

static bool copy_if_used(Bitset *copy, Memory *memory, const Bitset *set)
{
    return set->word_count == 0 || bitset_copy(copy, memory, set);
}

bool entities_copy(Entities *copy, Memory *memory, const Entities *entities)
{
    entities_free(copy);
    *copy = *entities;
    copy->alive = copy->free = copy->pending_free = copy->away = (Bitset){0};
    copy->disabled = copy->hidden = copy->owns_enabled = copy->clones = (Bitset){0};
    copy->slots.capacity = copy->slots.count;
    copy->slots.items =
        mem_duplicate(memory, entities->slots.items, entities->slots.count * sizeof(Slot));
    if (!copy->slots.items || !bitset_copy(&copy->alive, memory, &entities->alive) ||
        !bitset_copy(&copy->free, memory, &entities->free) ||
        !bitset_copy(&copy->pending_free, memory, &entities->pending_free)) {
        return false;
    }
    if (!copy_if_used(&copy->away, memory, &entities->away) ||
        !copy_if_used(&copy->disabled, memory, &entities->disabled) ||
        !copy_if_used(&copy->hidden, memory, &entities->hidden) ||
        !copy_if_used(&copy->clones, memory, &entities->clones)) {
        return false;
    }
    return copy_if_used(&copy->owns_enabled, memory, &entities->owns_enabled);
}

void entities_free(Entities *entities)
{
    mem_free(entities->slots.items);
    bitset_free(&entities->alive);
    bitset_free(&entities->free);
    bitset_free(&entities->pending_free);
    bitset_free(&entities->away);
    bitset_free(&entities->disabled);
    bitset_free(&entities->hidden);
    bitset_free(&entities->owns_enabled);
    bitset_free(&entities->clones);
    *entities = (Entities){0};
}

bool entities_append(Entities *entities, Memory *memory, uint32_t generation, bool alive)
{
    ASSERT(generation <= GENERATION_MAX);
    uint32_t slot = entities->slots.count;
    if (!bitset_reserve(&entities->alive, memory, slot) ||
        !bitset_reserve(&entities->free, memory, slot) ||
        !bitset_reserve(&entities->pending_free, memory, slot) ||
        !ARRAY_PUSH(memory, entities->slots, (Slot){.generation = generation})) {
        return false;
    }
    bitset_add(&entities->alive, slot);
    entities->count++;
    if (!alive) {
        entities_destroy(entities, slot);
    }
    return true;
}

Entity entities_create(Entities *entities, Memory *memory)
{
    if (entities_full(entities)) {
        return 0;
    }
    if (entities->free_count == 0) {
        if (!entities_append(entities, memory, 0, true)) {
            return 0;
        }
        return entities->slots.count - 1;
    }
    uint32_t slot = bitset_next(&entities->free, entities->no_free_below);
    entities->no_free_below = slot + 1;
    bitset_remove(&entities->free, slot);
    entities->free_count--;
    bitset_add(&entities->alive, slot);
    entities->count++;
    Slot *taken = &entities->slots.items[slot];
    *taken = (Slot){.generation = (taken->generation & ~GENERATION_VACANT) + 1};
    return entities_at(entities, slot);
}

void entities_destroy(Entities *entities, uint32_t slot)
{
    ASSERT(bitset_has(&entities->alive, slot));
    uint32_t generation = entities->slots.items[slot].generation;
    entities->slots.items[slot].generation |= GENERATION_VACANT;
    bitset_remove(&entities->alive, slot);
    if ((entities->hidden.word_count | entities->owns_enabled.word_count |
         entities->clones.word_count) != 0) {
        bitset_remove(&entities->disabled, slot);
        bitset_remove(&entities->hidden, slot);
        bitset_remove(&entities->owns_enabled, slot);
        bitset_remove(&entities->clones, slot);
    }
    entities->count--;
    /* A script may keep a handle for the whole run. If the generation wrapped, that handle would
     * come to name a stranger, so the slot is retired. */
    if (generation < GENERATION_MAX) {
        bitset_add(&entities->pending_free, slot);
        entities->pending_free_count++;
    }
}

void entities_recycle(Entities *entities)
{
    if (entities->pending_free_count == 0) {
        return;
    }
    for (uint32_t i = 0; i <= (entities->slots.count - 1) / 64; i++) {
        entities->free.words[i] |= entities->pending_free.words[i];
        entities->pending_free.words[i] = 0;
    }
    entities->free_count += entities->pending_free_count;
    entities->pending_free_count = 0;
    entities->no_free_below = 0;
}

bool entities_assign(Entities *entities, Memory *memory, Entity id, SlotState state)
{
    uint32_t slot = entity_slot(id);
    uint32_t generation = (uint32_t)(id >> SLOT_BITS);
    ASSERT(slot != RESOURCE_SLOT && !bitset_has(&entities->alive, slot));
    while (entities->slots.count <= slot) {
        if (!entities_append(entities, memory, 0, false)) {
            return false;
        }
    }
    if (state == SLOT_AWAY && !bitset_reserve(&entities->away, memory, slot)) {
        return false;
    }
    entities->free_count -= bitset_has(&entities->free, slot);
    entities->pending_free_count -= bitset_has(&entities->pending_free, slot);
    bitset_remove(&entities->free, slot);
    bitset_remove(&entities->pending_free, slot);
    bitset_remove(&entities->away, slot);
    entities->slots.items[slot] =
        (Slot){.generation = state == SLOT_ALIVE ? generation : generation | GENERATION_VACANT};
    if (state == SLOT_ALIVE) {
        bitset_add(&entities->alive, slot);
        entities->count++;
    } else if (state == SLOT_AWAY) {
        bitset_add(&entities->away, slot);
    } else if (generation < GENERATION_MAX) {
        bitset_add(&entities->free, slot);
        entities->free_count++;
        entities->no_free_below = slot < entities->no_free_below ? slot : entities->no_free_below;
    }
    return true;
}
