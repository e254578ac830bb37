/* Walks each structure whole, comparing what it holds twice. */
#include "ecs/validate.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef TESSERA_ASSERTS
#define VALIDATING true
#else
#define VALIDATING false
#endif

enum {
    SLOTS_A_TICK = 256
};

static uint32_t count_members(const Bitset *set)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->word_count; i++) {
        count += popcount64(set->words[i]);
    }
    return count;
}

static bool is_subset(const Bitset *part, const Bitset *whole)
{
    for (uint32_t i = 0; i < part->word_count; i++) {
        if (part->words[i] & ~bitset_word(whole, i)) {
            return false;
        }
    }
    return true;
}

static const char *validate_entities(const Entities *entities)
{
    if (bitset_has(&entities->alive, RESOURCE_SLOT)) {
        return "the resources' slot holds an entity";
    }
    for (uint32_t slot = 0; slot < entities->slots.count; slot++) {
        uint32_t generation = entities->slots.items[slot].generation;
        bool vacant = generation & GENERATION_VACANT;
        if (vacant == bitset_has(&entities->alive, slot)) {
            return "a slot's generation disagrees with `alive`";
        }
        bool is_away = bitset_has(&entities->away, slot);
        if (is_away && !vacant) {
            return "a living entity is away";
        }
        bool reusable = vacant && !is_away && (generation & ~GENERATION_VACANT) < GENERATION_MAX;
        if (bitset_has(&entities->free, slot) + bitset_has(&entities->pending_free, slot) !=
            reusable) {
            return "a slot is wrongly listed as free, or is lost";
        }
    }
    if (count_members(&entities->alive) != entities->count ||
        count_members(&entities->free) != entities->free_count ||
        count_members(&entities->pending_free) != entities->pending_free_count) {
        return "a count of slots is wrong";
    }
    if (bitset_next(&entities->free, 0) < entities->no_free_below) {
        return "a free slot is below `no_free_below`";
    }
    return NULL;
}

static bool index_leads_to(const Pool *pool, uint32_t slot, uint32_t row)
{
    uint32_t page = slot / PAGE_SLOTS;
    return page < pool->page_count && pool->pages[page] &&
           pool->pages[page][slot % PAGE_SLOTS] == row + 1;
}

static bool hole_is_empty(const Pool *pool, uint32_t row)
{
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        if (pool_field_flags(pool, row)[i] != 0 ||
            (kind_owns_memory(column->kind) && column_get(column, row).integer != 0)) {
            return false;
        }
    }
    return true;
}

static const char *validate_pool(const Pool *pool)
{
    if (pool->sorted_rows > pool->rows || pool->rows > pool->capacity) {
        return "a pool's counts of rows are out of order";
    }
    uint32_t filled = 0;
    for (uint32_t row = 0; row < pool->rows; row++) {
        uint32_t slot = pool->slots[row];
        if (!index_leads_to(pool, slot, row)) {
            return "a pool's index doesn't lead to a slot's row";
        }
        if (row > 0 && row < pool->sorted_rows && pool->slots[row - 1] >= slot) {
            return "a pool's sorted rows aren't in slot order";
        }
        if (pool_has(pool, slot)) {
            filled++;
        } else if (!hole_is_empty(pool, row)) {
            return "a hole in a pool has a flag or owns a value";
        }
    }
    if (filled != pool->count || count_members(&pool->present) != pool->count) {
        return "a pool's count, rows and `present` disagree";
    }
    if (!is_subset(&pool->added, &pool->present)) {
        return "a pool has an absent slot in `added`";
    }
    return NULL;
}

/* A list that loops comes back to its first child, or reaches another from a second side. */
static bool children_are_linked(const Hierarchy *hierarchy, uint32_t parent)
{
    uint32_t first = hierarchy->nodes[parent].first_child;
    uint32_t previous = 0;
    for (uint32_t child = first; child != 0; child = hierarchy->nodes[child].next) {
        HierarchyNode node = hierarchy_node(hierarchy, child);
        if (node.parent != parent ||
            (previous != 0 && (child == first || node.previous != previous))) {
            return false;
        }
        previous = child;
    }
    return first == 0 || hierarchy->nodes[first].previous == previous;
}

static uint32_t count_descendants(const Hierarchy *hierarchy, uint32_t root)
{
    uint32_t count = 0;
    for (uint32_t slot = hierarchy_next_within(hierarchy, root, root); slot != 0;
         slot = hierarchy_next_within(hierarchy, root, slot)) {
        count++;
    }
    return count;
}

