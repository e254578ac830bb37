/* A three-way merge for each field: its old baseline, its new baseline and its live value. The
 * baseline is what the entity's body says, or else the default. Nothing watches writes at run time:
 * a field was changed if it differs from its old baseline. */
#include "base/bytes.h"
#include "instance/clone.h"
#include "instance/derive.h"
#include "instance/entity_paths.h"
#include "instance/link_scope.h"
#include "reload/convert.h"
#include "reload/migration.h"

#include <string.h>

typedef enum Comparison {
    COMPARED_UNKNOWN,
    COMPARED_SAME,
    COMPARED_DIFFERS,
} Comparison;

/* One component, before and after. */
typedef struct PoolPair {
    Migration *migration;
    const Pool *old;
    Pool *next;
    uint32_t *sources; /* The old field of each new one. */
    bool *same_layout;
    uint8_t *comparisons; /* By old origin: whether its entities need a look. */
    ReportLine ***lines;  /* By old origin, then by field. */
} PoolPair;

typedef struct Baseline {
    const Value *values;
    const bool *pinned;
    const uint64_t *own_texts;
    bool from_body;
    bool per_copy;
    const Derivation *derivation; /* NULL unless it has some of the fields. */
} Baseline;

/* One field of one entity. It owns the values, which are released together. */
typedef struct Edit {
    const Type *old_type;
    const Type *type;
    Value literals[2]; /* Before and after. They are borrowed. */
    bool is_derived;
    Value written_before; /* Of the old type. */
    Value before;         /* The same, converted, unless it didn't fit. */
    Value after;
    bool before_fits;
    bool was_pinned;
    bool is_pinned;
    bool has_same_text; /* Its own body says what it did, so any change has come through that. */
    bool joins_body;    /* A script added the component, and now the body has it too. */
} Edit;

/* Its `values` are NULL when memory ran out, and last until the next call for that instance. */
static Baseline baseline_of(const Instance *instance, uint32_t slot, const Schema *schema)
{
    const ComponentInit *component =
        blueprint_find_component(instance_origin(instance, slot)->blueprint, schema);
    const Derivation *derivation = instance_derivation(instance, slot);
    Baseline baseline = {
        .values = derive_body_values(instance, slot, schema, component),
        .derivation = derivation_has_fields_of(derivation, schema->index) ? derivation : NULL};
    if (component) {
        baseline.pinned = component->pinned;
        baseline.own_texts = component->own_texts;
        baseline.from_body = true;
        baseline.per_copy = component->copies > 0 && !baseline.derivation;
    }
    return baseline;
}

static uint64_t own_text(Baseline baseline, uint32_t field)
{
    return baseline.own_texts ? baseline.own_texts[field] : 0;
}

static bool is_pinned(Baseline baseline, uint32_t field)
{
    return baseline.pinned && baseline.pinned[field];
}

/* As value_equal, but a destroyed entity is no entity. */
static bool reads_the_same(const Store *store, const Type *type, Value a, Value b)
{
    if (!type->holds_entities) {
        return value_equal(type, a, b);
    }
    if (type->kind == KIND_ENTITY) {
        return a.entity == b.entity ||
               (!store_alive(store, a.entity) && !store_alive(store, b.entity));
    }
    container_sort(a.container);
    container_sort(b.container);
    bool same = a.container->count == b.container->count &&
                type_of_value(type, a) == type_of_value(type, b);
    type = type_of_value(type, a);
    for (uint32_t i = 0; same && i < a.container->count; i++) {
        same = (type->kind != KIND_MAP ||
                string_compare(a.container->keys[i], b.container->keys[i]) == 0) &&
               reads_the_same(store, type_of_item(type, i), a.container->items[i],
                              b.container->items[i]);
    }
    return same;
}

