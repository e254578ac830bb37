#include "scene/read/types.h"

#include "scene/read/field_write.h"
#include "scene/read/link_rule.h"
#include "scene/read/literals.h"
#include "scene/read/names.h"
#include "scene/read/type_spec.h"
#include "scene/read/value.h"

#include <string.h>

enum {
    /* A save writes each type out in full, and must be able to read it back. */
    MAX_NAMED_DEPTH = 20,
    MAX_NAMED_SIZE = 10000,
};

static const Type *read_type(Reader *reader, const TypeSpec *spec, const FieldPath *field_path);

static void read_bounds(Reader *reader, const TypeSpec *spec, Type *type)
{
    const Type unbounded = *type;
    const Node *min = spec->at[SPEC_MIN];
    const Node *max = spec->at[SPEC_MAX];
    if (min) {
        type->has_min = read_scalar(reader, &unbounded, min, "min", &type->min);
    }
    const Type above_min = *type;
    if (max) {
        type->has_max = read_scalar(reader, &above_min, max, "max", &type->max);
    }
}

static bool read_enum_values(Reader *reader, const Node *node, Type *type)
{
    if (node->kind != NODE_LIST || node->count == 0) {
        reader_error(reader, node->place, "'values' takes a list of names, such as [idle, walk]");
        return false;
    }
    const char **values = ARENA_NEW(reader->arena, const char *, node->count);
    NameTable seen = {0};
    type->values = values;
    for (const Node *item = node->items; item < node->items + node->count; item++) {
        if (!reader_expect_word(reader, item, "an item of 'values'")) {
            continue;
        }
        if (item->plain && item->in_flow && strchr(item->text, ' ')) {
            diag_warning(reader->diagnostics, item->place,
                         "'%s' is one value; put a comma between two, or quotes around one",
                         item->text);
        }
        if (names_add(&seen, reader->arena, item->text, item->count, values)) {
            reader_error(reader, item->place, "'%s' is in 'values' twice", item->text);
        } else {
            values[type->count++] = item->text;
        }
    }
    return type->count > 0;
}

/* Reports a former name that is still in use, or that two have had. */
static void check_former(Reader *reader, const Type *type, uint32_t index, FormerNames was,
                         SourceLoc place)
{
    for (uint32_t i = 0; i < was.count; i++) {
        const char *name = was.names[i];
        uint32_t present = type->kind == KIND_ENUM ? type_find_enum_value(type, name, strlen(name))
                                                   : type_find_field(type, name, strlen(name));
        if (present != NOT_FOUND) {
            reader_error(reader, place, "'%s' is still declared, so it can't be a former name",
                         name);
        } else if (type_find_former(type, name, strlen(name)) != index) {
            reader_error(reader, place, "'%s' is the former name of another too", name);
        }
    }
}

static void read_former_values(Reader *reader, const Node *map, Type *type,
                               const FieldPath *field_path)
{
    if (!map || !reader_expect_map(reader, map, "'was_values'")) {
        return;
    }
    FormerNames *were = ARENA_NEW(reader->arena, FormerNames, type->count);
    type->values_were = were;
    for (uint32_t i = 0; i < map->count; i++) {
        const Node *key = node_key(map, i);
        uint32_t index = type_find_enum_value(type, key->text, key->count);
        if (index == NOT_FOUND) {
            explain_unknown_enum_value(type, field_path, key->text, reader_message(reader));
            buffer_add(&reader->message, "\n  'was_values' is written {new: old}");
            reader_report(reader, key->place);
            continue;
        }
        were[index] = name_read_former_texts(reader, node_value_of(key), "'was_values'");
        check_former(reader, type, index, were[index], node_value_of(key)->place);
    }
}

static void read_has(Reader *reader, const Node *node, Type *type)
{
    NodeSpan names = node ? reader_items(reader, node, "'has'") : (NodeSpan){0};
    const Schema **has = ARENA_NEW(reader->arena, const Schema *, names.count);
    type->has = has;
    for (uint32_t i = 0; i < names.count; i++) {
        if (reader_expect_word(reader, &names.items[i], "'has'")) {
            has[type->has_count] = reader_find_schema(reader, SCHEMA_COMPONENT, &names.items[i]);
            type->has_count += has[type->has_count] != NULL;
        }
    }
}

static void take_in(Type *type, const Type *inner)
{
    type->holds_entities |= inner->holds_entities;
    type->holds_prefabs |= inner->holds_prefabs;
}

static const Type *read_inner_type(Reader *reader, const Node *node, const FieldPath *field_path)
{
    TypeSpec spec = {0};
    return type_spec_gather(reader, node, SPEC_DEFAULT, &spec)
               ? read_type(reader, &spec, field_path)
               : &BROKEN_TYPE;
}