static const char *validate_hierarchy(const Hierarchy *hierarchy, const Entities *entities)
{
    uint32_t children = 0;
    for (uint32_t slot = 0; slot < hierarchy->capacity; slot++) {
        HierarchyNode node = hierarchy->nodes[slot];
        if ((node.parent != 0 || node.first_child != 0) && !bitset_has(&entities->alive, slot)) {
            return "a vacant slot has a parent or a child";
        }
        if (node.parent == 0 && (node.next != 0 || node.previous != 0)) {
            return "a root has a sibling";
        }
        if (!children_are_linked(hierarchy, slot)) {
            return "a list of children is badly linked";
        }
        children += node.parent != 0;
    }
    uint32_t reached = 0;
    for (uint32_t slot = 1; slot < hierarchy->capacity; slot++) {
        if (hierarchy->nodes[slot].parent == 0) {
            reached += count_descendants(hierarchy, slot);
        }
    }
    return reached == children ? NULL : "a child can't be reached from any root";
}

static const char *validate_component(const Store *store, const Pool *pool)
{
    if (!is_subset(&pool->present, &store->entities.alive)) {
        return "a vacant slot has a component";
    }
    BITSET_EACH (slot, &pool->present) {
        if (!(store->entities.slots.items[slot].pool_hints >>
                  (pool->schema->index % POOL_HINT_BITS) &
              1)) {
            return "a slot's hints leave out one of its components";
        }
    }
    return validate_pool(pool);
}

static const char *validate_resource(const Pool *pool)
{
    if (bitset_next(&pool->present, RESOURCE_SLOT + 1) != BITSET_END) {
        return "an entity has a resource";
    }
    return validate_pool(pool);
}

static const char *validate_hidden(const Store *store)
{
    const Entities *entities = &store->entities;
    if (!is_subset(&entities->disabled, &entities->hidden) ||
        !is_subset(&entities->hidden, &entities->alive) ||
        !is_subset(&entities->owns_enabled, &entities->alive)) {
        return "a disabled slot isn't hidden, or is vacant";
    }
    BITSET_EACH (slot, &entities->alive) {
        uint32_t parent = hierarchy_node(&store->hierarchy, slot).parent;
        if (bitset_has(&entities->hidden, slot) !=
            (bitset_has(&entities->disabled, slot) || bitset_has(&entities->hidden, parent))) {
            return "`hidden` disagrees with the hierarchy";
        }
    }
    return NULL;
}

const char *validate_store(const Store *store)
{
    const char *problem = validate_entities(&store->entities);
    for (uint32_t i = 0; !problem && i < store->component_count; i++) {
        problem = validate_component(store, &store->components[i]);
    }
    for (uint32_t i = 0; !problem && i < store->resource_count; i++) {
        problem = validate_resource(&store->resources[i]);
    }
    if (!problem) {
        problem = validate_hierarchy(&store->hierarchy, &store->entities);
    }
    return problem ? problem : validate_hidden(store);
}

static bool is_listed(System *const *list, uint32_t count, const System *system)
{
    for (uint32_t i = 0; i < count; i++) {
        if (list[i] == system) {
            return true;
        }
    }
    return false;
}

static const char *validate_system(const Schedule *schedule, const System *system,
                                   const Entities *entities)
{
    if (!is_listed(schedule->order, schedule->count, system)) {
        return "a system is missing from the order";
    }
    for (uint32_t i = 0; i < system->spec->handled.count; i++) {
        const SystemList *handlers = &schedule->handlers[system->spec->handled.items[i]->index];
        if (!is_listed(handlers->items, handlers->count, system)) {
            return "a system is missing from an event's handlers";
        }
    }
    if (system->inbox.delivered > system->inbox.events.count ||
        system->tracker.delivered > system->tracker.removals.count) {
        return "a system was delivered more than it had waiting";
    }
    if (!is_subset(&system->tracker.known, &entities->alive)) {
        return "a system knows of a vacant slot";
    }
    if (!is_subset(&system->filter.known, &entities->alive)) {
        return "a system remembers the values of a vacant slot";
    }
    return NULL;
}

const char *validate_schedule(const Schedule *schedule, const Entities *entities)
{
    for (uint32_t i = 0; i < schedule->count; i++) {
        const char *problem = validate_system(schedule, &schedule->systems[i], entities);
        if (problem) {
            return problem;
        }
    }
    for (uint32_t i = 1; i < schedule->count; i++) {
        if (schedule->order[i - 1]->spec->phase > schedule->order[i]->spec->phase) {
            return "the systems aren't in the order of their phases";
        }
    }
    return NULL;
}

void validate_or_abort(const World *world)
{
    if (!VALIDATING) {
        return;
    }
    const char *problem = validate_store(&world->store);
    if (!problem) {
        problem = validate_schedule(&world->schedule, &world->store.entities);
    }
    if (problem) {
        fprintf(stderr, "tessera: broken invariant: %s\n", problem);
        abort();
    }
}

void validate_after_tick(const World *world)
{
    if (VALIDATING &&
        world->clock.tick % (1 + world->store.entities.slots.count / SLOTS_A_TICK) == 0) {
        validate_or_abort(world);
    }
}
