/* Looks over the new world for values that the edit has left without a meaning. */
#include "instance/entity_paths.h"
#include "reload/convert.h"
#include "reload/migration.h"
#include "types/explain.h"

static void fail_field(Migration *migration, const Pool *pool, uint32_t field, uint32_t slot,
                       uint32_t count)
{
    const Schema *old_schema = migration->predecessors[pool->schema->kind][pool->schema->index];
    const Pool *old = store_pool(&migration->old->ecs.store, old_schema);
    const Column *column =
        &old->columns[convert_predecessor(&old_schema->record, &pool->schema->record, field)];
    const Field *declared = &pool->schema->record.fields[field];
    Buffer *text = &migration->text;
    buffer_clear(text);
    buffer_add(text, column->type->kind == KIND_ENTITY ? "entity " : "");
    entity_path_describe_value(migration->old, column->type,
                               column_get(column, pool_row(old, slot)), text);
    if (slot != RESOURCE_SLOT) {
        buffer_add(text, " on entity ");
        entity_path_describe(migration->old, store_entity(&migration->old->ecs.store, slot), text);
    }
    if (count > 1) {
        buffer_format(text, " (and %u more)", count - 1);
    }
    diag_error(migration->diagnostics, declared->place,
               "%s.%s can't become this %s: the live value %s doesn't fit. %s", pool->schema->name,
               declared->name, KIND_NAMES[declared->type->kind], buffer_string(text),
               declared->type->kind == KIND_ENUM && column->kind == KIND_ENUM
                   ? "Keep it in 'values' until a script has replaced it"
                   : "To start the field afresh, give it a new name");
}

static void fail_in_pool(Migration *migration, const Pool *pool)
{
    for (uint32_t field = 0; field < pool->column_count; field++) {
        uint32_t first = 0;
        uint32_t count = 0;
        BITSET_EACH (slot, &pool->present) {
            if (!(pool_field_flags(pool, pool_row(pool, slot))[field] & FIELD_FLAG_INVALID)) {
                continue;
            }
            if (count == 0) {
                first = slot;
            }
            count++;
        }
        if (count > 0) {
            fail_field(migration, pool, field, first, count);
        }
    }
}

void migrate_check_values(Migration *migration)
{
    const Store *store = &migration->next->ecs.store;
    for (uint32_t i = 0; migration->has_invalid_values && i < store->component_count; i++) {
        fail_in_pool(migration, &store->components[i]);
    }
    for (uint32_t i = 0; migration->has_invalid_values && i < store->resource_count; i++) {
        fail_in_pool(migration, &store->resources[i]);
    }
}

static bool holds_prefabs(const Type *type)
{
    if (type->kind == KIND_LIST || type->kind == KIND_MAP) {
        return holds_prefabs(type->of);
    }
    for (uint32_t i = 0; type->kind == KIND_RECORD && i < type->count; i++) {
        if (holds_prefabs(type->fields[i].type)) {
            return true;
        }
    }
    return type->kind == KIND_PREFAB;
}

static void warn_in_value(Migration *migration, const FieldPath *field, const Type *type,
                          Value value)
{
    if (type->kind == KIND_MAP) {
        container_sort(value.container);
    }
    for (uint32_t i = 0; kind_is_container(type->kind) && i < value.container->count; i++) {
        warn_in_value(migration, field, type_of_item(type, i), value.container->items[i]);
    }
    if (type->kind != KIND_PREFAB || !value.text ||
        definition_find_prefab(migration->next->definition, value.text->bytes,
                               value.text->length)) {
        return;
    }
    buffer_clear(&migration->text);
    field_path_write(field, &migration->text);
    buffer_format(&migration->text, " still names %s, which is no longer a prefab",
                  value.text->bytes);
    report_warning(&migration->report, &migration->text, OUTCOME_KEPT);
}

static void warn_in_pool(Migration *migration, const Pool *pool)
{
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        const FieldPath field = {&(FieldPath){.name = pool->schema->name},
                                 pool->schema->record.fields[i].name, 0};
        if (!holds_prefabs(column->type)) {
            continue;
        }
        BITSET_EACH (slot, &pool->present) {
            warn_in_value(migration, &field, column->type,
                          column_get(column, pool_row(pool, slot)));
        }
    }
}

void migrate_check_prefabs(Migration *migration)
{
    const Store *store = &migration->next->ecs.store;
    for (uint32_t i = 0; !migration->report.silent && i < store->component_count; i++) {
        warn_in_pool(migration, &store->components[i]);
    }
    for (uint32_t i = 0; !migration->report.silent && i < store->resource_count; i++) {
        warn_in_pool(migration, &store->resources[i]);
    }
}
