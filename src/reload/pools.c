/* Pairs each old type with its new one, and carries the pools' rows across. */
#include "reload/convert.h"
#include "reload/migration.h"
#include "scene/formulas/recipe.h"
#include "types/explain.h"

#include <string.h>

static const Schema *named(const Catalog *catalog, SchemaKind kind, const char *name)
{
    return catalog_find(catalog, kind, name, strlen(name));
}

/* Where the old catalog lacks the type's name, the first of its former names that it has. */
static const Schema *renamed_from(const Catalog *old, const Schema *schema)
{
    const Schema *found = NULL;
    for (uint32_t i = 0; !found && i < schema->was.count; i++) {
        found = named(old, schema->kind, schema->was.names[i]);
    }
    return named(old, schema->kind, schema->name) ? NULL : found;
}

static void pair(Migration *migration, const Schema *old, const Schema *next)
{
    if (old && !migration->successors[old->kind][old->index]) {
        migration->successors[old->kind][old->index] = next;
        migration->predecessors[old->kind][next->index] = old;
    }
}

/* Renames go first, so that a new type may take the name that another has just given up. */
static void pair_schemas(Migration *migration, SchemaKind kind)
{
    const Catalog *old = &migration->old->definition->catalog;
    const Catalog *next = &migration->next->definition->catalog;
    migration->successors[kind] =
        ARENA_NEW(&migration->scratch, const Schema *, old->schemas[kind].count);
    migration->predecessors[kind] =
        ARENA_NEW(&migration->scratch, const Schema *, next->schemas[kind].count);
    for (uint32_t i = 0; i < next->schemas[kind].count; i++) {
        const Schema *schema = next->schemas[kind].items[i];
        pair(migration, renamed_from(old, schema), schema);
    }
    for (uint32_t i = 0; i < next->schemas[kind].count; i++) {
        const Schema *schema = next->schemas[kind].items[i];
        pair(migration, named(old, kind, schema->name), schema);
    }
}

static uint64_t hash_of_default(const Field *field)
{
    return field->recipe ? field->recipe->hash : 0;
}

static bool is_redeclared(const Migration *migration, const Schema *old, const Schema *next)
{
    bool same = next && convert_is_needless(migration, &old->record, &next->record);
    for (uint32_t i = 0; same && i < old->record.count; i++) {
        same = value_equal(old->record.fields[i].type, old->defaults[i], next->defaults[i]) &&
               hash_of_default(&old->record.fields[i]) == hash_of_default(&next->record.fields[i]);
    }
    return !same;
}

void migrate_pair_schemas(Migration *migration)
{
    const Catalog *old = &migration->old->definition->catalog;
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        pair_schemas(migration, kind);
        migration->redeclared[kind] =
            ARENA_NEW(&migration->scratch, bool, old->schemas[kind].count);
        for (uint32_t i = 0; i < old->schemas[kind].count; i++) {
            migration->redeclared[kind][i] = is_redeclared(migration, old->schemas[kind].items[i],
                                                           migration->successors[kind][i]);
        }
    }
}

static ReportLine *report_about(Migration *migration, const FieldPath *field_path, const char *what,
                                const char *detail)
{
    buffer_clear(&migration->text);
    field_path_write(field_path, &migration->text);
    buffer_format(&migration->text, " %s%s", what, detail);
    return report_line(&migration->report, &migration->text);
}

static void report_type_changes(Migration *migration, const Type *from, const Type *to,
                                const FieldPath *field_path, uint32_t holders);

static void report_field_changes(Migration *migration, const Type *from, const Type *to,
                                 const FieldPath *field_path, uint32_t holders)
{
    for (uint32_t i = 0; i < from->count; i++) {
        if (!convert_has_successor(from, to, i)) {
            ReportLine *line = report_about(
                migration, &(FieldPath){field_path, from->fields[i].name, 0}, "dropped", "");
            line->is_warning = holders > 0;
            line->counts[OUTCOME_DISCARDED] = holders;
        }
    }
    for (uint32_t i = 0; i < to->count; i++) {
        const FieldPath inner = {field_path, to->fields[i].name, 0};
        uint32_t source = convert_predecessor(from, to, i);
        if (to->fields[i].type->is_kind) {
            continue;
        }
        if (source == NOT_FOUND) {
            /* What a module has gained since a save was written is no edit of the author's. */
            if (!to->fields[i].place.source || !to->fields[i].place.source->built_in) {
                report_about(migration, &inner, "is new", "");
            }
            continue;
        }
        if (strcmp(from->fields[source].name, inner.name) != 0) {
            report_about(migration, &inner, "renamed from ", from->fields[source].name);
        }
        report_type_changes(migration, from->fields[source].type, to->fields[i].type, &inner,
                            holders);
    }
}

/* Tells of an enum's renamed values. False unless those are all the difference. */
static bool report_renamed_values(Migration *migration, const Type *from, const Type *to,
                                  const FieldPath *field_path)
{
    if (!from || !to || from->kind != KIND_ENUM || to->kind != KIND_ENUM) {
        return false;
    }
    bool is_all = from->count == to->count;
    for (uint32_t i = 0; i < from->count; i++) {
        const char *name = from->values[i];
        uint32_t kept = type_find_enum_value(to, name, strlen(name));
        uint32_t renamed = kept == NOT_FOUND ? type_find_former(to, name, strlen(name)) : NOT_FOUND;
        if (renamed != NOT_FOUND) {
            report_about(migration, &(FieldPath){field_path, to->values[renamed], 0},
                         "renamed from ", name);
        }
        is_all &= kept == i || renamed == i;
    }
    return is_all;
}

