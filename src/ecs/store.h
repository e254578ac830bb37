/* Entities, their components and their hierarchy, and the resources. Every change is immediate. */
#ifndef ECS_STORE_H
#define ECS_STORE_H

#include "ecs/entities.h"
#include "ecs/hierarchy.h"
#include "ecs/identity.h"
#include "ecs/pool.h"
#include "ecs/write_watch.h"
#include "types/scalar.h"

typedef struct Cascade Cascade;
typedef struct Tracker Tracker;
typedef struct ValueIndex ValueIndex;

typedef struct Store {
    Memory *memory;
    const Catalog *catalog;
    Entities entities;
    Hierarchy hierarchy;
    Pool *components;
    Pool *resources; /* Each has at most one row, that of RESOURCE_SLOT. */
    uint32_t component_count;
    uint32_t resource_count;
    ARRAY(Tracker *) trackers;
    ARRAY(Bitset *) sets_of_living; /* Others' sets, from which a destroyed slot is removed. */
    ARRAY(ValueIndex *) indexes;
    Cascade *cascade;       /* See ecs/links.h. */
    bool cascade_broke_off; /* For lack of memory. Whoever reports that clears this. */
    bool follows_links;     /* One of the indexes is of a field that holds entities. */
    /* Rises with each add, remove and destroy, when slots are hidden or shown, and when rows move.
     */
    uint64_t structure_version;
    WriteWatch watch;
    /* Whoever names entities sets these, so that `removed` can be told who has gone. */
    bool (*identify)(const void *namer, uint32_t slot, Identity *out);
    const void *namer;
} Store;

/* Every write to a row that exists goes through one of the next three functions, and all end in the
 * first. Only the filling of a new row, by column_fill, doesn't.
 *
 * This one is for a loop that writes consecutive cells of a column itself. It bypasses the watch,
 * so it is not for anything that a script can call. */
static inline void store_note_rows(Store *store, const Pool *pool, uint32_t field,
                                   uint32_t first_row, uint32_t count)
{
    (void)store;
    ASSERT(field < pool->column_count && first_row + count <= pool->rows);
    column_note_rows(&pool->columns[field], first_row, count);
}

/* For one cell that the caller changes in place, such as a list, a map or a record. */
static inline void store_note_write(Store *store, const Pool *pool, uint32_t field, uint32_t slot,
                                    uint32_t row)
{
    ASSERT(pool_has(pool, slot) && pool_row(pool, slot) == row);
    write_watch_note(&store->watch, slot);
    store_note_rows(store, pool, field, row, 1);
}

/* Releases what the cell held, and takes the value over. */
static inline void store_write(Store *store, const Pool *pool, uint32_t field, uint32_t slot,
                               uint32_t row, Value value)
{
    const Column *column = &pool->columns[field];
    column_release(column, row);
    column_fill(column, row, value);
    store_note_write(store, pool, field, slot, row);
}

/* store_write, for a field of the type float. */
static inline void store_write_real(Store *store, const Pool *pool, uint32_t field, uint32_t slot,
                                    double real)
{
    ASSERT(pool->columns[field].kind == KIND_FLOAT);
    uint32_t row = pool_row(pool, slot);
    ((double *)pool->columns[field].cells)[row] = scalar_canonical_real(real);
    store_note_write(store, pool, field, slot, row);
}

/* After a failure, the store must still be freed. */
bool store_init(Store *store, Memory *memory, const Catalog *catalog);
void store_free(Store *store);

static inline Pool *store_pool(const Store *store, const Schema *schema)
{
    return &(schema->kind == SCHEMA_RESOURCE ? store->resources : store->components)[schema->index];
}

static inline bool store_alive(const Store *store, Entity entity)
{
    return entities_alive(&store->entities, entity);
}

static inline Entity store_entity(const Store *store, uint32_t slot)
{
    return slot == 0 ? 0 : entities_at(&store->entities, slot);
}

/* Gives a slot a component that it lacks, and returns the row, whose cells the caller must fill.
 * NOT_FOUND when memory ran out. */
uint32_t store_add(Store *store, Pool *pool, uint32_t slot);

/* As store_add, with the row filled from a literal for each field. */
uint32_t store_add_from(Store *store, Pool *pool, uint32_t slot, const Value *literals,
                        const LinkResolver *resolver);

/* These fail only when there is no memory for what a system's `removed` will be shown. Play
 * destroys through links_destroy, since this does nothing about the links to the entity. */
bool store_remove(Store *store, Pool *pool, uint32_t slot);
bool store_destroy(Store *store, uint32_t slot); /* Its descendants too, children first. */

/* The field's index, which lasts as long as the store and is built at its first refresh. NULL when
 * memory ran out. */
ValueIndex *store_index(Store *store, Pool *pool, uint32_t field);

/* Walks a slot's components, in no useful order. Start with NULL; NULL is the end. */
Pool *store_next_component(const Store *store, uint32_t slot, const Pool *previous);

/* Works out the slots' hints afresh, after pools were filled other than by store_add. */
void store_rebuild_hints(Store *store);

/* For between ticks: frees the slots of destroyed entities and compacts the pools that need it. */
void store_end_tick(Store *store);

#endif
