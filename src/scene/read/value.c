/* A scalar is typed by its field, never by its looks. */
#include "scene/read/value.h"

#include "base/bytes.h"
#include "os/path.h"
#include "scene/check_name.h"
#include "types/scalar.h"
#include "yaml/syntax_errors.h"

#include <stdlib.h>
#include <string.h>

static Container *literal_container(Reader *reader, TypeKind kind, uint32_t count)
{
    Container *container = ARENA_NEW(reader->arena, Container, 1);
    *container = (Container){.references = 1, .count = count, .capacity = count};
    container->items = ARENA_NEW(reader->arena, Value, count);
    if (kind == KIND_MAP) {
        container->keys = ARENA_NEW(reader->arena, String *, count);
    }
    return container;
}

Value read_default(Reader *reader, const Type *type)
{
    if (!kind_is_container(type->kind)) {
        return (Value){.integer = type->kind == KIND_COLOR ? COLOR_WHITE : 0};
    }
    Container *container = literal_container(reader, type->kind, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        container->items[i] = type->fields[i].initial;
    }
    return (Value){.container = container};
}

static Value make_text(Reader *reader, const char *bytes, size_t length)
{
    Memory *memory = reader->arena->memory;
    StringList *texts = reader->texts;
    String *text = NULL;
    arena_require(reader->arena, ARRAY_RESERVE(memory, *texts, (size_t)texts->count + 1));
    arena_require(reader->arena, string_create(memory, bytes, length, &text));
    texts->items[texts->count++] = text;
    return (Value){.text = text};
}

static Buffer *message_about(Reader *reader, const FieldPath *field_path)
{
    Buffer *message = reader_message(reader);
    field_path_write(field_path, message);
    return message;
}

static void report_blank(Reader *reader, const Type *type, const Node *node,
                         const FieldPath *field_path)
{
    Buffer *message = message_about(reader, field_path);
    buffer_add(message, " has no value; ");
    if (node->before_hashes || type->kind == KIND_COLOR) {
        buffer_add(message, "YAML takes what follows a # for a comment, so put it in quotes, as in "
                            "\"#ff0000\"");
    } else if (kind_is_container(type->kind)) {
        buffer_format(message, "write %s for an empty one", type->kind == KIND_LIST ? "[]" : "{}");
    } else {
        buffer_format(message, "it takes %s, in quotes if it is empty or starts with #",
                      explain_kind(type->kind));
    }
    reader_report(reader, node->place);
}

static const char *hint_for_word(const Type *type, const Node *node)
{
    const char *hint = syntax_hint_for_name(node);
    if (*hint) {
        return hint;
    }
    if (type->kind == KIND_LIST) {
        return node_is_null(node) ? "; write [] for an empty one"
                                  : "; put it in [ ], even if it is one item";
    }
    if (type->kind == KIND_COLOR && (node->count == 4 || node->count == 5) &&
        node->text[0] == '#') {
        return "; write two digits for each channel";
    }
    return "";
}

static void report_mismatch(Reader *reader, const Type *type, const Node *node,
                            const FieldPath *field_path)
{
    Buffer *message = message_about(reader, field_path);
    buffer_format(message, " takes %s, not ", explain_kind(type->kind));
    node_describe(node, message);
    if (node->kind != NODE_SCALAR) {
        buffer_add(message, kind_is_text(type->kind) ? "; text in brackets needs quotes" : "");
    } else if (kind_is_integer(type->kind) || kind_is_real(type->kind)) {
        buffer_add(message, syntax_hint_for_number(node));
    } else {
        buffer_add(message, hint_for_word(type, node));
    }
    reader_report(reader, node->place);
}

static void report_misfit(Reader *reader, const Type *type, const Node *node, Fit fit,
                          const FieldPath *field_path)
{
    if (fit == FIT_MALFORMED) {
        report_mismatch(reader, type, node, field_path);
        return;
    }
    Buffer *message = message_about(reader, field_path);
    buffer_format(message, " is %s %s, ", type->kind == KIND_FLOAT ? "a" : "an",
                  KIND_NAMES[type->kind]);
    buffer_add(message,
               fit == FIT_NOT_WHOLE ? "so it takes a whole number, not " : "which can't hold ");
    node_describe(node, message);
    reader_report(reader, node->place);
}

