/* Plays random changes against the store and against a naive model of it, which must agree. */
#include "base/random.h"
#include "ecs/cursor.h"
#include "ecs/tracker.h"
#include "ecs/validate.h"
#include "support/support.h"

#include <string.h>

enum {
    SEEDS = 6,
    TICKS = 60,
    MOST_SLOTS = PAGE_SLOTS + 300,
    USED = 4,
    DECLARED = 66,
    SHAPES = 1 << USED,
    MOST_STEPS = 64,
};

/* Three of these share a bit of a slot's hints. */
static const uint32_t COMPONENT[USED] = {1, 2, 33, 65};

static const Type INT = {.kind = KIND_INT};
static const Type F32 = {.kind = KIND_F32};
static const Field FIELDS[] = {{.name = "whole", .type = &INT}, {.name = "real", .type = &F32}};

/* An aspect, and the same as a truth table: bit `shape` says whether that set of components fits.
 */
typedef struct Filter {
    AspectStep steps[MOST_STEPS];
    uint32_t count;
    uint32_t truth;
} Filter;

typedef struct Thing {
    Entity entity; /* The slot's latest. */
    bool alive;
    bool pending_free;
    uint32_t shape;
    int64_t values[USED];
    uint32_t parent;
    uint64_t joined;
    Entity known;       /* What the tracker's system has been told of in this slot. */
    int64_t last[USED]; /* Its values when it last stopped matching. */
} Thing;

typedef struct Trial {
    Memory memory;
    Schema schemas[DECLARED];
    Schema *listed[DECLARED];
    Catalog catalog;
    Store store;
    Tracker tracker;
    Filter tracked;
    Random random;
    Thing things[MOST_SLOTS];
    uint32_t end; /* Past the highest slot ever used. */
    uint64_t joins;
    uint32_t tidyings;
    uint32_t removals;
    uint32_t skipped;
} Trial;

static uint32_t roll(Trial *trial, uint32_t sides)
{
    return (uint32_t)random_up_to(&trial->random, sides - 1);
}

static Pool *pool_of(const Trial *trial, uint32_t used)
{
    return &trial->store.components[COMPONENT[used]];
}

static Aspect aspect_of(const Filter *filter)
{
    return (Aspect){filter->steps, filter->count};
}

static bool fits(const Filter *filter, const Thing *thing)
{
    return thing->alive && (filter->truth >> thing->shape & 1);
}

static Filter random_lists(Trial *trial)
{
    enum {
        ALL,
        NONE,
        ANY,
        KINDS
    };
    uint32_t items[KINDS][USED];
    ComponentList lists[KINDS] = {{items[ALL], 0}, {items[NONE], 0}, {items[ANY], 0}};
    uint32_t masks[KINDS] = {0};
    for (uint32_t used = 0; used < USED; used++) {
        uint32_t kind = roll(trial, 2 * KINDS);
        if (kind < KINDS) {
            items[kind][lists[kind].count++] = COMPONENT[used];
            masks[kind] |= 1U << used;
        }
    }
    Filter filter = {0};
    filter.count = aspect_of_lists(filter.steps, lists[ALL], lists[NONE], lists[ANY]).count;
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        bool matches = (shape & masks[ALL]) == masks[ALL] && !(shape & masks[NONE]) &&
                       (!masks[ANY] || (shape & masks[ANY]));
        filter.truth |= (uint32_t)matches << shape;
    }
    return filter;
}

static Filter random_filter(Trial *trial, int depth)
{
    if (depth == 0 || roll(trial, 3) == 0) {
        return random_lists(trial);
    }
    Filter a = random_filter(trial, depth - 1);
    Filter b = random_filter(trial, depth - 1);
    bool both = roll(trial, 2);
    Filter filter = {.truth = both ? a.truth & b.truth : a.truth | b.truth};
    AspectOp op = both ? ASPECT_AND : ASPECT_OR;
    filter.count = aspect_combine(filter.steps, op, aspect_of(&a), aspect_of(&b)).count;
    return filter;
}

