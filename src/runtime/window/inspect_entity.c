/* The inspector's list of an entity's relatives and fields, each with why it has its value, and the
 * same for the resources. */
#include "ecs/enabled.h"
#include "instance/entity_paths.h"
#include "reload/reload.h"
#include "runtime/window/inspector.h"
#include "scene/formulas/formula.h"
#include "scene/provenance.h"
#include "scene/read/field_write.h"

#include <inttypes.h>

enum {
    MOST_ROWS = 5000, /* The list is made again for each frame. */
    MOST_ITEMS = 500,
};

typedef struct Subject {
    const Instance *instance;
    uint32_t slot;
    LiveFields *fields;
    TextTable *out;
} Subject;

static bool take_source(void *first, const FieldSource *source)
{
    *(FieldSource *)first = *source;
    return false;
}

/* For a child: the prefab of the nearest thing that it was made as a part of, or NULL. */
static const char *enclosing_prefab(const Instance *instance, uint32_t slot)
{
    const Origin *origin = instance_origin(instance, slot);
    while (origin->parent > ORIGIN_SCENE) {
        origin = &instance->origins.items[origin->parent];
        if (origin->prefab) {
            return origin->prefab;
        }
    }
    return NULL;
}

static void write_source(const Subject *subject, const Schema *schema, uint32_t field, bool is_own,
                         Buffer *text)
{
    const Instance *instance = subject->instance;
    const Blueprint *blueprint = instance_origin(instance, subject->slot)->blueprint;
    FieldSource source = {0};
    if (blueprint_find_component(blueprint, schema)) {
        provenance_each_source(blueprint, instance->spawn_records[subject->slot].copy, schema,
                               field, take_source, &source);
    }
    const FieldWrite *write =
        source.place.source ? source.write : schema->record.fields[field].formula;
    if (write && write->needs != 0 && formula_starts(write->node)) {
        node_write_briefly(write->node, text);
        buffer_add(text, "  ");
    }
    SourceLoc place = source.place.source ? source.place : schema->record.fields[field].place;
    /* A module's file is nothing that an author can open. */
    if (!source.place.source && place.source->path[0] == '<') {
        buffer_add(text, "default");
        return;
    }
    keep_write_place(place, text);
    const char *enclosing = enclosing_prefab(instance, subject->slot);
    if (!source.place.source) {
        buffer_add(text, " (default)");
    } else if (!is_own && source.prefab) {
        buffer_format(text, " (%s)", source.prefab->name);
    } else if (!is_own && enclosing) {
        buffer_format(text, " (in %s)", enclosing);
    }
}

static bool is_alive(const Subject *subject, const Type *type, Value value)
{
    return type->kind == KIND_ENTITY && value.entity != 0 &&
           store_alive(&subject->instance->ecs.store, value.entity);
}

/* `field` is NULL for what can't be edited. */
static Buffer *add_row(const Subject *subject, Row row, const LiveField *field, const Type *type,
                       Value value)
{
    if (field && !type->is_kind &&
        ARRAY_PUSH(subject->instance->memory, *subject->fields, *field)) {
        row.action = subject->fields->count;
    }
    row.has_swatch = type->kind == KIND_COLOR;
    row.swatch = (uint32_t)value.integer;
    row.link = is_alive(subject, type, value) ? value.entity : 0;
    return text_table_add_row(subject->out, row);
}

static void add_value(const Subject *subject, const Type *type, Value value)
{
    Buffer *text = text_table_next_cell(subject->out);
    if (kind_is_real(type->kind)) {
        buffer_format(text, "%.6g", value.real);
    } else if (type->kind == KIND_ENTITY && value.entity != 0) {
        entity_path_describe(subject->instance, value.entity, text);
    } else if (type->kind == KIND_LIST || type->kind == KIND_MAP) {
        uint32_t count = value.container->count;
        buffer_format(text, "%u item%s", count, count == 1 ? "" : "s");
    } else if (value_is_nil_variant(type, value) || !kind_is_container(type->kind)) {
        value_describe(text, type, value);
    }
}

static bool has_room(const Subject *subject, uint32_t items_listed, uint32_t depth)
{
    bool room = items_listed < MOST_ITEMS && subject->out->rows.count < MOST_ROWS;
    if (!room) {
        buffer_add(text_table_add_row(subject->out, (Row){.depth = depth}), "and more");
    }
    return room;
}

static void add_items(const Subject *subject, const LiveField *field, const Type *type, Value value,
                      uint32_t depth)
{
    const TypedValue container = {type, value};
    uint32_t count = kind_is_container(type->kind) ? value.container->count : 0;
    if (count > 0) {
        type = type_of_value(type, value);
        container_sort(value.container);
    }
    for (uint32_t i = 0; i < count && has_room(subject, i, depth); i++) {
        const Type *item_type = type_of_item(type, i);
        Value item = value.container->items[i];
        LiveField deeper = field ? *field : (LiveField){0};
        const LiveField *inner =
            field && live_field_descend(&deeper, container, i) ? &deeper : NULL;
        Buffer *name = add_row(subject, (Row){.depth = depth}, inner, item_type, item);
        if (type->kind == KIND_LIST) {
            buffer_format(name, "[%u]", i + 1);
        } else {
            buffer_add(name, type->kind == KIND_MAP ? string_bytes(value.container->keys[i])
                                                    : type->fields[i].name);
        }
        add_value(subject, item_type, item);
        add_items(subject, inner, item_type, item, depth + 1);
    }
}