static void read_keys(Reader *reader, const Node *node, Type *map, const FieldPath *field_path)
{
    const Type *keys = node ? read_inner_type(reader, node, field_path) : &BROKEN_TYPE;
    if (keys->kind == KIND_PREFAB || keys->kind == KIND_ENUM) {
        map->keys = keys;
        take_in(map, keys);
    } else if (keys != &BROKEN_TYPE && keys->kind != KIND_STRING) {
        reader_error(reader, node->place, "a map's keys are strings, prefabs or an enum's values");
    }
}

static Field field_for_kind(Reader *reader, const Field *kind)
{
    Type *type = ARENA_NEW(reader->arena, Type, 1);
    *type = (Type){.kind = KIND_ENUM,
                   .is_kind = true,
                   .count = 1,
                   .values = &kind->name,
                   .values_were = &kind->was};
    return (Field){.name = "kind", .type = type, .place = kind->place};
}

static void read_kind_of_variant(Reader *reader, const Node *name, Field *kind,
                                 const FieldPath *field_path)
{
    static const char *const keys[] = {"_doc", "_was"};
    static const Node no_fields = {.kind = NODE_MAP};
    const Node *map = node_value_of(name);
    Type *record = ARENA_NEW(reader->arena, Type, 1);
    record->kind = KIND_RECORD;
    *kind = (Field){.name = name->text, .type = record, .place = name->place};
    if (!reader_expect_map(reader, map, name->text)) {
        map = &no_fields;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        if (node_key(map, i)->text[0] == '_') {
            reader_key_among(reader, map, i, "key", keys, COUNT_OF(keys));
        }
    }
    kind->doc = type_spec_read_doc(reader, node_get(map, "_doc"), "_doc");
    kind->was = name_read_former(reader, node_get(map, "_was"), "'_was'");
    types_read_fields(reader, map, FIELDS_OF_KIND, record, &(FieldPath){field_path, name->text, 0});
    *(Field *)record->fields = field_for_kind(reader, kind);
}

static bool read_kinds(Reader *reader, const Node *map, Type *variant, const FieldPath *field_path)
{
    if (map->kind != NODE_MAP || map->count == 0) {
        reader_error(
            reader, map->place,
            "a variant's 'of' gives each kind its fields, as in {Heal: {amount: int}, Stun: {}}");
        return false;
    }
    Field *kinds = ARENA_NEW(reader->arena, Field, map->count);
    variant->fields = kinds;
    for (; variant->count < map->count; variant->count++) {
        const Node *name = node_key(map, variant->count);
        if (!name_check_capitalised(reader, name, "kind")) {
            return false;
        }
        name_check_length(reader, name);
        read_kind_of_variant(reader, name, &kinds[variant->count], field_path);
        take_in(variant, kinds[variant->count].type);
    }
    for (uint32_t i = 0; i < variant->count; i++) {
        check_former(reader, variant, i, kinds[i].was, kinds[i].place);
    }
    return true;
}

static bool read_details(Reader *reader, const TypeSpec *spec, Type *type,
                         const FieldPath *field_path)
{
    switch (type->kind) {
    case KIND_MAP:
    case KIND_LIST:
        type->of = read_inner_type(reader, spec->at[SPEC_OF], field_path);
        take_in(type, type->of);
        read_keys(reader, type->kind == KIND_MAP ? spec->at[SPEC_KEYS] : NULL, type, field_path);
        return true;
    case KIND_RECORD:
        if (reader_expect_map(reader, spec->at[SPEC_FIELDS], "'fields'")) {
            types_read_fields(reader, spec->at[SPEC_FIELDS], FIELDS_OF_RECORD, type, field_path);
        }
        return true;
    case KIND_VARIANT:
        return read_kinds(reader, spec->at[SPEC_OF], type, field_path);
    case KIND_ENUM:
        if (!read_enum_values(reader, spec->at[SPEC_VALUES], type)) {
            return false;
        }
        read_former_values(reader, spec->at[SPEC_WAS_VALUES], type, field_path);
        return true;
    case KIND_PREFAB:
        read_has(reader, spec->at[SPEC_HAS], type);
        return true;
    default:
        if (kind_is_integer(type->kind) || kind_is_real(type->kind)) {
            read_bounds(reader, spec, type);
        }
        return true;
    }
}

/* Takes from *room one for each type that it is made of. */
static bool is_within_limits(const Type *type, uint32_t depth, int64_t *room)
{
    bool fits = --*room >= 0 && depth <= MAX_NAMED_DEPTH;
    for (uint32_t i = 0; fits && type->fields && i < type->count; i++) {
        fits = is_within_limits(type->fields[i].type, depth + 1, room);
    }
    return fits && (!type->of || is_within_limits(type->of, depth + 1, room));
}