/* Comes before each change, so that `last` stays as it was at the one that ends the match. */
static void remember(const Trial *trial, Thing *thing)
{
    if (thing->known == thing->entity && fits(&trial->tracked, thing)) {
        memcpy(thing->last, thing->values, sizeof thing->last);
    }
}

static void toggle(Trial *trial, uint32_t slot, uint32_t used)
{
    Thing *thing = &trial->things[slot];
    remember(trial, thing);
    thing->shape ^= 1U << used;
    if (!(thing->shape >> used & 1)) {
        assert_true(store_remove(&trial->store, pool_of(trial, used), slot));
        return;
    }
    thing->values[used] = roll(trial, 1000000);
    Value values[] = {{.integer = thing->values[used]}, {.real = (double)thing->values[used]}};
    assert_int_not_equal(store_add_from(&trial->store, pool_of(trial, used), slot, values, NULL),
                         NOT_FOUND);
}

static void spawn(Trial *trial)
{
    uint32_t slot = 1;
    while (slot < MOST_SLOTS && (trial->things[slot].alive || trial->things[slot].pending_free)) {
        slot++;
    }
    if (slot == MOST_SLOTS) {
        return;
    }
    Thing *thing = &trial->things[slot];
    thing->entity = thing->entity ? thing->entity + ((Entity)1 << SLOT_BITS) : slot;
    thing->alive = true;
    trial->end = slot < trial->end ? trial->end : slot + 1;
    assert_int_equal(entities_create(&trial->store.entities, &trial->memory), thing->entity);
    for (uint32_t i = roll(trial, USED + 1); i > 0; i--) {
        toggle(trial, slot, roll(trial, USED));
    }
}

static void destroy_in_model(Trial *trial, uint32_t slot)
{
    Thing *thing = &trial->things[slot];
    remember(trial, thing);
    thing->alive = false;
    thing->pending_free = true;
    thing->shape = thing->parent = 0;
    for (uint32_t child = 1; child < trial->end; child++) {
        if (trial->things[child].parent == slot) {
            destroy_in_model(trial, child);
        }
    }
}

static void reparent(Trial *trial, uint32_t slot, uint32_t parent)
{
    Hierarchy *hierarchy = &trial->store.hierarchy;
    if (!trial->things[parent].alive) {
        hierarchy_detach(hierarchy, slot);
        trial->things[slot].parent = 0;
        return;
    }
    uint32_t ancestor = parent;
    while (ancestor != 0 && ancestor != slot) {
        ancestor = trial->things[ancestor].parent;
    }
    assert_int_equal(hierarchy_contains(hierarchy, slot, parent), ancestor == slot);
    if (ancestor != slot) {
        assert_true(hierarchy_attach(hierarchy, &trial->memory, slot, parent));
        trial->things[slot].parent = parent;
        trial->things[slot].joined = ++trial->joins;
    }
}

static void change(Trial *trial)
{
    uint32_t slot = roll(trial, trial->end);
    uint32_t kind = roll(trial, 10);
    if (kind == 0 || !trial->things[slot].alive) {
        spawn(trial);
    } else if (kind <= 2) {
        destroy_in_model(trial, slot);
        assert_true(store_destroy(&trial->store, slot));
    } else if (kind <= 4) {
        reparent(trial, slot, roll(trial, roll(trial, 2) && trial->end > 8 ? 8 : trial->end));
    } else {
        toggle(trial, slot, roll(trial, USED));
    }
}

static void check_components(const Trial *trial, uint32_t slot)
{
    const Thing *thing = &trial->things[slot];
    int unwalked = (int)popcount64(thing->shape);
    for (const Pool *pool = NULL; (pool = store_next_component(&trial->store, slot, pool));) {
        unwalked--;
    }
    assert_int_equal(unwalked, 0);
    for (uint32_t used = 0; used < USED; used++) {
        const Pool *pool = pool_of(trial, used);
        assert_int_equal(pool_has(pool, slot), thing->shape >> used & 1);
        if (pool_has(pool, slot)) {
            uint32_t row = pool_row(pool, slot);
            assert_int_equal(pool->slots[row], slot);
            assert_int_equal(column_get(&pool->columns[0], row).integer, thing->values[used]);
            assert_int_equal((int64_t)column_get(&pool->columns[1], row).real, thing->values[used]);
        }
    }
}

