/* Looks over the new world for values that the edit has left without a meaning. */
#include "instance/entity_paths.h"
#include "reload/convert.h"
#include "reload/migration.h"
#include "scene/check_name.h"

static const char *advice_for(const Type *from, const Type *to)
{
    if (from->kind == KIND_ENUM && to->kind == KIND_ENUM) {
        return "Keep it in 'values' until a script has replaced it";
    }
    if (from->kind == KIND_VARIANT && to->kind == KIND_VARIANT) {
        return "Keep its kind as it was until a script has replaced it";
    }
    return "To start the field afresh, give it a new name";
}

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
               advice_for(column->type, declared->type));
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

static void warn_of_name(Migration *migration, const FieldPath *field, const Type *type,
                         const String *name)
{
    const Definition *definition = migration->next->definition;
    NameCheck check = {definition, type, string_bytes(name), string_length(name), NULL};
    if (type->kind != KIND_PREFAB || !name || check_name(&check, NULL) == NAME_FOUND) {
        return;
    }
    bool exists = definition_find_prefab(definition, name->bytes, name->length) != NULL;
    buffer_clear(&migration->text);
    field_path_write(field, &migration->text);
    buffer_format(&migration->text, " still names %s, which %s", name->bytes,
                  exists ? "lacks what its 'has' lists" : "is no longer a prefab");
    report_warning(&migration->report, &migration->text, OUTCOME_KEPT);
}

static void warn_in_value(Migration *migration, const FieldPath *field, const Type *type,
                          Value value)
{
    if (!kind_is_container(type->kind)) {
        warn_of_name(migration, field, type, value.text);
        return;
    }
    type = type_of_value(type, value);
    container_sort(value.container);
    for (uint32_t i = 0; type->holds_prefabs && i < value.container->count; i++) {
        if (type->keys) {
            warn_of_name(migration, field, type->keys, value.container->keys[i]);
        }
        if (type_of_item(type, i)->holds_prefabs) {
            warn_in_value(migration, field, type_of_item(type, i), value.container->items[i]);
        }
    }
}

static void warn_in_pool(Migration *migration, const Pool *pool)
{
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        const FieldPath field = {&(FieldPath){.name = pool->schema->name},
                                 pool->schema->record.fields[i].name, 0};
        if (!column->type->holds_prefabs) {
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
