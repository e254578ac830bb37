/* Narrows a system's matches to those that are new, or that differ from when it last finished with
 * them. This is `changed`.
 *
 * For each slot in `known` the filter holds what the watched fields were then, and whether it had
 * each watched component. That is the filter's state, which saves hold. The rest only spares it
 * comparing them all: a known slot's fields are as it holds them, unless the slot is `unsettled`
 * or ecs/changes.h has yet to show its row. */
#ifndef ECS_CHANGE_FILTER_H
#define ECS_CHANGE_FILTER_H

#include "ecs/field_ref.h"
#include "ecs/query.h"

typedef struct WatchedField {
    uint32_t field;
    Column values; /* By slot. A link in it was alive when it was copied. */
    uint64_t seen;
} WatchedField;

typedef struct WatchedComponent {
    Pool *pool;
    Bitset had;
    ARRAY(WatchedField) fields; /* In declared order. */
} WatchedComponent;

/* Zeroed, it watches nothing. */
typedef struct ChangeFilter {
    Store *store;
    ARRAY(WatchedComponent) components; /* In declared order. */
    Bitset known;
    Bitset unsettled;
    uint32_t capacity; /* Each set and column has room for the slots below this. */
    bool out_of_memory;
} ChangeFilter;

/* The filter must not move afterwards. After a failure it must still be freed. */
bool change_filter_init(ChangeFilter *filter, Store *store, FieldRefList watched);
void change_filter_free(ChangeFilter *filter);

static inline bool change_filter_is_used(const ChangeFilter *filter)
{
    return filter->components.count > 0;
}

/* Narrows a snapshot of this moment, and forgets the slots that aren't in it. False when memory ran
 * out. */
bool change_filter_narrow(ChangeFilter *filter, Matches *matches);

/* Remembers a living slot as it is now. With no memory for that, it forgets the slot and sets
 * `out_of_memory`. There must be room, as there is for one that has been let through. */
void change_filter_remember(ChangeFilter *filter, uint32_t slot);

/* Forgets the slots that have stopped matching, so that each is new if it comes back. */
void change_filter_keep_matches(ChangeFilter *filter, Aspect aspect);

/* The rest is for reloads and saves. False when memory ran out. */
bool change_filter_reserve(ChangeFilter *filter, uint32_t slot);

/* Whether a known slot has gained or lost the component, or differs in one of its watched fields.
 */
bool change_filter_differs(const ChangeFilter *filter, const WatchedComponent *component,
                           uint32_t slot);

/* False for a known slot that is remembered with a link to an entity since destroyed. It can never
 * be as it was again, so it is as good as new. */
bool change_filter_may_match(const ChangeFilter *filter, uint32_t slot);

/* NULL if it isn't watched. */
WatchedComponent *change_filter_find_component(const ChangeFilter *filter, const Schema *schema);
WatchedField *change_filter_find_field(const WatchedComponent *component, uint32_t field);

/* Releases what the field held for the slot, and takes the value over. */
static inline void change_filter_put(const WatchedField *field, uint32_t slot, Value value)
{
    column_release(&field->values, slot);
    column_fill(&field->values, slot, value);
}

#endif
