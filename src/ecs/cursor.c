/* Steps a cursor through its sequence. */
#include "ecs/cursor.h"

#include "ecs/change_filter.h"

uint32_t cursor_next_in_sequence(const Cursor *cursor)
{
    Sequence *sequence = cursor->sequence;
    if (sequence->filter && bitset_has(&cursor->store->entities.alive, sequence->current)) {
        change_filter_remember(sequence->filter, sequence->current);
    }
    while (sequence->passed < sequence->count) {
        uint32_t slot = sequence->slots[sequence->passed++];
        if (cursor_still_matches(cursor, slot)) {
            sequence->current = slot;
            return slot;
        }
    }
    sequence->current = 0;
    return 0;
}