/* Reports an enum's value, a prefab or a file that there is none of. */
static bool check_named(Reader *reader, const Type *type, const Node *node,
                        const FieldPath *field_path, Value *out)
{
    NameCheck name = {reader->definition, type, node->text, node->count, node->place.source->path};
    NameStatus status = check_name(&name, out);
    arena_require(reader->arena, status != NAME_OUT_OF_MEMORY);
    if (status == NAME_FOUND) {
        return true;
    }
    if (type->kind == KIND_PREFAB) {
        reader_report_unknown_prefab(reader, node);
        return false;
    }
    Buffer *message = reader_message(reader);
    check_name_explain(&name, field_path, message);
    check_name_suggest_file(&name, message);
    if (type->kind == KIND_ENUM) {
        buffer_add(message, syntax_hint_for_name(node));
    }
    reader_report(reader, node->place);
    return false;
}

static bool parse(Reader *reader, const Type *type, const Node *node, const FieldPath *field_path,
                  Value *out)
{
    if (type->kind == KIND_ENUM) {
        return check_named(reader, type, node, field_path, out);
    }
    Value value;
    Fit fit = scalar_parse(type, node->text, node->count, &value);
    if (fit != FIT_OK) {
        report_misfit(reader, type, node, fit, field_path);
        return false;
    }
    if (!reader->from_save && !value_in_range(type, value)) {
        explain_out_of_range(type, field_path, value, reader_message(reader));
        reader_report(reader, node->place);
        return false;
    }
    *out = value;
    return true;
}

static Value read_asset(Reader *reader, const Type *type, const Node *node,
                        const FieldPath *field_path)
{
    if (reader->from_save || node->count == 0) {
        return make_text(reader, node->text, node->count);
    }
    const char *path = reader_path(reader, node);
    arena_require(reader->arena, files_note(&reader->definition->files, path, DEPENDENCY_ASSET));
    if (strpbrk(node->text, "\n\t\r\b\f\a\v") || strlen(node->text) != node->count) {
        buffer_add(message_about(reader, field_path),
                   " holds a control character: in double quotes a backslash starts an escape, so "
                   "write paths with /");
        reader_report(reader, node->place);
    } else {
        check_named(reader, type, node, field_path, NULL);
    }
    Buffer *relative = reader_message(reader);
    path_relative_to(relative, reader->definition->path, path);
    arena_require(reader->arena, !relative->failed);
    return make_text(reader, relative->bytes, relative->length);
}

static Value read_link(Reader *reader, const Node *node)
{
    CheckedLink *checked = ARENA_NEW(reader->arena, CheckedLink, 1);
    checked->link = (Link){node->text, node->place};
    return (Value){.link = &checked->link};
}

static Value read_name(Reader *reader, const Type *type, const Node *node)
{
    if (node_is_null(node) || node->count == 0) {
        return (Value){0};
    }
    if (!reader->from_save &&
        !reader_expect_word(reader, node,
                            type->kind == KIND_ENTITY ? "an entity field" : "a prefab field")) {
        return (Value){0};
    }
    if (type->kind == KIND_ENTITY) {
        return read_link(reader, node);
    }
    if (!reader->from_save) {
        check_named(reader, type, node, NULL, NULL);
    }
    return make_text(reader, node->text, node->count);
}

static Value read_string(Reader *reader, const Node *node)
{
    if (node->before_hashes) {
        diag_warning(reader->diagnostics, node->place,
                     "the text ends before the #, which starts a comment; to keep the rest, put it "
                     "all in quotes");
    } else if (!reader->from_save && syntax_in_curly_quotes(node)) {
        diag_warning(reader->diagnostics, node->place,
                     "curly quotes aren't quotes to YAML, so they become part of the text; use "
                     "straight ones, around them if you mean that");
    }
    return make_text(reader, node->text, node->count);
}

static Value read_list(Reader *reader, const Type *type, const Node *node,
                       const FieldPath *field_path)
{
    Container *list = literal_container(reader, KIND_LIST, node->count);
    Value blank = read_default(reader, type->of);
    for (uint32_t i = 0; i < node->count; i++) {
        list->items[i] = read_value(reader, type->of, &node->items[i], blank,
                                    &(FieldPath){field_path, NULL, i + 1});
    }
    return (Value){.container = list};
}

static int compare_keys(const void *left, const void *right)
{
    const Node *a = *(const Node *const *)left;
    const Node *b = *(const Node *const *)right;
    return bytes_compare(a->text, a->count, b->text, b->count);
}

