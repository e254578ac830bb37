/* Finding an aspect's matches. A loop takes a snapshot of the matching bits, visits them in
 * ascending slot order, and checks each entity again at its turn. */
#ifndef ECS_QUERY_H
#define ECS_QUERY_H

#include "ecs/aspect.h"
#include "ecs/store.h"

/* The matches among slots `index * 64` and the 63 after it. Never none. */
typedef struct MatchWord {
    uint64_t bits;
    uint32_t index;
} MatchWord;

typedef ARRAY(MatchWord) Matches;

typedef struct Cursor {
    const Store *store;
    Aspect aspect;
    const MatchWord *next;
    const MatchWord *end;
    uint64_t bits;
    uint32_t base;
    uint64_t
        structure_version; /* While the store's is the same, the snapshot needs no second look. */
} Cursor;

uint64_t query_word(const Store *store, Aspect aspect, uint32_t index);

static inline bool query_matches(const Store *store, Aspect aspect, uint32_t slot)
{
    return query_word(store, aspect, slot / 64) >> (slot % 64) & 1;
}

/* Whether the slot would match if it gained the component, or lost it if it has it. */
bool query_matches_toggled(const Store *store, Aspect aspect, uint32_t slot, uint32_t component);

uint32_t query_count(const Store *store, Aspect aspect);

/* The lowest matching slot, or zero. */
uint32_t query_first(const Store *store, Aspect aspect);

/* Refills `out` with the matches that aren't in `excluded`, which may be NULL. */
bool query_snapshot(const Store *store, Aspect aspect, const Bitset *excluded, Matches *out);

/* The words must be a snapshot of this moment. The cursor borrows them and the aspect's steps. */
static inline Cursor cursor_over(const Store *store, Aspect aspect, const MatchWord *words,
                                 uint32_t count)
{
    const MatchWord *end = count > 0 ? words + count : words;
    return (Cursor){store, aspect, words, end, 0, 0, store->structure_version};
}

/* The next slot, or zero at the end. */
static inline uint32_t cursor_next(Cursor *cursor)
{
    for (;;) {
        if (cursor->bits == 0) {
            if (cursor->next == cursor->end) {
                return 0;
            }
            cursor->bits = cursor->next->bits;
            cursor->base = cursor->next++->index * 64;
        }
        uint32_t slot = cursor->base + ctz64(cursor->bits);
        cursor->bits &= cursor->bits - 1;
        if (cursor->structure_version == cursor->store->structure_version ||
            query_matches(cursor->store, cursor->aspect, slot)) {
            return slot;
        }
    }
}

#endif