bool reload_field_was_changed(const Instance *instance, const Pool *pool, uint32_t slot,
                              uint32_t field)
{
    ASSERT(pool_has(pool, slot) && field < pool->column_count);
    const Column *column = &pool->columns[field];
    uint32_t row = pool_row(pool, slot);
    LinkScope scope;
    Value written = {0};
    bool differs = false;
    const Value *baseline = baseline_of(instance, slot, pool->schema).values;
    if (baseline && literal_instantiate(instance->memory, column->type, baseline[field],
                                        link_scope_init(&scope, instance, slot), &written)) {
        differs =
            !reads_the_same(&instance->ecs.store, column->type, column_get(column, row), written);
    }
    value_release(column->type, written);
    return differs || (pool_field_flags(pool, row)[field] & FIELD_FLAG_CHANGED);
}

/* The type as a record, if all three are records of it. Otherwise NULL. */
static const Type *common_record(const Type *type, Value a, Value b, Value c)
{
    const Type *record = type_of_value(type, a);
    bool is_common = record == type_of_value(type, b) && record == type_of_value(type, c);
    return is_common && record->kind == KIND_RECORD ? record : NULL;
}

/* Records are compared and replaced field by field, so that an edit to one leaves the others. */
static bool changed_where_edited(const Store *store, const Type *type, Value current, Value before,
                                 Value after)
{
    const Type *record = common_record(type, current, before, after);
    if (!record) {
        return !value_equal(type, before, after) && !reads_the_same(store, type, current, before);
    }
    for (uint32_t i = 0; i < record->count; i++) {
        if (changed_where_edited(store, record->fields[i].type, current.container->items[i],
                                 before.container->items[i], after.container->items[i])) {
            return true;
        }
    }
    return false;
}

/* Puts the live value back into `after` wherever that is no edit. */
static void keep_unedited(const Type *type, Value current, Value before, Value *after)
{
    if (value_equal(type, before, *after)) {
        value_release(type, *after);
        *after = value_retain(type, current);
        return;
    }
    const Type *record = common_record(type, current, before, *after);
    for (uint32_t i = 0; record && i < record->count; i++) {
        keep_unedited(record->fields[i].type, current.container->items[i],
                      before.container->items[i], &after->container->items[i]);
    }
}

static void release_edit(const Edit *edit)
{
    value_release(edit->old_type, edit->written_before);
    value_release(edit->type, edit->before);
    value_release(edit->type, edit->after);
}

static bool instantiate(Instance *instance, uint32_t slot, const Type *type, Value literal,
                        Value *out)
{
    LinkScope scope;
    return literal_instantiate(instance->memory, type, literal,
                               link_scope_init(&scope, instance, slot), out);
}

/* Going from f32 to float alters 0.1, though the author wrote nothing new. */
static bool only_precision_differs(const Edit *edit)
{
    return edit->old_type->kind == KIND_F32 && edit->type->kind == KIND_FLOAT &&
           (double)(float)edit->after.real == edit->written_before.real;
}

/* Only for the report, so a look at the first and last copies will do. */
static bool is_of_one_copy(const ComponentInit *component, uint32_t copy, uint32_t field)
{
    int64_t bits = component_init_values(component, copy)[field].integer;
    return bits != component_init_values(component, 1)[field].integer ||
           bits != component_init_values(component, component->copies)[field].integer;
}

/* A field's literal in one version of the files. */
typedef struct Written {
    const Schema *schema;
    uint32_t field;
    Value literal;
} Written;

static bool is_among(const Written *written, const Value *values)
{
    Value other = values[written->field];
    return other.integer == written->literal.integer ||
           value_equal(written->schema->record.fields[written->field].type, other,
                       written->literal);
}

static bool says(const Blueprint *blueprint, const Written *written)
{
    const ComponentInit *component = blueprint_find_component(blueprint, written->schema);
    return is_among(written, component ? component->values : written->schema->defaults);
}

static bool shows_value(const void *edit, const Blueprint *old, const Blueprint *next)
{
    const Written *versions = edit;
    return says(old, &versions[0]) && says(next, &versions[1]);
}