static void report_key_changes(Migration *migration, const Type *from, const Type *to,
                               const FieldPath *field_path)
{
    bool are_same = from && to ? type_same_layout(from, to) : from == to;
    if (!are_same && !report_renamed_values(migration, from, to, field_path)) {
        report_about(migration, field_path, "has other keys", "");
    }
}

static void report_type_changes(Migration *migration, const Type *from, const Type *to,
                                const FieldPath *field_path, uint32_t holders)
{
    if (type_same_layout(from, to)) {
        return;
    }
    if (from->kind != to->kind) {
        const char *change = arena_format(&migration->scratch, "%s -> %s", KIND_NAMES[from->kind],
                                          KIND_NAMES[to->kind]);
        report_about(migration, field_path, "changed type, ", change);
    } else if (to->kind == KIND_ENUM) {
        if (!report_renamed_values(migration, from, to, field_path)) {
            report_about(migration, field_path, "has other values", "");
        }
    } else if (!to->of) {
        /* A variant's dropped kind discards nothing: a live one refuses the reload. */
        report_field_changes(migration, from, to, field_path,
                             to->kind == KIND_RECORD ? holders : 0);
    } else {
        report_key_changes(migration, from->keys, to->keys, field_path);
        report_type_changes(migration, from->of, to->of, field_path, holders);
    }
}

static void report_schema_changes(Migration *migration, const Schema *old)
{
    const Schema *next = migration->successors[old->kind][old->index];
    uint32_t holders =
        old->kind == SCHEMA_EVENT ? 0 : store_pool(&migration->old->ecs.store, old)->count;
    if (!next) {
        ReportLine *line = report_about(migration, &(FieldPath){.name = old->name}, "dropped", "");
        line->is_warning = holders > 0;
        line->counts[OUTCOME_DISCARDED] += holders;
        return;
    }
    const FieldPath field_path = {.name = next->name};
    if (strcmp(old->name, next->name) != 0) {
        report_about(migration, &field_path, "renamed from ", old->name);
    }
    report_type_changes(migration, &old->record, &next->record, &field_path, holders);
}

static void put_default(Migration *migration, const Pool *pool, uint32_t field, uint32_t row)
{
    const Column *column = &pool->columns[field];
    Value value;
    migration_require(migration, literal_instantiate(migration->next->memory, column->type,
                                                     pool->schema->defaults[field], NULL, &value));
    column_fill(column, row, value);
}

static void convert_column(Migration *migration, const Column *from, const Pool *pool,
                           uint32_t field)
{
    const Column *to = &pool->columns[field];
    BITSET_EACH (slot, &pool->present) {
        uint32_t row = pool_row(pool, slot);
        Value value;
        Conversion result = CONVERSION_INVALID;
        if (from) {
            result = convert_value(migration, from->type, to->type, column_get(from, row), &value);
        }
        migration_require(migration, result != CONVERSION_OUT_OF_MEMORY);
        if (result == CONVERTED) {
            column_fill(to, row, value);
            continue;
        }
        put_default(migration, pool, field, row);
        if (from) {
            pool_field_flags(pool, row)[field] |= FIELD_FLAG_INVALID;
            migration->has_invalid_values = true;
        }
    }
}

static void convert_pool(Migration *migration, const Pool *from, Pool *pool)
{
    migration_require(migration, pool_copy_rows(pool, migration->next->memory, from));
    for (uint32_t field = 0; field < pool->column_count; field++) {
        uint32_t source = convert_predecessor(&from->schema->record, &pool->schema->record, field);
        const Column *column = source != NOT_FOUND ? &from->columns[source] : NULL;
        for (uint32_t row = 0; column && row < pool->rows; row++) {
            pool_field_flags(pool, row)[field] = pool_field_flags(from, row)[source];
        }
        if (column && convert_is_needless(migration, column->type, pool->columns[field].type)) {
            pool_copy_column(pool, field, column);
        } else {
            convert_column(migration, column, pool, field);
        }
    }
}

static void carry_pool(Migration *migration, Pool *from, Pool *pool)
{
    if (from->count == 0) {
        return;
    }
    if (convert_is_needless(migration, &from->schema->record, &pool->schema->record)) {
        pool_share(pool, from);
    } else {
        convert_pool(migration, from, pool);
    }
}

void migration_unshare(const Migration *migration, Pool *pool)
{
    migration_require(migration, pool_unshare(pool, migration->next->memory));
}

void migration_destroy(const Migration *migration, uint32_t root)
{
    Store *store = &migration->next->ecs.store;
    for (uint32_t slot = root; slot != 0;
         slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
        for (Pool *pool = NULL; (pool = store_next_component(store, slot, pool));) {
            migration_unshare(migration, pool);
        }
    }
    migration_require(migration, store_destroy(store, root));
}

void migrate_pools(Migration *migration)
{
    const Catalog *old = &migration->old->definition->catalog;
    Store *store = &migration->next->ecs.store;
    bool renumbered = false;
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < old->schemas[kind].count; i++) {
            const Schema *schema = old->schemas[kind].items[i];
            const Schema *next = migration->successors[kind][i];
            bool left_behind = migration->keep && kind == SCHEMA_RESOURCE &&
                               !bitset_has(&migration->keep->resources, i);
            report_schema_changes(migration, schema);
            if (next && kind != SCHEMA_EVENT && !left_behind) {
                carry_pool(migration, store_pool(&migration->old->ecs.store, schema),
                           store_pool(store, next));
                renumbered |= next->index != i;
            }
        }
    }
    if (renumbered) {
        store_rebuild_hints(store);
    }
}
