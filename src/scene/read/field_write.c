#include "scene/read/field_write.h"

#include "scene/formulas/formula.h"
#include "scene/read/containers.h"
#include "scene/read/literals.h"
#include "scene/read/value.h"
#include "yaml/syntax_errors.h"

uint32_t field_write_next_pair(const Reader *reader, const Type *type, const Node *map,
                               uint32_t pair)
{
    const Node *value = node_value(map, pair++);
    if (formula_stands_for(reader, type, value) && formula_is_cut(value)) {
        while (pair < map->count && node_is_blank(node_value(map, pair))) {
            pair++;
        }
    }
    return pair;
}

static void report_unknown_key(Reader *reader, const Type *record, const Node *map, uint32_t pair,
                               size_t length, const FieldPath *field_path)
{
    const Node *key = node_key(map, pair);
    const Node *value = node_value(map, pair);
    const char *hint = syntax_hint_for_key(key, value);
    if (!*hint && pair > 0 && key->in_flow && node_is_blank(value)) {
        hint = "; inside { } a comma starts the next field, so text that holds one needs quotes";
    }
    if (*hint) {
        buffer_format(reader_message_about(reader, field_path), " has no field '%s'%s", key->text,
                      hint);
    } else {
        const char *name = arena_string(reader->arena, key->text, length);
        explain_unknown_field(record, field_path, name, reader_message(reader));
    }
    reader_report(reader, key->place);
}

static FieldOp op_of(const Reader *reader, const Node *key)
{
    if (key->count < 2 || reader->from_save) {
        return FIELD_SET;
    }
    char last = key->text[key->count - 1];
    if (last == '+') {
        return FIELD_ADD;
    }
    return last == '-' ? FIELD_REMOVE : FIELD_SET;
}

static bool read_key(Reader *reader, const Type *record, const Node *map, uint32_t pair,
                     const FieldPath *field_path, FieldEntry *out)
{
    const Node *key = node_key(map, pair);
    FieldOp op = op_of(reader, key);
    size_t length = key->count - (op != FIELD_SET);
    *out = (FieldEntry){type_find_field(record, key->text, length), op, node_value_of(key)};
    if (out->field == NOT_FOUND || record->fields[out->field].type->is_kind) {
        if (!reader_is_invalid(reader, record)) {
            report_unknown_key(reader, record, map, pair, length, field_path);
        }
        return false;
    }
    const Field *field = &record->fields[out->field];
    const Type *type = field->type;
    if (op != FIELD_SET && type != &BROKEN_TYPE && !type->of) {
        Buffer *message = reader_message_about(reader, &(FieldPath){field_path, field->name, 0});
        buffer_format(message, " is no list or map, so it takes no '%c'", key->text[length]);
        if (kind_is_integer(type->kind) || kind_is_real(type->kind)) {
            buffer_format(message, "; write '%s: =inherited %c ...'", field->name,
                          key->text[length]);
        }
        reader_report(reader, key->place);
        return false;
    }
    return true;
}

/* A variant's `kind` has no place in the list. */
static bool next_item(Reader *reader, const Type *record, const Node *list, uint32_t *at,
                      const FieldPath *field_path, FieldEntry *out)
{
    uint32_t first = type_is_record_of_kind(record);
    if (*at >= list->count) {
        return false;
    }
    const Node *item = &list->items[*at];
    if (first + *at == record->count) {
        buffer_format(reader_message_about(reader, field_path),
                      " has %u field%s, and this list has %u items", *at, *at == 1 ? "" : "s",
                      list->count);
        reader_report(reader, item->place);
        return false;
    }
    *out = (FieldEntry){first + *at, FIELD_SET, item};
    bool is_cut =
        formula_stands_for(reader, record->fields[out->field].type, item) && formula_is_cut(item);
    *at = is_cut ? list->count : *at + 1;
    return true;
}

bool field_write_next_entry(Reader *reader, const Type *record, const Node *node, uint32_t *at,
                            const FieldPath *field_path, FieldEntry *out)
{
    if (node->kind == NODE_LIST) {
        return next_item(reader, record, node, at, field_path, out);
    }
    for (; *at < node->count; ++*at) {
        if (read_key(reader, record, node, *at, field_path, out)) {
            *at = field_write_next_pair(reader, record->fields[out->field].type, node, *at);
            return true;
        }
    }
    return false;
}

static Container *copy_with_room(Reader *reader, const Type *type, const Container *from,
                                 uint32_t more)
{
    Container *copy = literal_container(reader, type->kind, from->count + more);
    copy->count = from->count;
    memcpy(copy->items, from->items, from->count * sizeof(Value));
    if (from->keys) {
        memcpy(copy->keys, from->keys, from->count * sizeof(String *));
    }
    return copy;
}