/* An edit to a default belongs to no body, and has no label. */
static void write_author(const PoolPair *pair, uint32_t slot, uint32_t field, const Edit *edit)
{
    Migration *migration = pair->migration;
    const Schema *schema = pair->next->schema;
    uint32_t source = pair->sources[field];
    const Written versions[] = {{pair->old->schema, source, edit->literals[0]},
                                {schema, field, edit->literals[1]}};
    const ComponentInit *component =
        blueprint_find_component(instance_origin(migration->next, slot)->blueprint, schema);
    SpawnRecord spawned = migration->old->spawn_records[slot];
    if (component && (edit->was_pinned || edit->is_pinned || edit->is_derived)) {
        migration_write_label(migration, spawned.origin, edit->was_pinned || edit->is_pinned,
                              &migration->text);
    } else if (component && !shows_value(versions, NULL, NULL)) {
        migration_write_edit_label(migration, spawned.origin, false,
                                   (EditTest){shows_value, versions}, &migration->text);
    }
    if (component && !edit->is_derived && migration->text.length > 0 &&
        is_of_one_copy(component, spawned.copy, field)) {
        buffer_format(&migration->text, "#%u", spawned.copy);
    }
}

/* For values that read the same before and after. */
static const char *unseen_change(const Edit *edit)
{
    if (only_precision_differs(edit)) {
        return " now has all its digits";
    }
    if (!edit->before_fits || !value_equal(edit->type, edit->before, edit->after)) {
        return " changed";
    }
    return edit->is_pinned ? " is now in its own body" : " is no longer in its own body";
}

static void describe_edit(const PoolPair *pair, uint32_t slot, uint32_t field, const Edit *edit)
{
    Migration *migration = pair->migration;
    const Schema *schema = pair->next->schema;
    Buffer *text = &migration->text;
    buffer_clear(text);
    FieldPair fields = {pair->old->schema, schema, pair->sources[field], field};
    if (migration_write_cause(migration, migration->old->spawn_records[slot].origin, fields,
                              text)) {
        return;
    }
    write_author(pair, slot, field, edit);
    buffer_format(text, "%s%s.%s ", text->length > 0 ? "." : "", schema->name,
                  schema->record.fields[field].name);
    if (edit->is_derived) {
        buffer_add(text, "follows its formula");
        return;
    }
    size_t before = text->length;
    entity_path_describe_value(migration->old, edit->old_type, edit->written_before, text);
    size_t arrow = text->length;
    buffer_add(text, " -> ");
    size_t after = text->length;
    entity_path_describe_value(migration->next, edit->type, edit->after, text);
    if (!text->failed && bytes_compare(text->bytes + before, arrow - before, text->bytes + after,
                                       text->length - after) == 0) {
        text->length = arrow;
        buffer_add(text, unseen_change(edit));
    }
}

/* For an edit to the entity's own body, which otherwise overrules play. */
static bool keeps_saved_component(const PoolPair *pair, uint32_t slot)
{
    Migration *migration = pair->migration;
    bool was_played = false;
    for (uint32_t i = 0; migration->reason == REASON_RESTORE && i < pair->old->column_count; i++) {
        was_played = was_played || reload_field_was_changed(migration->old, pair->old, slot, i);
    }
    bool keeps = migration->next->definition->settings.keeps_saved_values;
    migration->overrules_saved_values |= was_played && !keeps;
    return was_played && keeps;
}