static Value read_shared_default(Reader *reader, const Field *field, const Node *node,
                                 const char *what, const FieldPath *field_path)
{
    const Site outer = reader->site;
    reader->site = (Site){.what = what};
    Value value = field_write_apply(reader, field, FIELD_SET, node, field->initial, field_path);
    reader->site = outer;
    return value;
}

static NamedType *find_named(const Reader *reader, const TypeSpec *spec)
{
    const Node *word = spec->at[SPEC_TYPE];
    return word->kind == NODE_SCALAR
               ? names_find(&reader->definition->type_names, word->text, word->count)
               : NULL;
}

/* Sets the type, and the default and the description that it brings. */
static void read_type_of_field(Reader *reader, const TypeSpec *spec, Field *field,
                               const FieldPath *field_path)
{
    const NamedType *named = find_named(reader, spec);
    field->type = read_type(reader, spec, field_path);
    bool is_named = named && field->type != &BROKEN_TYPE;
    field->initial = is_named ? named->example.initial : literal_default(reader, field->type);
    field->doc = type_spec_read_doc(reader, spec->at[SPEC_DOC], "doc");
    if (is_named && !field->doc) {
        field->doc = named->example.doc;
    }
}

static void read_declaration(Reader *reader, const Node *name, Field *example)
{
    const FieldPath field_path = {.name = name->text};
    TypeSpec spec = {0};
    *example = (Field){.name = name->text, .type = &BROKEN_TYPE, .place = name->place};
    if (!type_spec_gather(reader, node_value_of(name), SPEC_WAS, &spec)) {
        return;
    }
    read_type_of_field(reader, &spec, example, &field_path);
    if (!is_within_limits(example->type, 1, &(int64_t){MAX_NAMED_SIZE})) {
        reader_error(
            reader, name->place,
            "written out in full, this type is past the limit of %d levels or of 10,000 parts",
            MAX_NAMED_DEPTH);
        example->type = &BROKEN_TYPE;
    } else if (spec.at[SPEC_DEFAULT]) {
        example->initial = read_shared_default(reader, example, spec.at[SPEC_DEFAULT],
                                               "a type's default", &field_path);
    }
}

static const Field *read_named(Reader *reader, NamedType *named, SourceLoc used_at)
{
    if (named->is_open) {
        reader_error(reader, used_at, "the type %s can't hold itself", named->name->text);
        return NULL;
    }
    if (!named->example.type && reader->open_types == MAX_NAMED_DEPTH) {
        reader_error(reader, used_at, "types nest deeper than the limit of %d levels",
                     MAX_NAMED_DEPTH);
        return NULL;
    }
    if (!named->example.type) {
        named->is_open = true;
        reader->open_types++;
        read_declaration(reader, named->name, &named->example);
        reader->open_types--;
        named->is_open = false;
    }
    return &named->example;
}

static const Type *read_type(Reader *reader, const TypeSpec *spec, const FieldPath *field_path)
{
    NamedType *named = find_named(reader, spec);
    if (named) {
        type_spec_check_named(reader, spec);
        const Field *example = read_named(reader, named, spec->at[SPEC_TYPE]->place);
        return example ? example->type : &BROKEN_TYPE;
    }
    uint32_t kind = type_spec_read_kind(reader, spec);
    if (kind == NOT_FOUND) {
        return &BROKEN_TYPE;
    }
    Type *type = ARENA_NEW(reader->arena, Type, 1);
    type->kind = (TypeKind)kind;
    type->holds_entities = kind == KIND_ENTITY;
    type->holds_prefabs = kind == KIND_PREFAB;
    return read_details(reader, spec, type, field_path) ? type : &BROKEN_TYPE;
}

void types_declare(Reader *reader, const Node *name)
{
    Definition *definition = reader->definition;
    if (!name_check_capitalised(reader, name, "type")) {
        definition->incomplete = true;
        return;
    }
    NamedType *named = ARENA_NEW(reader->arena, NamedType, 1);
    named->name = name;
    const NamedType *namesake =
        names_add(&definition->type_names, reader->arena, name->text, name->count, named);
    if (namesake) {
        reader_report_duplicate(reader, name, "type", namesake->name->place);
    } else {
        ARENA_PUSH(reader->arena, definition->types, named);
    }
}

void types_read_unused(Reader *reader)
{
    for (uint32_t i = 0; i < reader->definition->types.count; i++) {
        NamedType *named = reader->definition->types.items[i];
        read_named(reader, named, named->name->place);
    }
}

