/* A set of small numbers. Bits past its end read as clear. Empty when zeroed. */
#ifndef BASE_BITSET_H
#define BASE_BITSET_H

#include "base/memory.h"

typedef struct Bitset {
    uint64_t *words;
    uint32_t word_count;
} Bitset;

#define BITSET_END UINT32_MAX

static inline uint64_t bitset_word(const Bitset *set, uint32_t index)
{
    return index < set->word_count ? set->words[index] : 0;
}

static inline bool bitset_has(const Bitset *set, uint32_t bit)
{
    return bitset_word(set, bit / 64) >> (bit % 64) & 1;
}

static inline bool bitset_reserve(Bitset *set, Memory *memory, uint32_t bit)
{
    if (bit / 64 < set->word_count) {
        return true;
    }
    return mem_grow(memory, &set->words, &set->word_count, bit / 64 + 1, sizeof(uint64_t));
}

/* The bit must be reserved. */
static inline void bitset_add(Bitset *set, uint32_t bit)
{
    ASSERT(bit / 64 < set->word_count);
    set->words[bit / 64] |= (uint64_t)1 << (bit % 64);
}

static inline void bitset_remove(Bitset *set, uint32_t bit)
{
    if (bit / 64 < set->word_count) {
        set->words[bit / 64] &= ~((uint64_t)1 << (bit % 64));
    }
}

/* The least member that is at least `from`, or BITSET_END. */
static inline uint32_t bitset_next(const Bitset *set, uint32_t from)
{
    uint64_t mask = ~(uint64_t)0 << (from % 64);
    for (uint32_t i = from / 64; i < set->word_count; i++, mask = ~(uint64_t)0) {
        if (set->words[i] & mask) {
            return i * 64 + ctz64(set->words[i] & mask);
        }
    }
    return BITSET_END;
}

#define BITSET_EACH(bit, set)                                                                      \
    for (uint32_t bit = bitset_next((set), 0); (bit) != BITSET_END;                                \
         (bit) = bitset_next((set), (bit) + 1))

/* `copy` must be empty. */
static inline bool bitset_copy(Bitset *copy, Memory *memory, const Bitset *set)
{
    ASSERT(!copy->words);
    copy->words = mem_duplicate(memory, set->words, set->word_count * sizeof(uint64_t));
    copy->word_count = copy->words ? set->word_count : 0;
    return copy->words != NULL;
}

static inline void bitset_free(Bitset *set)
{
    mem_free(set->words);
    *set = (Bitset){0};
}

#endif
