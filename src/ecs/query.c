/* Evaluates aspects over the pools' presence bits. */
#include "ecs/query.h"

#include <string.h>

enum {
    CHUNK_WORDS = 64
};

static inline uint64_t apply(AspectOp op, uint64_t top, uint64_t operand)
{
    if (op == ASPECT_OR_WITH || op == ASPECT_OR) {
        return top | operand;
    }
    return top & (op == ASPECT_WITHOUT ? ~operand : operand);
}

static inline uint64_t evaluate(const Store *store, Aspect aspect, uint32_t index, uint32_t toggled,
                                uint64_t hidden)
{
    uint64_t stack[ASPECT_STACK];
    uint32_t depth = 0;
    uint64_t top = 0;
    uint64_t eligible = 0; /* For the branch at hand. */
    for (uint32_t i = 0; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        if (aspect_step_has_component(step)) {
            uint64_t present = bitset_word(&store->components[step.component].present, index);
            top = apply(step.op, top, (step.component == toggled ? ~present : present) & eligible);
        } else if (step.op == ASPECT_EVERYTHING || step.op == ASPECT_NOTHING) {
            ASSERT(depth < ASPECT_STACK);
            stack[depth++] = top;
            eligible = step.component == ASPECT_INCLUDES_DISABLED ? UINT64_MAX : ~hidden;
            top = step.op == ASPECT_EVERYTHING ? eligible : 0;
        } else if (depth > 0) {
            top = apply(step.op, top, stack[--depth]);
        }
    }
    return top & bitset_word(&store->entities.alive, index);
}

uint64_t query_word(const Store *store, Aspect aspect, uint32_t index)
{
    return evaluate(store, aspect, index, NOT_FOUND, bitset_word(&store->entities.hidden, index));
}

bool query_matches_toggled(const Store *store, Aspect aspect, uint32_t slot, uint32_t component)
{
    uint64_t hidden = bitset_word(&store->entities.hidden, slot / 64);
    return evaluate(store, aspect, slot / 64, component, hidden) >> (slot % 64) & 1;
}

bool query_matches_hidden(const Store *store, Aspect aspect, uint32_t slot)
{
    return evaluate(store, aspect, slot / 64, NOT_FOUND, UINT64_MAX) >> (slot % 64) & 1;
}

/* A set that holds every match: that of the rarest component that they must all have. Most of a
 * rare component's words are empty, and those need no evaluation. */
static const Bitset *candidates(const Store *store, Aspect aspect)
{
    const Bitset *set = &store->entities.alive;
    uint32_t count = store->entities.count;
    for (uint32_t i = 0; i < aspect.count && i < ASPECT_STACK; i++) {
        AspectStep step = aspect.steps[i];
        if (step.op == ASPECT_WITH && store->components[step.component].count < count &&
            aspect_requires(aspect, step.component)) {
            set = &store->components[step.component].present;
            count = store->components[step.component].count;
        }
    }
    return set;
}

/* Moves `word->index` on to the first word, at or after it, with a match. */
static inline bool next_word(const Store *store, Aspect aspect, const Bitset *set, MatchWord *word)
{
    for (; word->index < set->word_count; word->index++) {
        word->bits = set->words[word->index] ? query_word(store, aspect, word->index) : 0;
        if (word->bits != 0) {
            return true;
        }
    }
    return false;
}

uint32_t query_count(const Store *store, Aspect aspect)
{
    const Bitset *set = candidates(store, aspect);
    uint32_t count = 0;
    for (MatchWord word = {0}; next_word(store, aspect, set, &word); word.index++) {
        count += popcount64(word.bits);
    }
    return count;
}

uint32_t query_first(const Store *store, Aspect aspect)
{
    MatchWord word = {0};
    if (!next_word(store, aspect, candidates(store, aspect), &word)) {
        return 0;
    }
    return word.index * 64 + ctz64(word.bits);
}

/* Whether it only asks for components and their absence, as most aspects do. */
static bool is_plain(Aspect aspect)
{
    for (uint32_t i = 1; i < aspect.count; i++) {
        if (aspect.steps[i].op != ASPECT_WITH && aspect.steps[i].op != ASPECT_WITHOUT) {
            return false;
        }
    }
    return aspect.steps[0].op == ASPECT_EVERYTHING;
}

static void keep_where(uint64_t *chunk, uint32_t first, uint32_t count, const Bitset *set,
                       bool present)
{
    size_t held = set->word_count > first ? set->word_count - first : 0;
    uint64_t flip = present ? 0 : ~(uint64_t)0;
    held = held < count ? held : count;
    for (size_t i = 0; i < held; i++) {
        chunk[i] &= set->words[first + i] ^ flip;
    }
    for (size_t i = held; present && i < count; i++) {
        chunk[i] = 0;
    }
}

/* A plain aspect goes a step at a time over the whole chunk, which the compiler vectorises. */
static void match_chunk(const Store *store, Aspect aspect, uint64_t *chunk, uint32_t first,
                        uint32_t count)
{
    if (!is_plain(aspect)) {
        for (uint32_t i = 0; i < count; i++) {
            chunk[i] = chunk[i] != 0 ? query_word(store, aspect, first + i) : 0;
        }
        return;
    }
    if (aspect.steps[0].component != ASPECT_INCLUDES_DISABLED) {
        keep_where(chunk, first, count, &store->entities.hidden, false);
    }
    for (uint32_t i = 1; i < aspect.count; i++) {
        AspectStep step = aspect.steps[i];
        keep_where(chunk, first, count, &store->components[step.component].present,
                   step.op == ASPECT_WITH);
    }
}

bool query_snapshot(const Store *store, Aspect aspect, const Bitset *excluded, Matches *out)
{
    ASSERT(aspect.count > 0);
    const Bitset *set = candidates(store, aspect);
    uint32_t end = (store->entities.slots.count + 63) / 64;
    end = end < set->word_count ? end : set->word_count;
    out->count = 0;
    for (uint32_t first = 0; first < end; first++) {
        if (set->words[first] == 0) {
            continue;
        }
        uint64_t chunk[CHUNK_WORDS];
        uint32_t count = end - first < CHUNK_WORDS ? end - first : CHUNK_WORDS;
        if (!ARRAY_RESERVE(store->memory, *out, (size_t)out->count + count)) {
            return false;
        }
        memcpy(chunk, set->words + first, count * sizeof *chunk);
        match_chunk(store, aspect, chunk, first, count);
        if (excluded) {
            keep_where(chunk, first, count, excluded, false);
        }
        MatchWord *word = out->items + out->count;
        for (uint32_t i = 0; i < count; i++) {
            *word = (MatchWord){chunk[i], first + i};
            word += chunk[i] != 0;
        }
        out->count = (uint32_t)(word - out->items);
        first += count - 1;
    }
    return true;
}