static ReloadRule read_reload_rule(Reader *reader, const Node *node, bool is_whole)
{
    static const char *const rules[] = {"always", "never"};
    if (!node) {
        return RELOAD_UNLESS_OWN;
    }
    if (!is_whole) {
        reader_error(reader, node_key_of(node)->place,
                     "'reload' goes on a whole field of a component, not inside a record");
        return RELOAD_UNLESS_OWN;
    }
    uint32_t rule = reader_word_among(reader, node, "'reload' rule", rules, COUNT_OF(rules));
    if (rule == NOT_FOUND) {
        return RELOAD_UNLESS_OWN;
    }
    return rule == 0 ? RELOAD_ALWAYS : RELOAD_NEVER;
}

static void read_field(Reader *reader, const Node *name, FieldsOf owner, Field *field,
                       const FieldPath *outer)
{
    const FieldPath field_path = {outer, name->text, 0};
    TypeSpec spec = {0};
    *field = (Field){.name = name->text, .type = &BROKEN_TYPE, .place = name->place};
    if (!type_spec_gather(reader, node_value_of(name),
                          owner == FIELDS_OF_PARAMS ? SPEC_RELOAD : SPEC_KEY_COUNT, &spec)) {
        return;
    }
    read_type_of_field(reader, &spec, field, &field_path);
    const Node *initial = spec.at[SPEC_DEFAULT];
    if (initial && owner < FIELDS_OF_COMPONENT) {
        field->initial = read_shared_default(reader, field, initial,
                                             owner == FIELDS_OF_EVENT ? "an event's default"
                                                                      : "a default within a record",
                                             &field_path);
    } else if (!initial && !value_in_range(field->type, field->initial)) {
        reader_error(reader, name->place,
                     "'%s' would start at 0, outside its 'min' and 'max'; give it a 'default'",
                     name->text);
    }
    bool is_whole = owner == FIELDS_OF_COMPONENT || owner == FIELDS_OF_EVENT;
    field->was = name_read_former(reader, spec.at[SPEC_WAS], "'was'");
    field->reload = read_reload_rule(reader, spec.at[SPEC_RELOAD], is_whole);
    field->on_target_destroyed =
        link_rule_read(reader, spec.at[SPEC_ON_TARGET_DESTROYED], field->type,
                       is_whole ? &field_path : &(FieldPath){&field_path, name->text, 0});
}

/* Such as `requires: [Position]`, which would otherwise be a field of an unknown type. */
static bool lacks_underscore(Reader *reader, const Node *name)
{
    const Node *value = node_value_of(name);
    bool is_type = value->kind == NODE_MAP;
    for (size_t i = 0; i < KIND_COUNT; i++) {
        is_type |= node_is(value, KIND_NAMES[i]);
    }
    is_type |= value->kind == NODE_SCALAR &&
               names_find(&reader->definition->type_names, value->text, value->count);
    if (is_type || !(node_is(name, "doc") || node_is(name, "was") || node_is(name, "requires"))) {
        return false;
    }
    reader_error(reader, name->place, "write '_%s': a key with no _ declares a field", name->text);
    return true;
}

static bool check_field_name(Reader *reader, const Node *name, FieldsOf owner)
{
    if (owner == FIELDS_OF_KIND && node_is(name, "kind")) {
        reader_error(reader, name->place,
                     "a variant's kind can't declare 'kind', which says what kind it is");
        return false;
    }
    if (owner == FIELDS_OF_PARAMS) {
        return name_check_for_formulas(reader, name, "parameter");
    }
    return name_check_identifier(reader, name, "field");
}

void types_read_fields(Reader *reader, const Node *map, FieldsOf owner, Type *record,
                       const FieldPath *field_path)
{
    bool has_descriptions = owner != FIELDS_OF_RECORD && owner != FIELDS_OF_PARAMS;
    record->count = owner == FIELDS_OF_KIND; /* For its field `kind`. */
    Field *fields = ARENA_NEW(reader->arena, Field, (size_t)record->count + map->count);
    record->fields = fields;
    for (uint32_t i = 0; i < map->count; i++) {
        const Node *name = node_key(map, i);
        if (has_descriptions && (name->text[0] == '_' || lacks_underscore(reader, name))) {
            continue;
        }
        if (!check_field_name(reader, name, owner)) {
            reader_mark_invalid(reader, record);
            continue;
        }
        name_check_length(reader, name);
        read_field(reader, name, owner, &fields[record->count], field_path);
        take_in(record, fields[record->count++].type);
    }
    for (uint32_t i = 0; owner == FIELDS_OF_PARAMS && i < record->count; i++) {
        check_former(reader, record, i, fields[i].was, fields[i].place);
    }
}
