#include "kernel/fused/matches.h"

#ifdef __x86_64__
#include <immintrin.h>
#define WITH_AVX2 __attribute__((target("avx2,popcnt")))
#else
#define WITH_AVX2
#endif

enum {
    FEW_IN_A_WORD = 4
};

static inline uint64_t still_matching(const Cursor *cursor, uint32_t index, uint64_t bits)
{
    if (cursor->structure_version == cursor->store->structure_version) {
        return bits;
    }
    return bits & query_word(cursor->store, cursor->aspect, index);
}

static uint32_t trailing_ones(uint64_t bits)
{
    return bits == UINT64_MAX ? 64 : ctz64(~bits);
}

/* Counts up to `most` full words that follow on from that index, in fours. Indexes only rise, so
 * the last of each four speaks for the others. */
static uint32_t whole_words(const MatchWord *words, const MatchWord *end, uint32_t index,
                            uint32_t most)
{
    uint32_t count = 0;
    for (most = end - words < most ? (uint32_t)(end - words) : most; count + 4 <= most;
         count += 4) {
        const MatchWord *four = words + count;
        if ((four[0].bits & four[1].bits & four[2].bits & four[3].bits) != UINT64_MAX ||
            four[3].index != index + count + 3) {
            break;
        }
    }
    return count;
}

Batch matches_leading_range(const Cursor *cursor, uint32_t room)
{
    uint64_t bits = still_matching(cursor, cursor->base / 64, cursor->bits);
    if (bits == 0) {
        return (Batch){0};
    }
    uint32_t first = cursor->base + ctz64(bits);
    uint32_t end = first + trailing_ones(bits >> first % 64);
    const MatchWord *word = cursor->next;
    if (cursor->structure_version == cursor->store->structure_version && end == cursor->base + 64) {
        uint32_t whole = whole_words(word, cursor->end, end / 64, room / 64);
        word += whole;
        end += whole * 64;
    }
    for (; end - first < room && word < cursor->end && word->index * 64 == end; word++) {
        bits = still_matching(cursor, word->index, word->bits);
        if (bits != UINT64_MAX) {
            end += trailing_ones(bits);
            break;
        }
        end += 64;
    }
    return batch_of_range(first, (end - first < room ? end : first + room) - 1);
}

#ifdef __x86_64__
/* For each value of a byte, the places of its set bits, one to a byte and the lowest first.
 * PLACES_N gives the entries for all values of the low N bits, from the list for the bits above
 * those. */
#define PLACES_1(list) (list), (list) << 8
#define PLACES_2(list) PLACES_1(list), PLACES_1((list) << 8 | 1)
#define PLACES_3(list) PLACES_2(list), PLACES_2((list) << 8 | 2)
#define PLACES_4(list) PLACES_3(list), PLACES_3((list) << 8 | 3)
#define PLACES_5(list) PLACES_4(list), PLACES_4((list) << 8 | 4)
#define PLACES_6(list) PLACES_5(list), PLACES_5((list) << 8 | 5)
#define PLACES_7(list) PLACES_6(list), PLACES_6((list) << 8 | 6)

static const uint64_t PLACES[256] = {PLACES_7((uint64_t)0), PLACES_7((uint64_t)7)};

/* Eight bits at a time, with no branch that depends on them. It writes within the next 64. */
WITH_AVX2 static inline uint32_t *list_many(uint32_t *end, uint32_t base, uint64_t bits)
{
    __m256i first = _mm256_set1_epi32((int)base);
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++, bits >>= 8) {
        __m256i places = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&PLACES[bits & 0xff]));
        _mm256_storeu_si256((void *)end, _mm256_add_epi32(first, places));
        first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
        end += _mm_popcnt_u64(bits & 0xff);
    }
    return end;
}
#endif

WITH_AVX2 static inline uint32_t *list_word(uint32_t *end, uint32_t base, uint64_t bits)
{
#ifdef __x86_64__
    if (_mm_popcnt_u64(bits) > FEW_IN_A_WORD) {
        return list_many(end, base, bits);
    }
#endif
    for (; bits != 0; bits &= bits - 1) {
        *end++ = base + ctz64(bits);
    }
    return end;
}

WITH_AVX2 Batch matches_list(const Cursor *cursor, uint32_t *slots, uint32_t room)
{
    ASSERT(room >= 64);
    const Cursor from = *cursor; /* A copy, so that it needn't be read again after each store. */
    uint32_t *end = list_word(slots, from.base, still_matching(cursor, from.base / 64, from.bits));
    for (const MatchWord *word = from.next; word < from.end && end <= slots + room - 64; word++) {
        end = list_word(end, word->index * 64, still_matching(&from, word->index, word->bits));
    }
    if (end == slots) {
        return (Batch){0};
    }
    return (Batch){(uint32_t)(end - slots), slots[0], end[-1], slots};
}

void matches_pass(Cursor *cursor, uint32_t slot)
{
    if (cursor->base / 64 < slot / 64) {
        /* If no word in between is missing, it is this one. */
        ptrdiff_t skipped = slot / 64 - cursor->next->index;
        if (skipped < cursor->end - cursor->next && cursor->next[skipped].index == slot / 64) {
            cursor->next += skipped;
        }
        while (cursor->next->index < slot / 64) {
            cursor->next++;
        }
        cursor->bits = 0;
        cursor_load_word(cursor);
    }
    cursor->bits &= ~(uint64_t)1 << slot % 64;
}
