#include "ecs/change_filter.h"

#include "ecs/chunk_compare.h"
#include "ecs/links.h"

static bool is_watched(FieldRefList watched, const Schema *schema, uint32_t field)
{
    for (uint32_t i = 0; i < watched.count; i++) {
        FieldRef ref = watched.items[i];
        if (ref.schema == schema &&
            (ref.field == field || ref.field == NOT_FOUND || field == NOT_FOUND)) {
            return true;
        }
    }
    return false;
}

static bool watch_component(ChangeFilter *filter, Pool *pool, FieldRefList watched)
{
    Memory *memory = filter->store->memory;
    if (!ARRAY_PUSH(memory, filter->components, (WatchedComponent){.pool = pool})) {
        return false;
    }
    WatchedComponent *component = &filter->components.items[filter->components.count - 1];
    for (uint32_t i = 0; i < pool->column_count; i++) {
        if (!is_watched(watched, pool->schema, i)) {
            continue;
        }
        const Column *live = &pool->columns[i];
        Column values = {.type = live->type, .kind = live->kind, .cell_size = live->cell_size};
        if (!ARRAY_PUSH(memory, component->fields, (WatchedField){i, values, 0})) {
            return false;
        }
        /* With an index, a link is written when its entity is destroyed. */
        if (live->type->holds_entities && !store_index(filter->store, pool, i)) {
            return false;
        }
    }
    return true;
}

bool change_filter_init(ChangeFilter *filter, Store *store, FieldRefList watched)
{
    *filter = (ChangeFilter){.store = store};
    if (watched.count == 0) {
        return true;
    }
    for (uint32_t i = 0; i < store->component_count; i++) {
        Pool *pool = &store->components[i];
        if (is_watched(watched, pool->schema, NOT_FOUND) &&
            !watch_component(filter, pool, watched)) {
            return false;
        }
    }
    return ARRAY_PUSH(store->memory, store->sets_of_living, &filter->known);
}

static void free_component(const ChangeFilter *filter, WatchedComponent *component)
{
    for (uint32_t i = 0; i < component->fields.count; i++) {
        const Column *values = &component->fields.items[i].values;
        for (uint32_t slot = 0; kind_owns_memory(values->kind) && slot < filter->capacity; slot++) {
            column_release(values, slot);
        }
        mem_free(values->cells);
    }
    mem_free(component->fields.items);
    bitset_free(&component->had);
}

void change_filter_free(ChangeFilter *filter)
{
    for (uint32_t i = 0; i < filter->components.count; i++) {
        free_component(filter, &filter->components.items[i]);
    }
    mem_free(filter->components.items);
    bitset_free(&filter->known);
    bitset_free(&filter->unsettled);
    *filter = (ChangeFilter){0};
}

static bool grow_component(const ChangeFilter *filter, WatchedComponent *component,
                           uint32_t capacity)
{
    Memory *memory = filter->store->memory;
    for (uint32_t i = 0; i < component->fields.count; i++) {
        Column *values = &component->fields.items[i].values;
        uint32_t held = filter->capacity;
        if (!mem_grow(memory, &values->cells, &held, capacity, values->cell_size)) {
            return false;
        }
    }
    return bitset_reserve(&component->had, memory, capacity - 1);
}

/* After a failure some arrays are merely roomier. */
bool change_filter_reserve(ChangeFilter *filter, uint32_t slot)
{
    if (slot < filter->capacity) {
        return true;
    }
    Memory *memory = filter->store->memory;
    uint32_t roomier = (uint32_t)mem_next_capacity(filter->capacity);
    uint32_t capacity = ((slot > roomier ? slot : roomier) | 63) + 1;
    for (uint32_t i = 0; i < filter->components.count; i++) {
        if (!grow_component(filter, &filter->components.items[i], capacity)) {
            return false;
        }
    }
    if (!bitset_reserve(&filter->known, memory, capacity - 1) ||
        !bitset_reserve(&filter->unsettled, memory, capacity - 1)) {
        return false;
    }
    filter->capacity = capacity;
    return true;
}