/* Returns what became of the field, or OUTCOME_COUNT for nothing worth telling. */
static Outcome decide(const PoolPair *pair, uint32_t slot, uint32_t field, const Edit *edit)
{
    const Store *old_store = &pair->migration->old->ecs.store;
    uint32_t row = pool_row(pair->next, slot);
    const uint8_t *field_flags = &pool_field_flags(pair->next, row)[field];
    ReloadRule rule = pair->next->schema->record.fields[field].reload;
    bool differs = !edit->before_fits || !value_equal(edit->type, edit->before, edit->after);
    bool rewritten = differs && !only_precision_differs(edit);
    bool forced = edit->is_pinned != edit->was_pinned ||
                  (edit->is_pinned && rewritten && !edit->has_same_text);
    /* To a clone, its original's body is one more prefab. */
    forced = forced && !clone_contains(pair->migration->old, slot);
    if (!differs && !forced) {
        return OUTCOME_COUNT;
    }
    Value old_value =
        column_get(&pair->old->columns[pair->sources[field]], pool_row(pair->old, slot));
    bool comparable = edit->before_fits && !(*field_flags & FIELD_FLAG_INVALID);
    bool changed =
        comparable ? changed_where_edited(old_store, edit->type,
                                          column_get(&pair->next->columns[field], row),
                                          edit->before, edit->after)
                   : !reads_the_same(old_store, edit->old_type, old_value, edit->written_before);
    /* It may have come from this very body, before the component was dropped and put back. */
    changed &=
        !(edit->joins_body && comparable &&
          value_equal(edit->type, column_get(&pair->next->columns[field], row), edit->after));
    if (!rewritten && !forced) {
        return changed || *field_flags ? OUTCOME_COUNT : OUTCOME_UPDATED;
    }
    if (rule == RELOAD_NEVER && (changed || !(*field_flags & FIELD_FLAG_INVALID))) {
        return OUTCOME_KEPT_BY_RULE;
    }
    if (!forced && (*field_flags & FIELD_FLAG_GIVEN)) {
        return OUTCOME_KEPT_GIVEN;
    }
    if (!forced && rule != RELOAD_ALWAYS && (changed || (*field_flags & FIELD_FLAG_CHANGED))) {
        return OUTCOME_KEPT_CHANGED;
    }
    if (forced && rule != RELOAD_ALWAYS && !(*field_flags & FIELD_FLAG_INVALID) &&
        keeps_saved_component(pair, slot)) {
        return OUTCOME_KEPT_CHANGED;
    }
    return OUTCOME_UPDATED;
}

static void apply(const PoolPair *pair, uint32_t slot, uint32_t field, Edit *edit)
{
    const Column *column = &pair->next->columns[field];
    uint32_t row = pool_row(pair->next, slot);
    uint8_t *field_flags = &pool_field_flags(pair->next, row)[field];
    if (edit->before_fits && !(*field_flags & FIELD_FLAG_INVALID) &&
        !value_equal(edit->type, edit->before, edit->after)) {
        keep_unedited(edit->type, column_get(column, row), edit->before, &edit->after);
    }
    store_write(&pair->migration->next->ecs.store, pair->next, field, slot, row, edit->after);
    edit->after = (Value){0};
    *field_flags = 0;
}

static bool is_called(const Instance *instance, Entity entity, PathStep step)
{
    if (!store_alive(&instance->ecs.store, entity)) {
        return false;
    }
    const char *alias = blueprint_alias(instance_origin(instance, entity_slot(entity))->blueprint);
    return entity_path_matches(instance, entity_slot(entity), step) ||
           (alias && bytes_spell(step.name, step.length, alias));
}

/* A path leads nowhere once play has moved the child that it names. A field that still holds a
 * child of that name is taken to hold that one. */
static void follow_moved_child(const PoolPair *pair, uint32_t slot, uint32_t source, Value literal,
                               Value *bound)
{
    if (!literal.link || bound->entity != 0) {
        return;
    }
    const char *slash = strrchr(literal.link->path, '/');
    PathStep step = blueprint_first_step(slash ? slash + 1 : literal.link->path);
    Entity held = column_get(&pair->old->columns[source], pool_row(pair->old, slot)).entity;
    /* This edit may rename it. */
    if (is_called(pair->migration->old, held, step) ||
        is_called(pair->migration->next, held, step)) {
        bound->entity = held;
    }
}

