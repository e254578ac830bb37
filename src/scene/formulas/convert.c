#include "scene/formulas/convert.h"

#include "scene/formulas/formula.h"
#include "scene/read/literals.h"
#include "types/scalar.h"

#include <inttypes.h>
#include <string.h>

static Datum copy_text(Arena *arena, const char *text, size_t length)
{
    return datum_of_text(arena_string(arena, text, length), length);
}

static Datum to_datum(Arena *arena, const Type *type, Value value, bool is_live);

static Datum container_to_datum(Arena *arena, const Type *type, const Container *container,
                                bool is_live)
{
    bool is_list = type->kind == KIND_LIST;
    Datum *items = ARENA_NEW(arena, Datum, (size_t)container->count * (is_list ? 1 : 2));
    Datum *next = items;
    container_sort(container);
    for (uint32_t i = 0; i < container->count; i++) {
        if (type->kind == KIND_MAP) {
            const String *key = container->keys[i];
            *next++ = copy_text(arena, string_bytes(key), string_length(key));
        } else if (type->kind == KIND_RECORD) {
            *next++ = datum_of_text(type->fields[i].name, strlen(type->fields[i].name));
        }
        *next++ = to_datum(arena, type_of_item(type, i), container->items[i], is_live);
    }
    if (type->kind == KIND_RECORD) {
        return datum_sorted_map(items, container->count);
    }
    return (Datum){is_list ? DATUM_LIST : DATUM_MAP, container->count, .items = items};
}

static Datum to_datum(Arena *arena, const Type *type, Value value, bool is_live)
{
    TypeKind kind = type->kind;
    if (kind_is_integer(kind) || kind == KIND_BOOL) {
        return (Datum){kind == KIND_BOOL ? DATUM_BOOL : DATUM_INTEGER, .integer = value.integer};
    }
    if (kind_is_real(kind)) {
        return (Datum){DATUM_REAL, .real = value.real};
    }
    if (value_is_nil_variant(type, value) || (kind_takes_nil(kind) && value.integer == 0)) {
        return (Datum){0};
    }
    if (kind_is_container(kind)) {
        return container_to_datum(arena, type_of_value(type, value), value.container, is_live);
    }
    if (kind == KIND_ENTITY) {
        const char *text =
            is_live ? arena_format(arena, "#%" PRIu64, value.entity) : value.link->path;
        Datum path = copy_text(arena, text, strlen(text));
        path.kind = DATUM_LINK;
        return path;
    }
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    const char *text = scalar_format(type, value, scratch, &length);
    return copy_text(arena, text, length);
}

Datum convert_to_datum(Arena *arena, const Type *type, Value literal)
{
    return to_datum(arena, type, literal, false);
}

Datum convert_live_to_datum(Arena *arena, const Type *type, Value value)
{
    return to_datum(arena, type, value, true);
}

bool convert_holds_name(const Type *type, Datum datum, TypeKind kind, Datum name)
{
    if (datum.kind < DATUM_LIST) {
        return type->kind == kind && datum_equal(datum, name);
    }
    bool holds = false;
    for (uint32_t i = 0; type->of && !holds && i < datum.count; i++) {
        bool is_map = datum.kind == DATUM_MAP;
        holds = convert_holds_name(type->of, is_map ? *datum_value(datum, i) : datum.items[i], kind,
                                   name) ||
                (is_map && type->keys &&
                 convert_holds_name(type->keys, *datum_key(datum, i), kind, name));
    }
    for (uint32_t i = 0; type->fields && !holds && i < type->count; i++) {
        const Field *field = &type->fields[i];
        const Datum *part = type->kind == KIND_VARIANT
                                ? &datum
                                : datum_find(datum, field->name, strlen(field->name));
        holds = part && convert_holds_name(field->type, *part, kind, name);
    }
    return holds;
}

/* Where a datum is going. */
typedef struct Target {
    Reader *reader;
    const Type *type;
    Value base;
    SourceLoc place;
    const FieldPath *field_path;
} Target;

