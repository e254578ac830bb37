/* Carries what a system's `changed` remembers. Where there is nothing to compare a slot with, the
 * slot is forgotten, and so is visited as new. */
#include "reload/convert.h"
#include "reload/migration.h"

static const WatchedComponent *component_before(const Migration *migration, const ChangeFilter *old,
                                                const WatchedComponent *next)
{
    return change_filter_find_component(
        old, migration->predecessors[SCHEMA_COMPONENT][next->pool->schema->index]);
}

static const WatchedField *field_before(const WatchedComponent *old, const WatchedComponent *next,
                                        uint32_t field)
{
    return change_filter_find_field(
        old, convert_predecessor(&old->pool->schema->record, &next->pool->schema->record, field));
}

static bool watches_more(const Migration *migration, const ChangeFilter *old,
                         const ChangeFilter *next)
{
    for (uint32_t i = 0; i < next->components.count; i++) {
        const WatchedComponent *component = &next->components.items[i];
        const WatchedComponent *before = component_before(migration, old, component);
        if (!before) {
            return true;
        }
        for (uint32_t j = 0; j < component->fields.count; j++) {
            if (!field_before(before, component, component->fields.items[j].field)) {
                return true;
            }
        }
    }
    return false;
}

/* A filter never changes a value in place, so the two may share them. */
static void migrate_field(const Migration *migration, const Bitset *had, const WatchedField *old,
                          const WatchedField *next, Bitset *known)
{
    BITSET_EACH (slot, had) {
        Value value;
        Conversion result = convert_value(migration, old->values.type, next->values.type,
                                          column_get(&old->values, slot), &value);
        migration_require(migration, result != CONVERSION_OUT_OF_MEMORY);
        if (result == CONVERTED) {
            change_filter_put(next, slot, value);
        } else {
            bitset_remove(known, slot);
        }
    }
}

void migration_carry_filter(const Migration *migration, const ChangeFilter *old, ChangeFilter *next)
{
    if (!change_filter_is_used(next) || old->capacity == 0 || watches_more(migration, old, next)) {
        return;
    }
    uint32_t words = old->capacity / 64;
    migration_require(migration, change_filter_reserve(next, old->capacity - 1));
    memcpy(next->known.words, old->known.words, words * sizeof(uint64_t));
    for (uint32_t i = 0; i < next->components.count; i++) {
        WatchedComponent *component = &next->components.items[i];
        const WatchedComponent *before = component_before(migration, old, component);
        for (uint32_t word = 0; word < words; word++) {
            component->had.words[word] = before->had.words[word] & old->known.words[word];
        }
        for (uint32_t j = 0; j < component->fields.count; j++) {
            const WatchedField *field = &component->fields.items[j];
            migrate_field(migration, &component->had, field_before(before, component, field->field),
                          field, &next->known);
        }
    }
}
