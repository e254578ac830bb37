#include "instance/spawn.h"

bool live_can_spawn(const Live *live, const Prefab *prefab, Buffer *why_not)
{
    const Entities *entities = &live->world.store.entities;
    uint64_t size = prefab ? prefab->blueprint->size : 1;
    if (prefab && prefab->abstract) {
        buffer_format(why_not, "%s is abstract: it can be extended, not spawned", prefab->name);
    } else if (prefab && prefab->dangling) {
        const Link *link = prefab->dangling;
        buffer_format(why_not,
                      "%s can't be spawned by itself: it names '%s' (%s:%u), which is neither in "
                      "it nor in the scene",
                      prefab->name, link->path, link->place.source->path, link->place.line);
    } else if (entities->count + size > MAX_ENTITIES || entities_full(entities)) {
        buffer_add(why_not, "this spawn is past the limit of 16 million entities");
    } else {
        return true;
    }
    return false;
}

static bool fill_instance(Live *live, uint32_t slot, Birth birth, uint32_t parent);

static uint32_t create_slot(Live *live)
{
    return entity_slot(entities_create(&live->world.store.entities, live->memory));
}

uint32_t live_create_instance(Live *live, Birth birth, uint32_t parent)
{
    uint32_t slot = create_slot(live);
    return slot != 0 && fill_instance(live, slot, birth, parent) ? slot : 0;
}

static bool create_children(Live *live, uint32_t slot, const Blueprint *blueprint)
{
    for (uint32_t i = 0; i < blueprint->member_count; i++) {
        uint32_t origin =
            live_member_origin(live, live->births[slot].origin, &blueprint->members[i]);
        for (uint32_t copy = 1; copy <= blueprint->members[i].count; copy++) {
            if (origin == NOT_FOUND ||
                live_create_instance(live, (Birth){origin, copy}, slot) == 0) {
                return false;
            }
        }
    }
    return true;
}

static bool fill_instance(Live *live, uint32_t slot, Birth birth, uint32_t parent)
{
    Store *store = &live->world.store;
    /* A child that fails before it is attached would be out of its root's reach. */
    if (parent != 0 && !hierarchy_attach(&store->hierarchy, live->memory, slot, parent)) {
        store_destroy(store, slot);
        return false;
    }
    if (!live_record_birth(live, slot, birth)) {
        return false;
    }
    const Blueprint *blueprint = live->origins.items[birth.origin].blueprint;
    for (uint32_t i = 0; blueprint && i < blueprint->part_count; i++) {
        const Part *part = &blueprint->parts[i];
        if (store_add_from(store, &store->components[part->schema->index], slot,
                           part_values(part, birth.copy), NULL) == NOT_FOUND) {
            return false;
        }
    }
    return !blueprint || create_children(live, slot, blueprint);
}

static bool bind_part(Live *live, uint32_t slot, const Part *part)
{
    const Pool *pool = store_pool(&live->world.store, part->schema);
    LinkScope scope;
    const Binder *binder = link_scope_init_indexed(&scope, live, slot);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        Value value;
        if (template_has_links(column->type, part->values[i])) {
            if (!value_instantiate(live->memory, column->type, part->values[i], binder, &value)) {
                return false;
            }
            column_replace(column, pool_row(pool, slot), value);
        }
    }
    return true;
}

bool live_bind_instance(Live *live, uint32_t root)
{
    const Blueprint *blueprint = live_origin(live, root)->blueprint;
    if (!blueprint || !blueprint->has_links) {
        return true;
    }
    for (uint32_t i = 0; i < blueprint->part_count; i++) {
        if (!bind_part(live, root, &blueprint->parts[i])) {
            return false;
        }
    }
    CHILDREN_EACH (child, &live->world.store.hierarchy, root) {
        if (!live_bind_instance(live, child)) {
            return false;
        }
    }
    return true;
}

Entity live_spawn(Live *live, const Prefab *prefab)
{
    uint32_t origin = prefab ? live_prefab_origin(live, prefab) : ORIGIN_NONE;
    uint32_t slot = origin != NOT_FOUND ? create_slot(live) : 0;
    if (slot == 0) {
        return 0;
    }
    bool whole = fill_instance(live, slot, (Birth){origin, 1}, 0);
    if (whole && prefab && prefab->blueprint->has_links) {
        whole = live_bind_instance(live, slot);
        live_end_binding(live);
    }
    if (!whole) {
        store_destroy(&live->world.store, slot);
    }
    return whole ? store_entity(&live->world.store, slot) : 0;
}

uint32_t live_add(Live *live, uint32_t slot, Pool *pool)
{
    const Part *part = blueprint_find_part(live_origin(live, slot)->blueprint, pool->schema);
    LinkScope scope;
    uint32_t row = store_add_from(
        &live->world.store, pool, slot,
        part ? part_values(part, live->births[slot].copy) : pool->schema->defaults,
        pool->schema->record.holds_entities ? link_scope_init(&scope, live, slot) : NULL);
    if (row != NOT_FOUND) {
        bitset_add(&pool->added, slot);
    }
    return row;
}
