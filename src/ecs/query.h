/* Finding an aspect's matches, 64 slots at a time. */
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

uint64_t query_word(const Store *store, Aspect aspect, uint32_t index);

/* Most aspects only ask for components and their absence, and those need no stack. */
static inline bool query_matches(const Store *store, Aspect aspect, uint32_t slot)
{
    for (uint32_t i = aspect.count; i-- > 0;) {
        AspectStep step = aspect.steps[i];
        if (step.op == ASPECT_EVERYTHING) {
            return bitset_has(&store->entities.alive, slot) &&
                   (!bitset_has(&store->entities.hidden, slot) ||
                    step.component == ASPECT_INCLUDES_DISABLED);
        }
        if (step.op != ASPECT_WITH && step.op != ASPECT_WITHOUT) {
            break;
        }
        if (pool_has(&store->components[step.component], slot) != (step.op == ASPECT_WITH)) {
            return false;
        }
    }
    return query_word(store, aspect, slot / 64) >> (slot % 64) & 1;
}

/* Whether the slot would match if it gained the component, or lost it if it has it. */
bool query_matches_toggled(const Store *store, Aspect aspect, uint32_t slot, uint32_t component);

/* Whether the slot would match if it were hidden. */
bool query_matches_hidden(const Store *store, Aspect aspect, uint32_t slot);

uint32_t query_count(const Store *store, Aspect aspect);

/* The lowest matching slot, or zero. */
uint32_t query_first(const Store *store, Aspect aspect);

/* Refills `out` with the matches that aren't in `excluded`, which may be NULL. */
bool query_snapshot(const Store *store, Aspect aspect, const Bitset *excluded, Matches *out);

#endif
