#include "scene/read/literals.h"

#include "os/path.h"
#include "scene/check_name.h"
#include "scene/formulas/formula.h"
#include "scene/formulas/scope.h"
#include "types/scalar.h"
#include "yaml/syntax_errors.h"

#include <stdlib.h>
#include <string.h>

Container *literal_container(Reader *reader, TypeKind kind, uint32_t count)
{
    Container *container = ARENA_NEW(reader->arena, Container, 1);
    *container = (Container){.references = 1, .count = count, .capacity = count};
    container->items = ARENA_NEW(reader->arena, Value, count);
    if (kind == KIND_MAP) {
        container->keys = ARENA_NEW(reader->arena, String *, count);
    }
    return container;
}

Value literal_default(Reader *reader, const Type *type)
{
    if (!kind_is_container(type->kind)) {
        return (Value){.integer = type->kind == KIND_COLOR ? COLOR_WHITE : 0};
    }
    Container *container =
        literal_container(reader, type->kind, type->kind == KIND_RECORD ? type->count : 0);
    for (uint32_t i = 0; i < container->count; i++) {
        container->items[i] = type->fields[i].initial;
    }
    return (Value){.container = container};
}

Value literal_text(Reader *reader, const char *bytes, size_t length)
{
    Memory *memory = reader->arena->memory;
    StringList *texts = reader->texts;
    String *text = NULL;
    arena_require(reader->arena, ARRAY_RESERVE(memory, *texts, (size_t)texts->count + 1));
    arena_require(reader->arena, string_create(memory, bytes, length, &text));
    texts->items[texts->count++] = text;
    return (Value){.text = text};
}

Container *literal_copy_record(Reader *reader, Value record)
{
    const Container *from = record.container;
    Container *copy = literal_container(reader, KIND_RECORD, from->count);
    memcpy(copy->items, from->items, from->count * sizeof(Value));
    copy->variant_kind = from->variant_kind;
    return copy;
}

Value literal_base_of_kind(Reader *reader, const Type *variant, Value base, uint32_t kind)
{
    const Type *record = variant->fields[kind].type;
    if (type_of_value(variant, base) == record) {
        return base;
    }
    Value defaults = literal_default(reader, record);
    defaults.container->variant_kind = kind;
    return defaults;
}

static void report_unknown(Reader *reader, const NameCheck *check, const Node *name,
                           const FieldPath *field_path)
{
    const Type *type = check->type;
    if (type->kind == KIND_PREFAB &&
        !definition_find_prefab(reader->definition, name->text, name->count)) {
        reader_report_unknown_prefab(reader, name);
        return;
    }
    Buffer *message = reader_message(reader);
    check_name_explain(check, field_path, message);
    if (formula_starts(name) && name->place.source->format < 2) {
        buffer_add(message,
                   "; for a formula in such a field, write 'format: 2' at the top of the file");
    } else if (type->kind == KIND_ENUM) {
        buffer_add(message, syntax_hint_for_name(name));
    } else if (reader_wants_errors(reader)) {
        check_name_suggest_file(check, message);
    }
    reader_report(reader, name->place);
}

/* Reports an enum's value, a prefab or a file that there is none of. */
static bool check_named(Reader *reader, const NameCheck *check, const Node *name,
                        const FieldPath *field_path, Value *out)
{
    NameStatus status = check_name(check, out);
    arena_require(reader->arena, status != NAME_OUT_OF_MEMORY);
    if (status == NAME_UNKNOWN) {
        report_unknown(reader, check, name, field_path);
    } else if (check->type->has_count > 0 && !reader->definition->is_resolved &&
               !reader->site.scope) {
        ARENA_PUSH(reader->arena, reader->pending_has, (PendingHas){check->type, *name});
    }
    return status == NAME_FOUND;
}

void literal_check_pending_has(Reader *reader)
{
    ASSERT(reader->definition->is_resolved);
    for (uint32_t i = 0; i < reader->pending_has.count; i++) {
        const PendingHas *pending = &reader->pending_has.items[i];
        NameCheck check = {reader->definition, pending->type, pending->name.text,
                           pending->name.count, NULL};
        check_named(reader, &check, &pending->name, NULL, NULL);
    }
}

static bool to_asset(Reader *reader, const NameCheck *check, const Node *name,
                     const FieldPath *field_path, Value *out)
{
    const Definition *definition = reader->definition;
    Buffer *text = reader_message(reader);
    path_beside(definition->files.fs, text,
                check->written_in ? check->written_in : definition->path, name->text);
    arena_require(reader->arena, !text->failed);
    const char *path = arena_string(reader->arena, text->bytes, text->length);
    if (!reader->site.scope || reader->site.scope->middling) {
        arena_require(reader->arena,
                      files_note(&reader->definition->files, path, DEPENDENCY_ASSET));
    }
    bool exists = false;
    if (strpbrk(name->text, "\n\t\r\b\f\a\v") || strlen(name->text) != name->count) {
        field_path_write(field_path, reader_message(reader));
        buffer_add(text, " holds a control character: in double quotes a backslash starts an "
                         "escape, so write paths with /");
        reader_report(reader, name->place);
    } else {
        exists = check_named(reader, check, name, field_path, NULL);
    }
    path_relative_to(reader_message(reader), definition->path, path);
    arena_require(reader->arena, !text->failed);
    *out = literal_text(reader, text->bytes, text->length);
    return exists;
}