static bool prepare_edit(const PoolPair *pair, uint32_t slot, uint32_t source, Value before,
                         Value after, Edit *edit)
{
    Migration *migration = pair->migration;
    if (!instantiate(migration->old, slot, edit->old_type, before, &edit->written_before) ||
        !instantiate(migration->next, slot, edit->type, after, &edit->after)) {
        return false;
    }
    if (edit->old_type->kind == KIND_ENTITY && edit->type->kind == KIND_ENTITY) {
        follow_moved_child(pair, slot, source, before, &edit->written_before);
        follow_moved_child(pair, slot, source, after, &edit->after);
    }
    Conversion result =
        convert_value(migration, edit->old_type, edit->type, edit->written_before, &edit->before);
    edit->before_fits = result == CONVERTED;
    return result != CONVERSION_OUT_OF_MEMORY;
}

static void merge_field(const PoolPair *pair, uint32_t slot, uint32_t field, Baseline old,
                        Baseline next)
{
    Migration *migration = pair->migration;
    uint32_t source = pair->sources[field];
    ReportLine **line = &pair->lines[migration->old->spawn_records[slot].origin][field];
    Edit edit = {.old_type = pair->old->columns[source].type,
                 .type = pair->next->columns[field].type,
                 .literals = {old.values[source], next.values[field]},
                 .is_derived =
                     derivation_has_field(old.derivation, pair->old->schema->index, source) ||
                     derivation_has_field(next.derivation, pair->next->schema->index, field),
                 .has_same_text =
                     own_text(next, field) != 0 && own_text(old, source) == own_text(next, field),
                 .was_pinned = is_pinned(old, source),
                 .is_pinned = is_pinned(next, field),
                 .joins_body = !old.from_body && next.from_body};
    bool prepared = prepare_edit(pair, slot, source, old.values[source], next.values[field], &edit);
    Outcome outcome = OUTCOME_COUNT;
    if (prepared) {
        outcome = decide(pair, slot, field, &edit);
    }
    if (old.per_copy || next.per_copy) {
        *line = NULL;
    }
    if (outcome != OUTCOME_COUNT && !*line) {
        describe_edit(pair, slot, field, &edit);
    }
    if (outcome == OUTCOME_UPDATED || outcome == OUTCOME_KEPT_CHANGED) {
        prepared = pool_unshare(pair->next, migration->next->memory);
    }
    if (prepared && outcome == OUTCOME_UPDATED) {
        apply(pair, slot, field, &edit);
    } else if (prepared && outcome == OUTCOME_KEPT_CHANGED) {
        pool_field_flags(pair->next, pool_row(pair->next, slot))[field] |= FIELD_FLAG_CHANGED;
    }
    release_edit(&edit);
    migration_require(migration, prepared);
    if (outcome == OUTCOME_COUNT) {
        return;
    }
    if (!*line) {
        *line = report_line(&migration->report, &migration->text);
    }
    (*line)->counts[outcome]++;
}

/* Links can't be judged by their text: the same path may now lead to another entity. */
static bool needs_a_look(const PoolPair *pair, uint32_t field, Baseline old, Baseline next)
{
    uint32_t source = pair->sources[field];
    const Type *type = pair->next->columns[field].type;
    return source == NOT_FOUND || !pair->same_layout[field] ||
           is_pinned(old, source) != is_pinned(next, field) ||
           !value_equal(type, old.values[source], next.values[field]);
}

static void fill_new_field(const PoolPair *pair, uint32_t slot, uint32_t field, Value literal)
{
    ASSERT(!pair->next->twin);
    const Column *column = &pair->next->columns[field];
    Value value;
    migration_require(pair->migration,
                      instantiate(pair->migration->next, slot, column->type, literal, &value));
    store_write(&pair->migration->next->ecs.store, pair->next, field, slot,
                pool_row(pair->next, slot), value);
}

