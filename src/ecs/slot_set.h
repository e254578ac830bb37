/* A set of slots that is walked and emptied often. It knows the span of words that it has used, so
 * a few neighbours cost the same in a world of any size. Empty when zeroed. */
#ifndef ECS_SLOT_SET_H
#define ECS_SLOT_SET_H

#include "base/bitset.h"

#include <string.h>

typedef struct SlotSet {
    Bitset bits;
    uint32_t first_word;
    uint32_t end_word;
    uint32_t count;
} SlotSet;

static inline bool slot_set_has(const SlotSet *set, uint32_t slot)
{
    return bitset_has(&set->bits, slot);
}

/* False when memory ran out. */
static inline bool slot_set_add(SlotSet *set, Memory *memory, uint32_t slot)
{
    if (slot_set_has(set, slot)) {
        return true;
    }
    if (!bitset_reserve(&set->bits, memory, slot)) {
        return false;
    }
    uint32_t word = slot / 64;
    if (set->count == 0 || word < set->first_word) {
        set->first_word = word;
    }
    if (set->count == 0 || word >= set->end_word) {
        set->end_word = word + 1;
    }
    bitset_add(&set->bits, slot);
    set->count++;
    return true;
}

static inline void slot_set_remove(SlotSet *set, uint32_t slot)
{
    set->count -= slot_set_has(set, slot);
    bitset_remove(&set->bits, slot);
}

/* The least member that is at least `from`, or BITSET_END. */
static inline uint32_t slot_set_next(const SlotSet *set, uint32_t from)
{
    const Bitset used = {set->bits.words, set->end_word};
    return bitset_next(&used, from > set->first_word * 64 ? from : set->first_word * 64);
}

#define SLOT_SET_EACH(slot, set)                                                                   \
    for (uint32_t slot = slot_set_next((set), 0); (slot) != BITSET_END;                            \
         (slot) = slot_set_next((set), (slot) + 1))

static inline void slot_set_clear(SlotSet *set)
{
    if (set->count > 0) {
        memset(set->bits.words + set->first_word, 0,
               (set->end_word - set->first_word) * sizeof(uint64_t));
    }
    *set = (SlotSet){.bits = set->bits};
}

static inline void slot_set_free(SlotSet *set)
{
    bitset_free(&set->bits);
    *set = (SlotSet){0};
}

#endif
