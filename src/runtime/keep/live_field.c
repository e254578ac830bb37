#include "runtime/keep/live_field.h"

#include "base/hash.h"
#include "base/suggest.h"
#include "instance/entity_paths.h"
#include "scene/check_name.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* NULL for an item of a list. */
static const char *name_of_item(TypedValue container, uint32_t item)
{
    const Type *type = type_of_value(container.type, container.value);
    if (type->kind == KIND_MAP) {
        return string_bytes(container.value.container->keys[item]);
    }
    return type->kind == KIND_RECORD ? type->fields[item].name : NULL;
}

static uint64_t add_name(uint64_t hash, TypedValue container, uint32_t item)
{
    const char *name = name_of_item(container, item);
    return hash_string(hash_word(hash, (uintptr_t)type_of_value(container.type, container.value)),
                       name ? name : "");
}

bool live_field_descend(LiveField *field, TypedValue container, uint32_t item)
{
    if (field->depth == LIVE_FIELD_DEPTH) {
        return false;
    }
    field->items[field->depth++] = item;
    field->names = add_name(field->names, container, item);
    return true;
}

bool live_field_equal(const LiveField *a, const LiveField *b)
{
    return a->entity == b->entity && a->ref.schema == b->ref.schema &&
           a->ref.field == b->ref.field && a->depth == b->depth && a->names == b->names &&
           memcmp(a->items, b->items, a->depth * sizeof a->items[0]) == 0;
}

bool live_field_find(const Instance *instance, const LiveField *field,
                     TypedValue way[LIVE_FIELD_DEPTH + 1])
{
    const Store *store = &instance->ecs.store;
    const Pool *pool = store_pool(store, field->ref.schema);
    uint32_t slot = live_field_slot(field);
    if ((field->entity != 0 && !store_alive(store, field->entity)) || !pool_has(pool, slot)) {
        return false;
    }
    const Column *column = &pool->columns[field->ref.field];
    way[0] = (TypedValue){column->type, column_get(column, pool_row(pool, slot))};
    uint64_t names = 0;
    for (uint32_t i = 0; i < field->depth; i++) {
        uint32_t item = field->items[i];
        if (!kind_is_container(way[i].type->kind) || item >= way[i].value.container->count) {
            return false;
        }
        container_sort(way[i].value.container);
        names = add_name(names, way[i], item);
        way[i + 1] = (TypedValue){type_of_item(type_of_value(way[i].type, way[i].value), item),
                                  way[i].value.container->items[item]};
    }
    return names == field->names;
}

TypedValue live_field_get(const Instance *instance, const LiveField *field)
{
    TypedValue way[LIVE_FIELD_DEPTH + 1];
    return live_field_find(instance, field, way) ? way[field->depth] : (TypedValue){0};
}

static bool has_same_item(TypedValue old, TypedValue now, uint32_t item)
{
    if (!now.type || now.type->kind != old.type->kind || item >= now.value.container->count) {
        return false;
    }
    container_sort(now.value.container);
    const char *was = name_of_item(old, item);
    const char *is = name_of_item(now, item);
    return was && is ? strcmp(was, is) == 0 : was == is;
}

bool live_field_carry(LiveField *field, const Instance *from, const Instance *to)
{
    TypedValue way[LIVE_FIELD_DEPTH + 1];
    const Schema *old = field->ref.schema;
    const char *name = field_ref_declaration(field->ref)->name;
    const Schema *schema =
        catalog_find(&to->definition->catalog, old->kind, old->name, strlen(old->name));
    uint32_t index = schema ? type_find_field(&schema->record, name, strlen(name)) : NOT_FOUND;
    if (index == NOT_FOUND || !live_field_find(from, field, way)) {
        return false;
    }
    LiveField moved = {
        .entity = field->entity, .ref = {schema, index}, .is_point = field->is_point};
    TypedValue now = live_field_get(to, &moved);
    for (uint32_t i = 0; i < field->depth; i++) {
        if (!has_same_item(way[i], now, field->items[i])) {
            return false;
        }
        live_field_descend(&moved, now, field->items[i]);
        now = live_field_get(to, &moved);
    }
    if (!now.type || now.type->kind != way[field->depth].type->kind) {
        return false;
    }
    *field = moved;
    return true;
}

void live_field_set(Instance *instance, const LiveField *field, Value value)
{
    Store *store = &instance->ecs.store;
    const Pool *pool = store_pool(store, field->ref.schema);
    uint32_t slot = live_field_slot(field);
    TypedValue way[LIVE_FIELD_DEPTH + 1];
    if (field->depth == 0) {
        store_write(store, pool, field->ref.field, slot, pool_row(pool, slot), value);
    } else if (live_field_find(instance, field, way)) {
        value_release(way[field->depth].type, way[field->depth].value);
        way[field->depth - 1].value.container->items[field->items[field->depth - 1]] = value;
        store_note_write(store, pool, field->ref.field, slot, pool_row(pool, slot));
    }
}

