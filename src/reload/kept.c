/* A switch of scene is a reload that keeps only what play has named. */
#include "ecs/enabled.h"
#include "reload/convert.h"
#include "reload/migration.h"

void keep_set_mark(const KeepSet *keep, const Store *store, bool *kept)
{
    for (uint32_t i = 0; i < keep->entities.count; i++) {
        Entity entity = keep->entities.items[i];
        uint32_t root =
            store_alive(store, entity) && !kept[entity_slot(entity)] ? entity_slot(entity) : 0;
        for (uint32_t slot = root; slot != 0;
             slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
            kept[slot] = true;
        }
    }
}

static void assign_slot(const Migration *migration, uint32_t slot, SlotState state)
{
    Entities *entities = &migration->next->ecs.store.entities;
    migration_require(migration, entities_assign(entities, migration->next->memory,
                                                 entities_at(entities, slot), state));
}

static void settle_reserved_ids(const Migration *migration, const bool *kept)
{
    const Entities *old = &migration->old->ecs.store.entities;
    BITSET_EACH (slot, &old->away) {
        if (migration->keep->forgets) {
            assign_slot(migration, slot, SLOT_FREE);
        }
    }
    BITSET_EACH (slot, &old->alive) {
        if (migration->keep->remembers && !kept[slot]) {
            assign_slot(migration, slot, SLOT_AWAY);
        }
    }
}

static void destroy_all_but_kept(Migration *migration)
{
    Store *store = &migration->next->ecs.store;
    bool *kept = ARENA_NEW(&migration->scratch, bool, store->entities.slots.count);
    keep_set_mark(migration->keep, store, kept);
    BITSET_EACH (slot, &store->entities.alive) {
        if (kept[slot] && !kept[hierarchy_node(&store->hierarchy, slot).parent]) {
            migration_require(migration, enabled_set_parent(store, slot, 0));
        }
    }
    BITSET_EACH (slot, &store->entities.alive) {
        if (!kept[slot]) {
            migration_destroy(migration, slot);
        }
    }
    settle_reserved_ids(migration, kept);
}

/* A switch reports nothing else, since all is new, but these are values that play asked to keep. */
static void warn_of_lost_kept(const Migration *migration, const Schema *old)
{
    const Schema *next = migration->successors[old->kind][old->index];
    bool wanted =
        old->kind == SCHEMA_RESOURCE && bitset_has(&migration->keep->resources, old->index);
    BITSET_EACH (slot, &store_pool(&migration->old->ecs.store, old)->present) {
        wanted |= slot != RESOURCE_SLOT && migration_keeps(migration, slot);
    }
    const char *path = migration->next->definition->path;
    if (wanted && !next) {
        diag_warning(migration->diagnostics, (SourceLoc){0},
                     "%s can't be kept: %s doesn't declare it", old->name, path);
    }
    for (uint32_t i = 0; wanted && next && i < old->record.count; i++) {
        if (!convert_has_successor(&old->record, &next->record, i)) {
            diag_warning(migration->diagnostics, (SourceLoc){0},
                         "%s.%s can't be kept: %s doesn't declare it", old->name,
                         old->record.fields[i].name, path);
        }
    }
}

void migrate_destroy_unkept(Migration *migration)
{
    ASSERT(migration->keep);
    const Catalog *old = &migration->old->definition->catalog;
    destroy_all_but_kept(migration);
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        for (uint32_t i = 0; i < old->schemas[kind].count; i++) {
            warn_of_lost_kept(migration, old->schemas[kind].items[i]);
        }
    }
}