/* A blueprint's links are checked once for all, but what a formula gives one instance isn't. */
static bool check_link_of_instance(Reader *reader, const Node *name)
{
    const FormulaScope *scope = reader->site.scope;
    if (!scope || scope->middling || reader->from_save || link_path_is_id(name->text)) {
        return true;
    }
    while (scope && !blueprint_follow(scope->blueprint, name->text)) {
        scope = scope->outer;
    }
    if (!scope && !blueprint_follow(reader->definition->scene, name->text)) {
        reader_error(reader, name->place, "there is no entity '%s'", name->text);
        return false;
    }
    return true;
}

static bool to_link(Reader *reader, const Node *name, Value *out)
{
    CheckedLink *checked = ARENA_NEW(reader->arena, CheckedLink, 1);
    checked->link = (Link){name->text, name->place};
    out->link = &checked->link;
    return check_link_of_instance(reader, name);
}

/* In history, a prefab goes by today's name if it has one. */
static Value to_old_prefab(Reader *reader, const Node *name)
{
    const Prefab *renamed =
        definition_find_former_prefab(reader->definition, name->text, name->count);
    return renamed ? literal_text(reader, renamed->name, strlen(renamed->name))
                   : literal_text(reader, name->text, name->count);
}

/* A parameter that `spawn` gave keeps the name of a prefab or a file that has gone since, as a live
 * field does. */
static bool is_history(const Reader *reader, TypeKind kind, const Node *name)
{
    if (reader->from_save) {
        return true;
    }
    if (kind == KIND_PREFAB &&
        definition_find_prefab(reader->definition, name->text, name->count)) {
        return false;
    }
    return scope_was_given(reader->site.scope, kind, datum_of_text(name->text, name->count));
}

bool literal_of_name(Reader *reader, const Type *type, const Node *name, const char *written_in,
                     const FieldPath *field_path, Value *out)
{
    const NameCheck check = {reader->definition, type, name->text, name->count, written_in};
    if (type->kind == KIND_ENUM) {
        uint32_t renamed = type_find_former(type, name->text, name->count);
        if (renamed == NOT_FOUND || !reader->from_save) {
            return check_named(reader, &check, name, field_path, out);
        }
        out->integer = renamed;
    } else if (name->count == 0) {
        *out = (Value){0};
    } else if (type->kind == KIND_ENTITY) {
        return to_link(reader, name, out);
    } else if (type->kind == KIND_PREFAB && is_history(reader, KIND_PREFAB, name)) {
        *out = to_old_prefab(reader, name);
    } else if (type->kind == KIND_ASSET && !is_history(reader, KIND_ASSET, name)) {
        return to_asset(reader, &check, name, field_path, out);
    } else {
        *out = literal_text(reader, name->text, name->count);
        return type->kind != KIND_PREFAB || check_named(reader, &check, name, field_path, NULL);
    }
    return true;
}

String *literal_of_key(Reader *reader, const Type *map, const Node *key,
                       const FieldPath *field_path)
{
    const Type *keys = map->keys;
    Value value;
    if (keys && key->count == 0 && !reader->from_save) {
        reader_expect_word(reader, key, "this key");
    } else if (keys && literal_of_name(reader, keys, key, NULL,
                                       &(FieldPath){field_path, FIELD_PATH_KEY, 0}, &value)) {
        const char *name = keys->kind == KIND_ENUM ? keys->values[value.integer] : NULL;
        return name ? literal_text(reader, name, strlen(name)).text : value.text;
    }
    return literal_text(reader, key->text, key->count).text;
}

typedef struct Entry {
    String *key;
    Value item;
} Entry;

static int compare_entries(const void *left, const void *right)
{
    return string_compare(((const Entry *)left)->key, ((const Entry *)right)->key);
}

void literal_sort_map(Reader *reader, Container *map)
{
    uint32_t sorted = 1;
    while (sorted < map->count && string_compare(map->keys[sorted - 1], map->keys[sorted]) < 0) {
        sorted++;
    }
    if (sorted >= map->count) {
        return;
    }
    Entry *entries = ARENA_NEW(reader->arena, Entry, map->count);
    for (uint32_t i = 0; i < map->count; i++) {
        entries[i] = (Entry){map->keys[i], map->items[i]};
    }
    qsort(entries, map->count, sizeof *entries, compare_entries);
    for (uint32_t i = 0; i < map->count; i++) {
        map->keys[i] = entries[i].key;
        map->items[i] = entries[i].item;
    }
}
