/* A switch of scene is a reload that keeps only what play has named. */
#include "reload/convert.h"
#include "reload/migration.h"

static void destroy_all_but_luggage(Migration *migration)
{
    Store *store = &migration->next->world.store;
    bool *kept = ARENA_NEW(&migration->scratch, bool, store->entities.slots.count);
    for (uint32_t i = 0; i < migration->luggage->entities.count; i++) {
        Entity entity = migration->luggage->entities.items[i];
        uint32_t root =
            store_alive(store, entity) && !kept[entity_slot(entity)] ? entity_slot(entity) : 0;
        for (uint32_t slot = root; slot != 0;
             slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
            kept[slot] = true;
        }
    }
    BITSET_EACH (slot, &store->entities.alive) {
        if (kept[slot] && !kept[hierarchy_kin(&store->hierarchy, slot).parent]) {
            hierarchy_detach(&store->hierarchy, slot);
        }
    }
    BITSET_EACH (slot, &store->entities.alive) {
        migration_require(migration, kept[slot] || store_destroy(store, slot));
    }
}

/* A switch reports nothing else, since all is new, but these are values that play asked to keep. */
static void warn_of_lost_luggage(const Migration *migration, const Schema *old)
{
    const Schema *next = migration->successors[old->role][old->index];
    bool wanted =
        old->role == ROLE_RESOURCE && bitset_has(&migration->luggage->resources, old->index);
    BITSET_EACH (slot, &store_pool(&migration->old->world.store, old)->present) {
        wanted |= slot != RESOURCE_SLOT && migration_keeps(migration, slot);
    }
    const char *path = migration->next->definition->path;
    if (wanted && !next) {
        diag_warning(migration->diagnostics, (Place){0}, "%s can't be kept: %s doesn't declare it",
                     old->name, path);
    }
    for (uint32_t i = 0; wanted && next && i < old->record.count; i++) {
        if (!field_has_successor(&old->record, &next->record, i)) {
            diag_warning(migration->diagnostics, (Place){0},
                         "%s.%s can't be kept: %s doesn't declare it", old->name,
                         old->record.fields[i].name, path);
        }
    }
}

void unpack_luggage(Migration *migration)
{
    const Catalog *old = &migration->old->definition->catalog;
    destroy_all_but_luggage(migration);
    for (Role role = ROLE_COMPONENT; role <= ROLE_RESOURCE; role++) {
        for (uint32_t i = 0; i < old->schemas[role].count; i++) {
            warn_of_lost_luggage(migration, old->schemas[role].items[i]);
        }
    }
}