static Value add_to(Reader *reader, const Type *type, const Node *node, const Container *base,
                    const FieldPath *field_path)
{
    const Container *more =
        type->kind == KIND_MAP && node->kind == NODE_MAP
            ? containers_read_map(reader, type, node, base, field_path).container
            : read_value(reader, type, node, literal_default(reader, type), field_path).container;
    Container *sum = copy_with_room(reader, type, base, more->count);
    for (uint32_t i = 0; i < more->count; i++) {
        const String *key = more->keys ? more->keys[i] : NULL;
        uint32_t at;
        if (!more->keys || !container_find_key(base, string_bytes(key), string_length(key), &at)) {
            at = sum->count++;
        }
        sum->items[at] = more->items[i];
        if (more->keys) {
            sum->keys[at] = more->keys[i];
        }
    }
    if (sum->keys) {
        literal_sort_map(reader, sum);
    }
    return (Value){.container = sum};
}

static bool is_named_by(const Type *type, const Container *from, uint32_t index, Value unwanted)
{
    if (type->kind == KIND_LIST) {
        return literal_equal(type->of, from->items[index], unwanted);
    }
    if (type->keys && type->keys->kind == KIND_ENUM) {
        return strcmp(string_bytes(from->keys[index]), type->keys->values[unwanted.integer]) == 0;
    }
    return string_compare(from->keys[index], unwanted.text) == 0;
}

static bool remove_all(const Type *type, Container *from, Value unwanted)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        if (is_named_by(type, from, i, unwanted)) {
            continue;
        }
        if (from->keys) {
            from->keys[kept] = from->keys[i];
        }
        from->items[kept++] = from->items[i];
    }
    bool removed = kept < from->count;
    from->count = kept;
    return removed;
}

static void warn_of_nothing_removed(Reader *reader, const Type *item_type, Value item,
                                    const Node *node, const FieldPath *field_path)
{
    Buffer *message = reader_message(reader);
    buffer_add(message, "this removes nothing: ");
    field_path_write(field_path, message);
    buffer_add(message, " doesn't inherit ");
    literal_describe(message, item_type, item);
    arena_require(reader->arena, !message->failed);
    diag_warning(reader->diagnostics, node->place, "%s", message->bytes);
}

static Value remove_from(Reader *reader, const Type *type, const Node *node, const Container *base,
                         const FieldPath *field_path)
{
    static const Type any_key = {.kind = KIND_STRING};
    Type list = {.kind = KIND_LIST, .of = type->of};
    if (type->kind == KIND_MAP) {
        list.of = type->keys ? type->keys : &any_key;
    }
    if (type->kind == KIND_MAP && node->kind == NODE_MAP) {
        buffer_add(reader_message_about(reader, field_path),
                   "- takes a list of the keys to remove, not a map");
        reader_report(reader, node->place);
        return (Value){.container = copy_with_room(reader, type, base, 0)};
    }
    const Container *unwanted =
        read_value(reader, &list, node, literal_default(reader, &list), field_path).container;
    Container *rest = copy_with_room(reader, type, base, 0);
    bool warns = reader->warns_of_removals && !reader->site.defers && !reader->site.scope;
    for (uint32_t i = 0; i < unwanted->count; i++) {
        if (!remove_all(type, rest, unwanted->items[i]) && warns) {
            warn_of_nothing_removed(reader, list.of, unwanted->items[i],
                                    node->kind == NODE_LIST ? &node->items[i] : node, field_path);
        }
    }
    return (Value){.container = rest};
}

Value field_write_apply(Reader *reader, const Field *field, FieldOp op, const Node *node,
                        Value base, const FieldPath *field_path)
{
    Site *site = &reader->site;
    const uint64_t outer_key = site->key;
    const Type *outer_type = site->field_type;
    const Value outer_inherited = site->inherited;
    site->field_type = field->type;
    site->inherited = base;
    if (site->scope) {
        site->key = field_write_key(outer_key, field);
    }
    Value value;
    if (op == FIELD_SET || field->type == &BROKEN_TYPE) {
        value = read_value(reader, field->type, node, base, field_path);
    } else {
        reader->needs |= NEEDS_INHERITED;
        value = op == FIELD_ADD
                    ? add_to(reader, field->type, node, base.container, field_path)
                    : remove_from(reader, field->type, node, base.container, field_path);
    }
    site->key = outer_key;
    site->field_type = outer_type;
    site->inherited = outer_inherited;
    return value;
}

FieldWrite field_write_read(Reader *reader, const Field *field, FieldEntry entry, Reach reach,
                            const FieldPath *field_path)
{
    const Site outer = reader->site;
    uint32_t mistakes = reader->mistakes;
    reader->site = (Site){.reach = reach, .defers = true};
    reader->needs = 0;
    reader->constants_read = 0;
    Value value =
        field_write_apply(reader, field, entry.op, entry.value, field->initial, field_path);
    reader->site = outer;
    return (FieldWrite){.field = entry.field,
                        .op = (uint8_t)entry.op,
                        .needs = reader->needs,
                        .reach = reach,
                        .invalid = reader->mistakes != mistakes,
                        .value = value,
                        .node = entry.value,
                        .constants_read = reader->constants_read};
}