static Value read_map(Reader *reader, const Type *type, const Node *node,
                      const FieldPath *field_path)
{
    Container *map = literal_container(reader, KIND_MAP, node->count);
    const Node **keys = ARENA_NEW(reader->arena, const Node *, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        keys[i] = node_key(node, i);
    }
    qsort(keys, node->count, sizeof(const Node *), compare_keys);
    Value blank = read_default(reader, type->of);
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *value = node_value_of(keys[i]);
        const char *hint = node_is_blank(value) ? syntax_hint_for_key(keys[i], value) : "";
        map->keys[i] = make_text(reader, keys[i]->text, keys[i]->count).text;
        map->items[i] = blank;
        if (*hint) {
            reader_error(reader, keys[i]->place, "'%s' has no value%s", keys[i]->text, hint);
        } else {
            map->items[i] = read_value(reader, type->of, value, blank,
                                       &(FieldPath){field_path, keys[i]->text, 0});
        }
    }
    return (Value){.container = map};
}

uint32_t read_field_key(Reader *reader, const Type *record, const Node *map, uint32_t pair,
                        const FieldPath *field_path)
{
    const Node *key = node_key(map, pair);
    uint32_t field = type_find_field(record, key->text, key->count);
    if (field != NOT_FOUND || reader_is_invalid(reader, record)) {
        return field;
    }
    const Node *value = node_value(map, pair);
    const char *hint = syntax_hint_for_key(key, value);
    if (!*hint && pair > 0 && key->in_flow && node_is_blank(value)) {
        hint = "; inside { } a comma starts the next field, so text that holds one needs quotes";
    }
    if (*hint) {
        buffer_format(message_about(reader, field_path), " has no field '%s'%s", key->text, hint);
    } else {
        explain_unknown_field(record, field_path, key->text, reader_message(reader));
    }
    reader_report(reader, key->place);
    return NOT_FOUND;
}

static Value read_record(Reader *reader, const Type *type, const Node *node, Value base,
                         const FieldPath *field_path)
{
    Container *record = literal_container(reader, KIND_RECORD, type->count);
    memcpy(record->items, base.container->items, type->count * sizeof(Value));
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t index = read_field_key(reader, type, node, i, field_path);
        if (index != NOT_FOUND) {
            const Field *field = &type->fields[index];
            record->items[index] =
                read_value(reader, field->type, node_value(node, i), record->items[index],
                           &(FieldPath){field_path, field->name, 0});
        }
    }
    return (Value){.container = record};
}

static NodeKind node_kind_for(TypeKind kind)
{
    if (kind == KIND_LIST) {
        return NODE_LIST;
    }
    return kind_is_container(kind) ? NODE_MAP : NODE_SCALAR;
}

static bool has_shape(Reader *reader, const Type *type, const Node *node,
                      const FieldPath *field_path)
{
    if (node->reported) {
        return false;
    }
    NodeKind wanted = node_kind_for(type->kind);
    if (node_is_blank(node)) {
        report_blank(reader, type, node, field_path);
    } else if (node->kind != wanted) {
        report_mismatch(reader, type, node, field_path);
    }
    return node->kind == wanted && !node_is_blank(node);
}

Value read_value(Reader *reader, const Type *type, const Node *node, Value base,
                 const FieldPath *field_path)
{
    if (type == &BROKEN_TYPE || !has_shape(reader, type, node, field_path)) {
        return base;
    }
    switch (type->kind) {
    case KIND_STRING:
        return read_string(reader, node);
    case KIND_ASSET:
        return read_asset(reader, type, node, field_path);
    case KIND_ENTITY:
    case KIND_PREFAB:
        return read_name(reader, type, node);
    case KIND_LIST:
        return read_list(reader, type, node, field_path);
    case KIND_MAP:
        return read_map(reader, type, node, field_path);
    case KIND_RECORD:
        return read_record(reader, type, node, base, field_path);
    default:
        parse(reader, type, node, field_path, &base);
        return base;
    }
}

bool read_scalar(Reader *reader, const Type *type, const Node *node, const char *name, Value *out)
{
    FieldPath field_path = {.name = name};
    if (!has_shape(reader, type, node, &field_path)) {
        return false;
    }
    return parse(reader, type, node, &field_path, out);
}

bool read_bool(Reader *reader, const Node *node, const char *name, bool fallback)
{
    static const Type boolean = {.kind = KIND_BOOL};
    Value value;
    if (!read_scalar(reader, &boolean, node, name, &value)) {
        return fallback;
    }
    return value.integer != 0;
}