/* The pool still owns the result. */
static inline Value live_value(const ChangeFilter *filter, const Column *column, uint32_t row)
{
    if (column->type->holds_entities) {
        links_clear_dead(&filter->store->entities, column->type, column_cell(column, row));
    }
    return column_get(column, row);
}

/* The slot has the component, and had it. */
static bool field_differs(const ChangeFilter *filter, const Pool *pool, const WatchedField *field,
                          uint32_t slot)
{
    const Column *column = &pool->columns[field->field];
    return !value_equal(column->type, live_value(filter, column, pool_row(pool, slot)),
                        column_get(&field->values, slot));
}

bool change_filter_differs(const ChangeFilter *filter, const WatchedComponent *component,
                           uint32_t slot)
{
    ASSERT(bitset_has(&filter->known, slot));
    bool has = pool_has(component->pool, slot);
    if (has != bitset_has(&component->had, slot)) {
        return true;
    }
    for (uint32_t i = 0; has && i < component->fields.count; i++) {
        if (field_differs(filter, component->pool, &component->fields.items[i], slot)) {
            return true;
        }
    }
    return false;
}

/* Only a plain value's bits tell whether it differs. */
static void compare_chunk(ChangeFilter *filter, const WatchedComponent *component,
                          const WatchedField *field, const ChangeScan *scan)
{
    const Pool *pool = component->pool;
    bool is_plain = field->values.kind < KIND_ENTITY;
    uint64_t rows = chunk_all_rows(scan);
    if (is_plain) {
        rows =
            chunk_differing_rows(pool, field->field, scan, field->values.cells, filter->capacity);
    }
    for (; rows != 0; rows &= rows - 1) {
        uint32_t slot = pool->slots[scan->first_row + ctz64(rows)];
        if (bitset_has(&filter->known, slot) && pool_has(pool, slot) &&
            bitset_has(&component->had, slot) &&
            (is_plain || field_differs(filter, pool, field, slot))) {
            bitset_add(&filter->unsettled, slot);
            pool_prefetch_row(pool, slot);
        }
    }
}

static bool compare_written(ChangeFilter *filter, const WatchedComponent *component,
                            WatchedField *field)
{
    Pool *pool = component->pool;
    if (!changes_watch(pool, filter->store->memory, field->field)) {
        return false;
    }
    for (ChangeScan scan = changes_since(pool, field->field, &field->seen); changes_next(&scan);) {
        compare_chunk(filter, component, field, &scan);
    }
    return true;
}

/* Those that the last loop didn't get to may have gone back to what they were. */
static void settle_leftovers(ChangeFilter *filter)
{
    BITSET_EACH (slot, &filter->unsettled) {
        bool differs = false;
        for (uint32_t i = 0; bitset_has(&filter->known, slot) && i < filter->components.count;
             i++) {
            differs |= change_filter_differs(filter, &filter->components.items[i], slot);
        }
        if (!differs) {
            bitset_remove(&filter->unsettled, slot);
        }
    }
}

static void forget_all_but(ChangeFilter *filter, const Matches *matches)
{
    uint64_t *known = filter->known.words;
    uint32_t index = 0;
    for (uint32_t i = 0; i < matches->count; i++) {
        while (index < matches->items[i].index) {
            known[index++] = 0;
        }
        known[index++] &= matches->items[i].bits;
    }
    while (index < filter->known.word_count) {
        known[index++] = 0;
    }
}

static inline uint64_t due_word(const ChangeFilter *filter, uint32_t index)
{
    uint64_t due = ~filter->known.words[index] | filter->unsettled.words[index];
    for (uint32_t i = 0; i < filter->components.count; i++) {
        const WatchedComponent *component = &filter->components.items[i];
        due |= component->had.words[index] ^ bitset_word(&component->pool->present, index);
    }
    return due;
}

