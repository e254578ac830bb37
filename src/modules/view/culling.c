/* Moves entities between waking and resting. */
#include "modules/view/culling.h"

#include <string.h>

static bool reserve(Culling *culling, Memory *memory, uint32_t slots)
{
    return bitset_reserve(&culling->recent, memory, slots) &&
           bitset_reserve(&culling->awake, memory, slots) &&
           bitset_reserve(&culling->candidates, memory, slots) &&
           loose_grid_reserve(&culling->resting, memory, slots);
}

/* Neighbouring rows mostly have slots in one word, which is then stored once. */
static void add_slots(Bitset *set, const uint32_t *slots, uint32_t count)
{
    for (uint32_t i = 0; i < count;) {
        uint32_t word = slots[i] / 64;
        uint64_t bits = 0;
        for (; i < count && slots[i] / 64 == word; i++) {
            bits |= (uint64_t)1 << (slots[i] % 64);
        }
        ASSERT(word < set->word_count);
        set->words[word] |= bits;
    }
}

static bool note_writes(Culling *culling, Memory *memory)
{
    for (WrittenRows *written = culling->written; written < culling->written + CULLING_POOLS;
         written++) {
        if (!written_rows_look(written, memory)) {
            return false;
        }
        BITSET_EACH (chunk, &written->chunks) {
            uint32_t first = written_rows_first(chunk);
            add_slots(&culling->recent, written->pool->slots + first,
                      written_rows_end(written, chunk) - first);
        }
    }
    return true;
}

static void wake_the_written(Culling *culling, uint32_t word_count)
{
    for (uint32_t i = 0; i < word_count; i++) {
        uint64_t recent = culling->recent.words[i];
        for (uint64_t bits = recent & culling->resting.members.words[i]; bits != 0;
             bits &= bits - 1) {
            loose_grid_remove(&culling->resting, i * 64 + ctz64(bits));
        }
        culling->awake.words[i] |= recent;
    }
}

static void end_period(Culling *culling, uint32_t word_count, const CullingQuery *query)
{
    for (uint32_t i = 0; i < word_count; i++) {
        /* To the first frame all looks written, and most of it will never be again. */
        uint64_t recent = culling->frames == 0 ? 0 : culling->recent.words[i];
        for (uint64_t bits = culling->awake.words[i] & ~recent; bits != 0; bits &= bits - 1) {
            uint32_t slot = i * 64 + ctz64(bits);
            DrawBounds bounds = query->bounds_of(query->context, slot);
            if (bounds.reach == 0 ||
                loose_grid_add(&culling->resting, slot, bounds.centre, bounds.reach)) {
                bitset_remove(&culling->awake, slot);
            }
        }
        culling->recent.words[i] = 0;
    }
}

const Bitset *culling_find(Culling *culling, Memory *memory, const CullingQuery *query)
{
    if (!reserve(culling, memory, query->slot_count) || !note_writes(culling, memory)) {
        return NULL;
    }
    uint32_t word_count = query->slot_count / 64 + 1;
    wake_the_written(culling, word_count);
    if (culling->frames % CULLING_PERIOD == 0) {
        end_period(culling, word_count, query);
    }
    culling->frames++;
    memcpy(culling->candidates.words, culling->awake.words, word_count * sizeof(uint64_t));
    loose_grid_search(&culling->resting, query->least, query->most, &culling->candidates);
    return &culling->candidates;
}

void culling_free(Culling *culling)
{
    for (size_t i = 0; i < CULLING_POOLS; i++) {
        written_rows_free(&culling->written[i]);
    }
    bitset_free(&culling->recent);
    bitset_free(&culling->awake);
    bitset_free(&culling->candidates);
    loose_grid_free(&culling->resting);
}