static void add_field(const Subject *subject, const Pool *pool, uint32_t field)
{
    const ComponentInit *init = blueprint_find_component(
        instance_origin(subject->instance, subject->slot)->blueprint, pool->schema);
    uint32_t row = pool_row(pool, subject->slot);
    bool given = pool_field_flags(pool, row)[field] & FIELD_FLAG_GIVEN;
    bool changed = reload_field_was_changed(subject->instance, pool, subject->slot, field);
    bool pinned = init && init->pinned && init->pinned[field];
    const Type *type = pool->columns[field].type;
    Value value = column_get(&pool->columns[field], row);
    Row style = {.style = given || changed || pinned ? STYLE_MARKED : STYLE_PLAIN, .depth = 1};
    const World *world = &subject->instance->ecs;
    const LiveField live = {.entity = store_entity(&world->store, subject->slot),
                            .ref = {pool->schema, field}};
    buffer_add(add_row(subject, style, &live, type, value),
               pool->schema->record.fields[field].name);
    add_value(subject, type, value);
    Buffer *note = text_table_next_cell(subject->out);
    const Tween *tween = tweens_find(&world->tweens, live.entity, live.ref);
    if (tween) {
        buffer_add(note, "tweening to ");
        value_describe(note, type, tween->to);
    } else if (given || changed) {
        buffer_add(note, given ? "own: given by a script" : "own: changed in play");
    } else {
        buffer_add(note, pinned ? "own: " : "");
        write_source(subject, pool->schema, field, pinned, note);
    }
    add_items(subject, &live, type, value, 2);
}

static void add_component(const Subject *subject, const Pool *pool)
{
    buffer_add(text_table_add_row(subject->out, (Row){.style = STYLE_HEADING}), pool->schema->name);
    if (bitset_has(&pool->added, subject->slot)) {
        text_table_next_cell(subject->out);
        buffer_add(text_table_next_cell(subject->out), "added by a script");
    }
    for (uint32_t field = 0; field < pool->column_count; field++) {
        add_field(subject, pool, field);
    }
}

static void add_params(const Subject *subject)
{
    const Derivation *derivation = instance_derivation(subject->instance, subject->slot);
    Datum params = derivation ? derivation->params : (Datum){0};
    if (params.count > 0) {
        buffer_add(text_table_add_row(subject->out, (Row){.style = STYLE_HEADING}), "params");
    }
    for (uint32_t i = 0; i < params.count && has_room(subject, i, 1); i++) {
        buffer_add(text_table_add_row(subject->out, (Row){.depth = 1}), datum_key(params, i)->text);
        datum_describe(*datum_value(params, i), text_table_next_cell(subject->out));
    }
}

static void add_relative(const Subject *subject, const char *relation, uint32_t slot)
{
    Entity relative = store_entity(&subject->instance->ecs.store, slot);
    buffer_add(text_table_add_row(subject->out, (Row){.link = relative}), relation);
    entity_path_describe(subject->instance, relative, text_table_next_cell(subject->out));
}

static void add_living(const Subject *subject)
{
    const Store *store = &subject->instance->ecs.store;
    const char *prefab = instance_origin(subject->instance, subject->slot)->prefab;
    text_table_next_cell(subject->out);
    buffer_format(text_table_next_cell(subject->out), "%s%sid %" PRIu64, prefab ? prefab : "",
                  prefab ? ", " : "", store_entity(store, subject->slot));
    uint32_t parent = hierarchy_node(&store->hierarchy, subject->slot).parent;
    if (parent != 0) {
        add_relative(subject, "parent", parent);
    }
    if (enabled_is_hidden(store, subject->slot)) {
        bool is_own = bitset_has(&store->entities.disabled, subject->slot);
        buffer_add(text_table_add_row(subject->out, (Row){.style = STYLE_MARKED}), "enabled");
        buffer_add(text_table_next_cell(subject->out), is_own ? "false" : "true");
        buffer_add(text_table_next_cell(subject->out), is_own ? "" : "but an ancestor isn't");
    }
    add_params(subject);
    for (uint32_t i = 0; i < store->component_count; i++) {
        if (pool_has(&store->components[i], subject->slot)) {
            add_component(subject, &store->components[i]);
        }
    }
    uint32_t listed = 0;
    CHILDREN_EACH (child, &store->hierarchy, subject->slot) {
        if (!has_room(subject, listed++, 0)) {
            break;
        }
        add_relative(subject, "child", child);
    }
}

void inspector_list_entity(const Instance *instance, Entity entity, LiveFields *fields,
                           TextTable *out)
{
    fields->count = 0;
    text_table_begin(out, instance->memory);
    Buffer *title = text_table_add_row(out, (Row){.style = STYLE_HEADING});
    if (entity == 0) {
        buffer_add(title, "Click an entity");
        text_table_next_cell(out);
        buffer_add(text_table_next_cell(out), "a click here moves this");
        return;
    }
    bool alive = store_alive(&instance->ecs.store, entity);
    buffer_add(title, alive && entity_path_name(instance, entity_slot(entity)) ? "" : "entity ");
    entity_path_describe(instance, entity, title);
    if (alive) {
        add_living(&(Subject){instance, entity_slot(entity), fields, out});
    }
}

void inspector_list_resources(const Instance *instance, LiveFields *fields, TextTable *out)
{
    const Store *store = &instance->ecs.store;
    fields->count = 0;
    text_table_begin(out, instance->memory);
    buffer_add(text_table_add_row(out, (Row){.style = STYLE_HEADING}), "Resources");
    /* The modules' were declared first, and the author's own matter more. */
    for (int built_in = 0; built_in < 2; built_in++) {
        for (uint32_t i = 0; i < store->resource_count; i++) {
            const Pool *pool = &store->resources[i];
            if (pool->schema->place.source->built_in == built_in) {
                add_component(&(Subject){instance, RESOURCE_SLOT, fields, out}, pool);
            }
        }
    }
}