void live_field_write_name(const Instance *instance, const LiveField *field, Buffer *out)
{
    TypedValue way[LIVE_FIELD_DEPTH + 1];
    field_ref_write(field->ref, out);
    if (field->is_point) {
        buffer_format(out, " and %s", field->ref.schema->record.fields[field->ref.field + 1].name);
    }
    uint32_t depth = live_field_find(instance, field, way) ? field->depth : 0;
    for (uint32_t i = 0; i < depth; i++) {
        const char *name = name_of_item(way[i], field->items[i]);
        if (name) {
            buffer_format(out, ".%s", name);
        } else {
            buffer_format(out, "[%u]", field->items[i] + 1);
        }
    }
}

/* One that its path doesn't lead back to goes by its id. */
static void format_entity(const Instance *instance, Entity entity, Buffer *out)
{
    if (!store_alive(&instance->ecs.store, entity)) {
        return;
    }
    Buffer path = {.memory = out->memory};
    entity_path_write(instance, entity_slot(entity), &path);
    if (entity_path_find(instance, buffer_string(&path)) == entity_slot(entity)) {
        buffer_add(out, path.bytes);
    } else {
        buffer_format(out, "%" PRIu64, entity);
    }
    buffer_free(&path);
}

void live_field_format(const Instance *instance, const LiveField *field, Buffer *out)
{
    TypedValue live = live_field_get(instance, field);
    if (live.type->kind == KIND_ENTITY) {
        format_entity(instance, live.value.entity, out);
        return;
    }
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    const char *text = scalar_format(live.type, live.value, scratch, &length);
    buffer_append(out, text, length);
}

static bool means_none(const char *text)
{
    return text[0] == '\0' || strcmp(text, "nil") == 0 || strcmp(text, "null") == 0;
}

static bool parse_entity(const Instance *instance, const char *text, Value *out, Buffer *why_not)
{
    const Store *store = &instance->ecs.store;
    char *end;
    Entity id = strtoull(text, &end, 10);
    out->entity = store_entity(store, entity_path_find(instance, text));
    if (out->entity == 0 && *end == '\0' && id >> (SLOT_BITS + GENERATION_BITS) == 0 &&
        store_alive(store, id)) {
        out->entity = id;
    }
    if (out->entity != 0 || means_none(text)) {
        return true;
    }
    const Blueprint *scene = instance->definition->scene;
    Suggestion suggestion = suggestion_for(text);
    for (uint32_t i = 0; i < scene->child_count; i++) {
        suggestion_offer(&suggestion, scene->children[i].name);
    }
    buffer_format(why_not, "there is no entity '%s'%s", text, suggestion_hint(&suggestion));
    return false;
}

static bool parse_name(const NameCheck *check, const FieldPath *path, Value *out, Buffer *why_not)
{
    NameStatus status = check_name(check, out);
    if (status == NAME_UNKNOWN) {
        check_name_explain(check, path, why_not);
        return false;
    }
    if (status == NAME_OUT_OF_MEMORY ||
        (kind_is_text(check->type->kind) &&
         !string_create(why_not->memory, check->text, check->length, &out->text))) {
        why_not->failed = true;
        return false;
    }
    return true;
}

static bool parse_scalar(const Type *type, const char *text, const FieldPath *path, Value *out,
                         Buffer *why_not)
{
    Fit fit = scalar_parse(type, text, strlen(text), out);
    if (fit == FIT_OK && value_in_range(type, *out)) {
        return true;
    }
    if (fit == FIT_OK) {
        explain_out_of_range(type, path, *out, why_not);
    } else if (fit == FIT_TOO_LARGE) {
        buffer_format(why_not, "%s can't hold %s", path->name, text);
    } else {
        buffer_format(why_not, "%s takes %s, not '%s'", path->name, explain_kind(type->kind), text);
    }
    return false;
}

static bool parse_word(const Instance *instance, const Type *type, const char *word,
                       const FieldPath *path, Value *out, Buffer *why_not)
{
    if (type->kind == KIND_ENTITY) {
        return parse_entity(instance, word, out, why_not);
    }
    if (type->kind == KIND_PREFAB && means_none(word)) {
        return true;
    }
    if (type->kind == KIND_ENUM || kind_is_text(type->kind)) {
        return parse_name(&(NameCheck){instance->definition, type, word, strlen(word), NULL}, path,
                          out, why_not);
    }
    return parse_scalar(type, word, path, out, why_not);
}

bool live_field_parse(const Instance *instance, const LiveField *field, const char *text,
                      size_t length, Value *out, Buffer *why_not)
{
    const Type *type = live_field_get(instance, field).type;
    *out = (Value){0};
    if (type->kind == KIND_STRING) {
        bool created = string_create(instance->memory, text, length, &out->text);
        why_not->failed |= !created;
        return created;
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    size_t start = length > 0 ? strspn(text, " ") : 0;
    Buffer word = {.memory = instance->memory};
    Buffer name = {.memory = instance->memory};
    buffer_append(&word, text + start, length - start);
    live_field_write_name(instance, field, &name);
    why_not->failed |= word.failed || name.failed;
    bool parsed = !why_not->failed && parse_word(instance, type, buffer_string(&word),
                                                 &(FieldPath){.name = name.bytes}, out, why_not);
    buffer_free(&word);
    buffer_free(&name);
    return parsed;
}
