/* Merges `enabled` as values.c merges a field. */
#include "ecs/enabled.h"

#include "instance/clone.h"
#include "reload/migration.h"

static bool shows_flag(const void *disabled, const Blueprint *old, const Blueprint *next)
{
    return next->disabled == *(const bool *)disabled && old->disabled != next->disabled;
}

static ReportLine *describe_edit(Migration *migration, uint32_t origin, const Blueprint *old,
                                 const Blueprint *next)
{
    Buffer *text = &migration->text;
    buffer_clear(text);
    if (old->pins_enabled || next->pins_enabled) {
        migration_write_label(migration, origin, true, text);
    } else {
        migration_write_edit_label(migration, origin, false,
                                   (EditTest){shows_flag, &next->disabled}, text);
    }
    buffer_format(text, ".enabled %s", old->disabled ? "false" : "true");
    if (old->disabled != next->disabled) {
        buffer_format(text, " -> %s", next->disabled ? "false" : "true");
    } else {
        buffer_format(text, " is %s in its own body", next->pins_enabled ? "now" : "no longer");
    }
    return report_line(&migration->report, text);
}

static Outcome merge(Migration *migration, uint32_t slot, const Blueprint *old,
                     const Blueprint *next, bool forced)
{
    Store *store = &migration->next->ecs.store;
    Entities *entities = &store->entities;
    bool changed = bitset_has(&entities->disabled, slot) != old->disabled ||
                   bitset_has(&entities->owns_enabled, slot);
    if (changed && !forced) {
        migration_require(migration, bitset_reserve(&entities->owns_enabled, store->memory, slot));
        bitset_add(&entities->owns_enabled, slot);
        return OUTCOME_KEPT_CHANGED;
    }
    bitset_remove(&entities->owns_enabled, slot);
    migration_require(migration, enabled_set(store, slot, !next->disabled));
    return OUTCOME_UPDATED;
}

void migrate_enabled(Migration *migration)
{
    ReportLine **lines = NULL; /* By old origin. */
    BITSET_EACH (slot, &migration->affected) {
        uint32_t origin = migration->old->spawn_records[slot].origin;
        if (slot == RESOURCE_SLOT || !migration_keeps(migration, slot) ||
            migration->mappings[origin].change != ORIGIN_EDITED) {
            continue;
        }
        const Blueprint *old = instance_origin(migration->old, slot)->blueprint;
        const Blueprint *next = instance_origin(migration->next, slot)->blueprint;
        bool forced =
            (old->pins_enabled || next->pins_enabled) && !clone_contains(migration->old, slot);
        if (old->disabled == next->disabled &&
            (!forced || old->pins_enabled == next->pins_enabled)) {
            continue;
        }
        if (!lines) {
            lines = ARENA_NEW(&migration->scratch, ReportLine *, migration->old->origins.count);
        }
        if (!lines[origin]) {
            lines[origin] = describe_edit(migration, origin, old, next);
        }
        lines[origin]->counts[merge(migration, slot, old, next, forced)]++;
    }
}