bool change_filter_narrow(ChangeFilter *filter, Matches *matches)
{
    filter->out_of_memory = false;
    if (matches->count > 0 &&
        !change_filter_reserve(filter, matches->items[matches->count - 1].index * 64)) {
        return false;
    }
    forget_all_but(filter, matches);
    settle_leftovers(filter);
    for (uint32_t i = 0; i < filter->components.count; i++) {
        const WatchedComponent *component = &filter->components.items[i];
        for (uint32_t j = 0; j < component->fields.count; j++) {
            if (!compare_written(filter, component, &component->fields.items[j])) {
                return false;
            }
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < matches->count; i++) {
        MatchWord word = matches->items[i];
        word.bits &= due_word(filter, word.index);
        matches->items[kept] = word;
        kept += word.bits != 0;
    }
    matches->count = kept;
    return true;
}

static bool remember_field(const ChangeFilter *filter, const Column *column, uint32_t row,
                           const WatchedField *field, uint32_t slot)
{
    Value live = live_value(filter, column, row);
    if (!kind_owns_memory(column->kind)) {
        column_fill(&field->values, slot, live);
        return true;
    }
    Value held = column_get(&field->values, slot);
    if (kind_is_container(column->kind) && held.container &&
        value_equal(column->type, live, held)) {
        return true;
    }
    Value copy;
    if (!value_copy(filter->store->memory, column->type, live, &copy)) {
        return false;
    }
    change_filter_put(field, slot, copy);
    return true;
}

static bool remember_component(const ChangeFilter *filter, WatchedComponent *component,
                               uint32_t slot)
{
    const Pool *pool = component->pool;
    if (!pool_has(pool, slot)) {
        bitset_remove(&component->had, slot);
        return true;
    }
    bitset_add(&component->had, slot);
    uint32_t row = pool_row(pool, slot);
    for (uint32_t i = 0; i < component->fields.count; i++) {
        const WatchedField *field = &component->fields.items[i];
        if (!remember_field(filter, &pool->columns[field->field], row, field, slot)) {
            return false;
        }
    }
    return true;
}

void change_filter_remember(ChangeFilter *filter, uint32_t slot)
{
    ASSERT(slot < filter->capacity && bitset_has(&filter->store->entities.alive, slot));
    bitset_remove(&filter->unsettled, slot);
    bitset_add(&filter->known, slot);
    for (uint32_t i = 0; i < filter->components.count; i++) {
        if (!remember_component(filter, &filter->components.items[i], slot)) {
            bitset_remove(&filter->known, slot);
            filter->out_of_memory = true;
        }
    }
}

void change_filter_keep_matches(ChangeFilter *filter, Aspect aspect)
{
    for (uint32_t i = 0; i < filter->known.word_count; i++) {
        if (filter->known.words[i] != 0) {
            filter->known.words[i] &= query_word(filter->store, aspect, i);
        }
    }
}

bool change_filter_may_match(const ChangeFilter *filter, uint32_t slot)
{
    for (uint32_t i = 0; i < filter->components.count; i++) {
        const WatchedComponent *component = &filter->components.items[i];
        for (uint32_t j = 0; bitset_has(&component->had, slot) && j < component->fields.count;
             j++) {
            const Column *values = &component->fields.items[j].values;
            if (links_any_dead(&filter->store->entities, values->type, column_get(values, slot))) {
                return false;
            }
        }
    }
    return true;
}

WatchedComponent *change_filter_find_component(const ChangeFilter *filter, const Schema *schema)
{
    for (uint32_t i = 0; i < filter->components.count; i++) {
        if (filter->components.items[i].pool->schema == schema) {
            return &filter->components.items[i];
        }
    }
    return NULL;
}

WatchedField *change_filter_find_field(const WatchedComponent *component, uint32_t field)
{
    for (uint32_t i = 0; i < component->fields.count; i++) {
        if (component->fields.items[i].field == field) {
            return &component->fields.items[i];
        }
    }
    return NULL;
}
