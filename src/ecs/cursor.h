/* A loop over a snapshot of matches. It visits them in ascending slot order, or in that of its
 * sequence, and checks each entity again at its turn. */
#ifndef ECS_CURSOR_H
#define ECS_CURSOR_H

#include "ecs/query.h"

/* Slots that a cursor gives out one at a time, in place of words. Whoever works on whole words, as
 * a kernel does, finds none there. */
typedef struct Sequence {
    const uint32_t *slots;
    uint32_t count;
    uint32_t passed;
    uint32_t current;            /* The one that is being visited, or zero. */
    struct ChangeFilter *filter; /* Remembers each slot when the loop moves on from it. Or NULL. */
} Sequence;

typedef struct Cursor {
    const Store *store;
    Aspect aspect;
    const MatchWord *next;
    const MatchWord *end;
    uint64_t bits;
    uint32_t base;
    /* While the store's is the same, the snapshot needs no second look. */
    uint64_t structure_version;
    Sequence *sequence; /* Or NULL. */
} Cursor;

/* The words must be a snapshot of this moment. The cursor borrows them and the aspect's steps. */
static inline Cursor cursor_over(const Store *store, Aspect aspect, const MatchWord *words,
                                 uint32_t count)
{
    const MatchWord *end = count > 0 ? words + count : words;
    return (Cursor){store, aspect, words, end, 0, 0, store->structure_version, NULL};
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

static inline bool cursor_still_matches(const Cursor *cursor, uint32_t slot)
{
    return cursor->structure_version == cursor->store->structure_version ||
           query_matches(cursor->store, cursor->aspect, slot);
}

/* For cursor_next. */
uint32_t cursor_next_in_sequence(const Cursor *cursor);

/* The next slot, or zero at the end. */
static inline uint32_t cursor_next(Cursor *cursor)
{
    while (cursor_load_word(cursor)) {
        uint32_t slot = cursor->base + ctz64(cursor->bits);
        cursor->bits &= cursor->bits - 1;
        if (cursor_still_matches(cursor, slot)) {
            return slot;
        }
    }
    return cursor->sequence ? cursor_next_in_sequence(cursor) : 0;
}

#endif
