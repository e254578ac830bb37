/* A loop over a snapshot of matches. It visits them in ascending slot order, and checks each entity
 * again at its turn. */
#ifndef ECS_CURSOR_H
#define ECS_CURSOR_H

#include "ecs/query.h"

typedef struct Cursor {
    const Store *store;
    Aspect aspect;
    const MatchWord *next;
    const MatchWord *end;
    uint64_t bits;
    uint32_t base;
    /* While the store's is the same, the snapshot needs no second look. */
    uint64_t structure_version;
} Cursor;

/* The words must be a snapshot of this moment. The cursor borrows them and the aspect's steps. */
static inline Cursor cursor_over(const Store *store, Aspect aspect, const MatchWord *words,
                                 uint32_t count)
{
    const MatchWord *end = count > 0 ? words + count : words;
    return (Cursor){store, aspect, words, end, 0, 0, store->structure_version};
}

/* Moves on to the next word if `bits` is used up. False at the end. */
static inline bool cursor_load_word(Cursor *cursor)
{
    if (cursor->bits != 0) {
        return true;
    }
    if (cursor->next == cursor->end) {
        return false;
    }
    cursor->bits = cursor->next->bits;
    cursor->base = cursor->next->index * 64;
    cursor->next++;
    return true;
}

/* The next slot, or zero at the end. */
static inline uint32_t cursor_next(Cursor *cursor)
{
    while (cursor_load_word(cursor)) {
        uint32_t slot = cursor->base + ctz64(cursor->bits);
        cursor->bits &= cursor->bits - 1;
        if (cursor->structure_version == cursor->store->structure_version ||
            query_matches(cursor->store, cursor->aspect, slot)) {
            return slot;
        }
    }
    return 0;
}

#endif