static Buffer *message_about(const Target *target)
{
    return reader_message_about(target->reader, target->field_path);
}

static Value fail(const Target *target)
{
    reader_report(target->reader, target->place);
    return target->base;
}

static Value fail_mismatch(const Target *target, Datum datum)
{
    const Type *type = target->type;
    Buffer *message = message_about(target);
    buffer_format(message, " takes %s, not ", explain_kind(type->kind));
    datum_describe(datum, message);
    if (datum.kind == DATUM_NIL && target->reader->why_nil && !target->reader->from_save) {
        buffer_format(message, "; %s", target->reader->why_nil);
    } else if (type->kind == KIND_VARIANT) {
        buffer_format(message, "; give a table such as {kind = \"%s\"}", type->fields[0].name);
    } else if (type->kind == KIND_STRING && datum.kind != DATUM_NIL && datum.kind < DATUM_TEXT) {
        buffer_add(message, "; make text of it with .. or string.format");
    }
    return fail(target);
}

static Value to_number(const Target *target, Datum datum)
{
    const Type *type = target->type;
    Value value;
    Fit fit = datum.kind == DATUM_INTEGER ? scalar_from_integer(type->kind, datum.integer, &value)
                                          : scalar_from_real(type->kind, datum.real, &value);
    if (fit == FIT_OK && (target->reader->from_save || value_in_range(type, value))) {
        return value;
    }
    if (fit == FIT_OK) {
        explain_out_of_range(type, target->field_path, value, reader_message(target->reader));
        return fail(target);
    }
    Buffer *message = message_about(target);
    buffer_format(message, " is an %s, %s ", KIND_NAMES[type->kind],
                  fit == FIT_NOT_WHOLE ? "so it takes a whole number, not" : "which can't hold");
    datum_describe(datum, message);
    buffer_add(message, fit == FIT_NOT_WHOLE ? "; use round, floor or //" : "");
    return fail(target);
}

static Node node_of_text(const Target *target, Datum text)
{
    return (Node){.place = target->place, .text = text.text, .count = text.count};
}

static Value to_named(const Target *target, Datum datum)
{
    Reader *reader = target->reader;
    const Type *type = target->type;
    Value value = target->base;
    if (type->kind == KIND_COLOR) {
        bool fits = scalar_parse(type, datum.text, datum.count, &value) == FIT_OK;
        return fits ? value : fail_mismatch(target, datum);
    }
    if (type->kind != KIND_STRING && strlen(datum.text) != datum.count) {
        return fail_mismatch(target, datum);
    }
    Node name = node_of_text(target, datum);
    const char *written_in = type->kind == KIND_ASSET ? formula_start_of_path(reader, datum) : NULL;
    literal_of_name(reader, type, &name, written_in, target->field_path, &value);
    return value;
}

static Value to_item(const Target *target, const Type *type, Datum datum, Value base,
                     FieldPath step)
{
    step.outer = target->field_path;
    return convert_to_literal(target->reader, type, datum, base, target->place, &step);
}

static Value to_list(const Target *target, Datum datum)
{
    Container *list = literal_container(target->reader, KIND_LIST, datum.count);
    Value blank = literal_default(target->reader, target->type->of);
    for (uint32_t i = 0; i < datum.count; i++) {
        list->items[i] = to_item(target, target->type->of, datum.items[i], blank,
                                 (FieldPath){.position = i + 1});
    }
    return (Value){.container = list};
}

static Value to_map(const Target *target, Datum datum)
{
    Reader *reader = target->reader;
    Container *map = literal_container(reader, KIND_MAP, datum.count);
    Value blank = literal_default(reader, target->type->of);
    for (uint32_t i = 0; i < datum.count; i++) {
        Node key = node_of_text(target, *datum_key(datum, i));
        map->keys[i] = literal_of_key(reader, target->type, &key, target->field_path);
        map->items[i] = to_item(target, target->type->of, *datum_value(datum, i), blank,
                                (FieldPath){.name = key.text});
    }
    literal_sort_map(reader, map);
    return (Value){.container = map};
}

