/* Merges `enabled` as values.c merges a field. */
#include "ecs/enabled.h"

#include "instance/clone.h"
#include "instance/derive.h"
#include "reload/migration.h"

static bool shows_flag(const void *disabled, const Blueprint *old, const Blueprint *next)
{
    return next->disabled == *(const bool *)disabled && old->disabled != next->disabled;
}

static ReportLine *describe_edit(Migration *migration, uint32_t origin, const Blueprint *old,
                                 const Blueprint *next, bool was_disabled, bool is_disabled)
{
    Buffer *text = &migration->text;
    buffer_clear(text);
    if (old->pins_enabled || next->pins_enabled) {
        migration_write_label(migration, origin, true, text);
    } else {
        migration_write_edit_label(migration, origin, false, (EditTest){shows_flag, &is_disabled},
                                   text);
    }
    buffer_format(text, ".enabled %s", was_disabled ? "false" : "true");
    if (was_disabled != is_disabled) {
        buffer_format(text, " -> %s", is_disabled ? "false" : "true");
    } else {
        buffer_format(text, " is %s in its own body", next->pins_enabled ? "now" : "no longer");
    }
    return report_line(&migration->report, text);
}

static bool overrules_play(const Blueprint *old, const Blueprint *next)
{
    bool is_rewritten = old->enabled_text == 0 || old->enabled_text != next->enabled_text;
    return old->pins_enabled != next->pins_enabled || (next->pins_enabled && is_rewritten);
}

static Outcome merge(Migration *migration, uint32_t slot, bool forced)
{
    Store *store = &migration->next->ecs.store;
    Entities *entities = &store->entities;
    bool changed =
        bitset_has(&entities->disabled, slot) != derive_is_disabled(migration->old, slot) ||
        bitset_has(&entities->owns_enabled, slot);
    if (changed && !forced) {
        migration_require(migration, bitset_reserve(&entities->owns_enabled, store->memory, slot));
        bitset_add(&entities->owns_enabled, slot);
        return OUTCOME_KEPT_CHANGED;
    }
    bitset_remove(&entities->owns_enabled, slot);
    migration_require(migration,
                      enabled_set(store, slot, !derive_is_disabled(migration->next, slot)));
    return OUTCOME_UPDATED;
}

void migrate_enabled(Migration *migration)
{
    ReportLine **lines = NULL; /* By old origin, and then by the new value. */
    BITSET_EACH (slot, &migration->affected) {
        uint32_t origin = migration->old->spawn_records[slot].origin;
        /* One with no body is here only because its components' defaults are formulas. */
        if (slot == RESOURCE_SLOT || origin == ORIGIN_NONE || !migration_keeps(migration, slot) ||
            migration->mappings[origin].change != ORIGIN_EDITED) {
            continue;
        }
        const Blueprint *old = instance_origin(migration->old, slot)->blueprint;
        const Blueprint *next = instance_origin(migration->next, slot)->blueprint;
        bool was_disabled = derive_is_disabled(migration->old, slot);
        bool is_disabled = derive_is_disabled(migration->next, slot);
        bool forced = overrules_play(old, next) && !clone_contains(migration->old, slot);
        if (was_disabled == is_disabled && (!forced || old->pins_enabled == next->pins_enabled)) {
            continue;
        }
        if (!lines) {
            lines = ARENA_NEW(&migration->scratch, ReportLine *,
                              (size_t)migration->old->origins.count * 2);
        }
        ReportLine **line = &lines[(size_t)origin * 2 + is_disabled];
        if (!*line) {
            *line = describe_edit(migration, origin, old, next, was_disabled, is_disabled);
        }
        (*line)->counts[merge(migration, slot, forced)]++;
    }
}