static Comparison merge_row(const PoolPair *pair, uint32_t slot)
{
    Migration *migration = pair->migration;
    Baseline old = baseline_of(migration->old, slot, pair->old->schema);
    Baseline next = baseline_of(migration->next, slot, pair->next->schema);
    migration_require(migration, old.values && next.values);
    uint32_t origin = migration->old->spawn_records[slot].origin;
    /* The body has dropped it, and a script had added it. */
    bool outlives_body = old.from_body && !next.from_body;
    Comparison comparison = old.per_copy || next.per_copy ? COMPARED_DIFFERS : COMPARED_SAME;
    for (uint32_t field = 0; field < pair->next->column_count; field++) {
        /* No save has a say in it, even one from before it persisted. */
        if (migration->reason == REASON_RESTORE &&
            pair->next->schema->record.fields[field].persists) {
            migration_unshare(migration, pair->next);
            fill_new_field(pair, slot, field, next.values[field]);
            pool_field_flags(pair->next, pool_row(pair->next, slot))[field] = 0;
            continue;
        }
        if (!needs_a_look(pair, field, old, next)) {
            continue;
        }
        comparison = COMPARED_DIFFERS;
        if (pair->sources[field] == NOT_FOUND) {
            fill_new_field(pair, slot, field, next.values[field]);
        } else if (migration->mappings[origin].change == ORIGIN_EDITED && !outlives_body) {
            if (!pair->lines[origin]) {
                pair->lines[origin] =
                    ARENA_NEW(&migration->scratch, ReportLine *, pair->next->column_count);
            }
            merge_field(pair, slot, field, old, next);
        }
    }
    return comparison;
}

/* Then the entity's baseline says nothing of its like. */
static bool is_derived(const PoolPair *pair, uint32_t slot)
{
    const Migration *migration = pair->migration;
    return derivation_has_fields_of(instance_derivation(migration->old, slot),
                                    pair->old->schema->index) ||
           derivation_has_fields_of(instance_derivation(migration->next, slot),
                                    pair->next->schema->index);
}

static void merge_pool(PoolPair *pair)
{
    Migration *migration = pair->migration;
    const Type *old_record = &pair->old->schema->record;
    uint32_t count = pair->next->column_count;
    pair->sources = ARENA_NEW(&migration->scratch, uint32_t, count);
    pair->same_layout = ARENA_NEW(&migration->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = pair->sources[i] =
            convert_predecessor(old_record, &pair->next->schema->record, i);
        pair->same_layout[i] =
            source != NOT_FOUND && convert_is_needless(migration, old_record->fields[source].type,
                                                       pair->next->columns[i].type);
    }
    memset(pair->comparisons, COMPARED_UNKNOWN, migration->old->origins.count);
    const Schema *schema = pair->old->schema;
    BITSET_EACH (slot, migration->redeclared[schema->kind][schema->index] ? &pair->old->present
                                                                          : &migration->affected) {
        if (!pool_has(pair->old, slot)) {
            continue;
        }
        uint32_t origin = migration->old->spawn_records[slot].origin;
        if (pair->comparisons[origin] == COMPARED_UNKNOWN) {
            pair->lines[origin] = NULL;
        }
        if (!pool_has(pair->next, slot)) {
            continue;
        }
        if (is_derived(pair, slot)) {
            merge_row(pair, slot);
            pair->comparisons[origin] = COMPARED_DIFFERS;
        } else if (pair->comparisons[origin] != COMPARED_SAME) {
            pair->comparisons[origin] = (uint8_t)merge_row(pair, slot);
        }
    }
}

void migrate_values(Migration *migration)
{
    const Catalog *catalog = &migration->old->definition->catalog;
    uint32_t origin_count = migration->old->origins.count;
    PoolPair pair = {.migration = migration,
                     .comparisons = ARENA_NEW(&migration->scratch, uint8_t, origin_count),
                     .lines = ARENA_NEW(&migration->scratch, ReportLine **, origin_count)};
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
            const Schema *next = migration->successors[kind][i];
            pair.old = store_pool(&migration->old->ecs.store, catalog->schemas[kind].items[i]);
            if (next && pair.old->count > 0 && next->record.count > 0) {
                pair.next = store_pool(&migration->next->ecs.store, next);
                merge_pool(&pair);
            }
        }
    }
}