static void check_things(const Trial *trial)
{
    const Hierarchy *hierarchy = &trial->store.hierarchy;
    uint32_t unlisted = 0;
    for (uint32_t slot = 1; slot < trial->end; slot++) {
        const Thing *thing = &trial->things[slot];
        assert_int_equal(store_alive(&trial->store, thing->entity), thing->alive);
        assert_false(store_alive(&trial->store, thing->entity - ((Entity)1 << SLOT_BITS)));
        check_components(trial, slot);
        assert_int_equal(hierarchy_node(hierarchy, slot).parent, thing->parent);
        unlisted += thing->parent != 0;
        uint64_t joined = 0;
        CHILDREN_EACH (child, hierarchy, slot) {
            assert_int_equal(trial->things[child].parent, slot);
            assert_true(trial->things[child].joined > joined);
            joined = trial->things[child].joined;
            unlisted--;
        }
    }
    assert_int_equal(unlisted, 0);
}

static void check_loop(Trial *trial, bool meddles)
{
    Filter filter = random_filter(trial, 3);
    Aspect aspect = aspect_of(&filter);
    uint32_t began[MOST_SLOTS] = {0};
    uint32_t count = 0;
    for (uint32_t slot = 1; slot < trial->end; slot++) {
        if (fits(&filter, &trial->things[slot])) {
            began[count++] = slot;
        }
    }
    assert_int_equal(query_count(&trial->store, aspect), count);
    assert_int_equal(query_first(&trial->store, aspect), began[0]);
    Matches matches = {0};
    assert_true(query_snapshot(&trial->store, aspect, NULL, &matches));
    Cursor cursor = cursor_over(&trial->store, aspect, matches.items, matches.count);
    for (uint32_t i = 0; i < count; i++) {
        if (!fits(&filter, &trial->things[began[i]])) {
            trial->skipped++;
            continue;
        }
        assert_int_equal(cursor_next(&cursor), began[i]);
        if (meddles && roll(trial, 4) == 0) {
            change(trial);
        }
    }
    assert_int_equal(cursor_next(&cursor), 0);
    mem_free(matches.items);
}

static bool still_matches(const Trial *trial, const Thing *thing)
{
    return thing->known == thing->entity && fits(&trial->tracked, thing);
}

static void check_removal(Trial *trial, const PendingRemoval *removal)
{
    Thing *thing = &trial->things[entity_slot(removal->entity)];
    assert_int_equal(removal->entity, thing->known);
    assert_false(still_matches(trial, thing));
    for (uint32_t used = 0; used < USED; used++) {
        bool kept = false;
        for (uint32_t i = 0; i < removal->last.count; i++) {
            const LastValues *last_values = &removal->last.items[i];
            if (last_values->schema->index == COMPONENT[used]) {
                assert_int_equal(last_values->record.container->items[0].integer,
                                 thing->last[used]);
                kept = true;
            }
        }
        Aspect aspect = trial->tracker.aspect;
        assert_true(kept || !aspect_lists(aspect, COMPONENT[used]) ||
                    !aspect_requires(aspect, COMPONENT[used]));
    }
    thing->known = 0;
    trial->removals++;
}

/* What a system with `removed` and `added` does at its turn. */
static void check_tracker(Trial *trial)
{
    Tracker *tracker = &trial->tracker;
    uint32_t due = tracker->removals.count;
    for (const PendingRemoval *gone; (gone = tracker_next_removal(tracker, &trial->store, due));) {
        check_removal(trial, gone);
    }
    assert_true(bitset_reserve(&tracker->known, &trial->memory, MOST_SLOTS));
    for (uint32_t slot = 1; slot < trial->end; slot++) {
        Thing *thing = &trial->things[slot];
        assert_true(thing->known == 0 || still_matches(trial, thing));
        assert_int_equal(bitset_has(&tracker->known, slot), thing->known != 0);
        if (fits(&trial->tracked, thing)) {
            thing->known = thing->entity;
            bitset_add(&tracker->known, slot);
        }
    }
}

