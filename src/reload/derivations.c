/* Gives the new world's entities their derivations. */
#include "instance/derive.h"
#include "reload/migration.h"

/* Whether a derivation's fields, known by their indexes, and its formulas' checks mean what they
 * did. A save's definition has no hash, so a restore runs every formula. */
static bool declares_alike(const Migration *migration)
{
    const Definition *old = migration->old->definition;
    bool alike = old->is_resolved && !migration->keep &&
                 old->declarations_hash == migration->next->definition->declarations_hash;
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        for (uint32_t i = 0; alike && i < old->catalog.schemas[kind].count; i++) {
            alike = !migration->redeclared[kind][i] && migration->successors[kind][i]->index == i;
        }
    }
    return alike;
}

static DeriveResult derive_slot(Migration *migration, uint32_t slot, bool is_quiet)
{
    bool is_root =
        slot == RESOURCE_SLOT || instance_origin(migration->next, slot)->parent == ORIGIN_NONE;
    DeriveResult result =
        derive(migration->next, &(DeriveRequest){.slot = slot,
                                                 .earlier = migration->old,
                                                 .room = is_root ? &migration->room : NULL,
                                                 .diagnostics = migration->diagnostics,
                                                 .is_quiet = is_quiet});
    migration_require(migration, result != DERIVE_OUT_OF_MEMORY);
    return result;
}

static void derive_afresh(Migration *migration, uint32_t slot)
{
    if (derive_slot(migration, slot, true) == DERIVE_FAILED) {
        ARENA_PUSH(&migration->scratch, migration->underived, slot);
    }
    bitset_add(&migration->affected, slot);
}

static void migrate_slot(Migration *migration, uint32_t slot, bool may_share)
{
    Derivation *old = instance_derivation(migration->old, slot);
    if (old && may_share &&
        migration->mappings[migration->old->spawn_records[slot].origin].derives_alike) {
        migration_require(migration, derive_set(migration->next, slot, derivation_retain(old)));
    } else if (old || instance_origin(migration->next, slot)->derives) {
        derive_afresh(migration, slot);
    }
}

/* A script may have added a component whose defaults have only now come to vary. */
static void derive_for_defaults(Migration *migration, const Pool *pool)
{
    BITSET_EACH (slot, &pool->present) {
        if (!instance_derivation(migration->next, slot) &&
            !blueprint_find_component(instance_origin(migration->next, slot)->blueprint,
                                      pool->schema)) {
            derive_afresh(migration, slot);
        }
    }
}

void migrate_derivations(Migration *migration)
{
    const Definition *definition = migration->next->definition;
    const Store *store = &migration->next->ecs.store;
    if (!migration->old->deriver && definition->formulas.count == 0 &&
        definition->params.count == 0) {
        return;
    }
    bool may_share = declares_alike(migration);
    migration->room = MAX_ENTITIES;
    migrate_slot(migration, RESOURCE_SLOT, false);
    BITSET_EACH (slot, &store->entities.alive) {
        migrate_slot(migration, slot, may_share);
    }
    for (uint32_t i = 0; i < store->component_count; i++) {
        if (store->components[i].schema->recipes) {
            derive_for_defaults(migration, &store->components[i]);
        }
    }
}

bool migration_check_derivations(Migration *migration)
{
    bool is_sound = true;
    for (uint32_t i = 0; i < migration->underived.count; i++) {
        uint32_t slot = migration->underived.items[i];
        if (migration_keeps(migration, slot) &&
            derive_slot(migration, slot, false) == DERIVE_FAILED) {
            is_sound = false;
        }
    }
    return is_sound;
}