static uint32_t find_member(const Target *target, Datum name)
{
    uint32_t found = type_find_field(target->type, name.text, name.count);
    if (found == NOT_FOUND && target->reader->from_save) {
        return type_find_former(target->type, name.text, name.count);
    }
    return found;
}

static Value to_record(const Target *target, Datum datum)
{
    const Type *type = target->type;
    if (datum.kind == DATUM_LIST && datum.count > type->count) {
        buffer_format(message_about(target), " has %u fields, and this list has %u items",
                      type->count, datum.count);
        return fail(target);
    }
    Container *record = literal_copy_record(target->reader, target->base);
    for (uint32_t i = 0; i < datum.count; i++) {
        uint32_t field = datum.kind == DATUM_LIST ? i : find_member(target, *datum_key(datum, i));
        if (field != NOT_FOUND) {
            record->items[field] =
                to_item(target, type->fields[field].type,
                        datum.kind == DATUM_LIST ? datum.items[i] : *datum_value(datum, i),
                        record->items[field], (FieldPath){.name = type->fields[field].name});
        } else if (!target->reader->from_save) {
            explain_unknown_field(type, target->field_path, datum_key(datum, i)->text,
                                  reader_message(target->reader));
            fail(target);
        }
    }
    return (Value){.container = record};
}

static Value to_variant(const Target *target, Datum datum)
{
    const Datum *name = datum_find(datum, "kind", strlen("kind"));
    if (!name || name->kind != DATUM_TEXT) {
        return fail_mismatch(target, datum);
    }
    uint32_t kind = find_member(target, *name);
    if (kind == NOT_FOUND) {
        explain_unknown_enum_value(target->type, target->field_path, name->text,
                                   reader_message(target->reader));
        return fail(target);
    }
    Target inner = *target;
    inner.type = target->type->fields[kind].type;
    inner.base = literal_base_of_kind(target->reader, target->type, target->base, kind);
    return to_record(&inner, datum);
}

static NOINLINE Value to_literal(Reader *reader, const Type *type, Datum datum, Value base,
                                 SourceLoc place, const FieldPath *field_path)
{
    const Target target = {reader, type, base, place, field_path};
    TypeKind kind = type->kind;
    /* Lua has only one empty table. */
    bool is_empty = datum.kind >= DATUM_LIST && datum.count == 0;
    if (type == &BROKEN_TYPE) {
        return base;
    }
    if ((datum.kind == DATUM_INTEGER || datum.kind == DATUM_REAL) &&
        (kind_is_integer(kind) || kind_is_real(kind))) {
        return to_number(&target, datum);
    }
    if (datum.kind == DATUM_NIL && kind_takes_nil(kind)) {
        return literal_default(reader, type);
    }
    if (datum_is_text(datum) && kind >= KIND_COLOR && !kind_is_container(kind)) {
        return to_named(&target, datum);
    }
    if (kind == KIND_LIST && (datum.kind == DATUM_LIST || is_empty)) {
        return to_list(&target, datum);
    }
    if (kind == KIND_MAP && (datum.kind == DATUM_MAP || is_empty)) {
        return to_map(&target, datum);
    }
    if (kind == KIND_RECORD && datum.kind >= DATUM_LIST) {
        return to_record(&target, datum);
    }
    return kind == KIND_VARIANT ? to_variant(&target, datum) : fail_mismatch(&target, datum);
}

Value convert_to_literal(Reader *reader, const Type *type, Datum datum, Value base, SourceLoc place,
                         const FieldPath *field_path)
{
    if (convert_is_identity(type, datum) && !type->has_min && !type->has_max) {
        return (Value){.integer = datum.integer};
    }
    return to_literal(reader, type, datum, base, place, field_path);
}