static void end_tick(Trial *trial)
{
    uint32_t rows = pool_of(trial, 0)->rows;
    assert_null(validate_store(&trial->store));
    store_end_tick(&trial->store);
    assert_null(validate_store(&trial->store));
    trial->tidyings += pool_of(trial, 0)->rows < rows;
    for (uint32_t slot = 1; slot < trial->end; slot++) {
        trial->things[slot].pending_free = false;
    }
    for (uint32_t used = 0; used < USED; used++) {
        const Pool *pool = pool_of(trial, used);
        for (uint32_t row = 1; row < pool->sorted_rows; row++) {
            assert_true(pool->slots[row - 1] < pool->slots[row]);
        }
    }
}

static Trial *begin_trial(uint64_t seed)
{
    Trial *trial = test_calloc(1, sizeof *trial);
    for (uint32_t i = 0; i < DECLARED; i++) {
        Type record = {.kind = KIND_RECORD, .count = COUNT_OF(FIELDS), .fields = FIELDS};
        trial->schemas[i] = (Schema){.name = "Component", .index = i, .record = record};
        trial->listed[i] = &trial->schemas[i];
    }
    trial->catalog.schemas[SCHEMA_COMPONENT].items = trial->listed;
    trial->catalog.schemas[SCHEMA_COMPONENT].count = DECLARED;
    trial->random = random_seeded(seed);
    trial->end = 1;
    do {
        trial->tracked = random_filter(trial, 1);
    } while (trial->tracked.truth == 0);
    trial->tracker = (Tracker){.aspect = aspect_of(&trial->tracked), .keeps_last = true};
    assert_true(store_init(&trial->store, &trial->memory, &trial->catalog));
    assert_true(tracker_attach(&trial->tracker, &trial->store));
    return trial;
}

static void end_trial(Trial *trial)
{
    tracker_free(&trial->tracker);
    store_free(&trial->store);
    assert_int_equal(trial->memory.used, 0);
    test_free(trial);
}

static void play_tick(Trial *trial)
{
    for (uint32_t i = roll(trial, 80); i > 0; i--) {
        change(trial);
    }
    check_loop(trial, true);
    check_loop(trial, false);
    if (roll(trial, 3) == 0) {
        check_tracker(trial);
    }
    check_things(trial);
    end_tick(trial);
    check_things(trial);
}

static void store_agrees_with_a_naive_model(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        Trial *trial = begin_trial(seed);
        /* A large world crosses a page; in a small one the same slots change again and again. */
        for (int i = seed % 2 ? PAGE_SLOTS + 100 : 30; i > 0; i--) {
            spawn(trial);
        }
        for (int tick = 0; tick < TICKS; tick++) {
            play_tick(trial);
        }
        assert_true(trial->tidyings > 0 && trial->removals > 0 && trial->skipped > 0);
        end_trial(trial);
    }
}

static void slot_is_retired_after_its_last_generation(void **state)
{
    (void)state;
    Memory memory = {0};
    Entities entities;
    assert_true(entities_init(&entities, &memory));
    assert_true(entities_append(&entities, &memory, GENERATION_MAX - 1, false));
    entities_recycle(&entities);
    Entity last = entities_create(&entities, &memory);
    assert_int_equal(last, (Entity)GENERATION_MAX << SLOT_BITS | 1);
    entities_destroy(&entities, 1);
    entities_recycle(&entities);
    assert_int_equal(entities_create(&entities, &memory), 2);
    assert_false(entities_alive(&entities, last));
    assert_false(entities_alive(&entities, 1));
    entities_free(&entities);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(store_agrees_with_a_naive_model),
        cmocka_unit_test(slot_is_retired_after_its_last_generation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
