#include "scene/read/schema.h"

#include "scene/read/link_rule.h"
#include "scene/read/value.h"
#include "yaml/syntax_errors.h"

#include <string.h>

typedef enum SpecKey {
    SPEC_TYPE,
    SPEC_MIN,
    SPEC_MAX,
    SPEC_VALUES,
    SPEC_OF,
    SPEC_FIELDS,
    SPEC_DOC,
    SPEC_DEFAULT, /* From here on, for fields only: not for the items of a list or a map. */
    SPEC_WAS,
    SPEC_RELOAD,
    SPEC_ON_TARGET_DESTROYED,
    SPEC_KEY_COUNT,
} SpecKey;

static const char *const SPEC_KEYS[SPEC_KEY_COUNT] = {"type",
                                                      "min",
                                                      "max",
                                                      "values",
                                                      "of",
                                                      "fields",
                                                      "doc",
                                                      "default",
                                                      "was",
                                                      "reload",
                                                      "on_target_destroyed"};

/* The value of each key, or NULL.  */
typedef struct Spec {
    const Node *at[SPEC_KEY_COUNT];
} Spec;

static bool is_identifier(const Node *name)
{
    bool ascii = true;
    for (uint32_t i = 0; i < name->count; i++) {
        char c = name->text[i];
        ascii &= (unsigned char)c < 0x80;
        bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (unsigned char)c >= 0x80;
        if (!letter && (i == 0 || (c != '_' && (c < '0' || c > '9')))) {
            return false;
        }
    }
    return name->count > 0 && (ascii || !*syntax_hint_for_name(name));
}

static bool check_identifier(Reader *reader, const Node *name, const char *what)
{
    if (!is_identifier(name)) {
        const char *hint = syntax_hint_for_key(name, node_value_of(name));
        reader_error(reader, name->place, "'%s' can't name a %s%s", name->text, what,
                     *hint ? hint : "; a name is a letter, then letters, digits and _");
        return false;
    }
    return true;
}

static void check_length(Reader *reader, const Node *name)
{
    if (name->count > MAX_NAME_BYTES) {
        reader_error(reader, name->place, "this name is longer than the limit of %d bytes",
                     MAX_NAME_BYTES);
    }
}

bool schema_check_capitalised(Reader *reader, const Node *name, const char *what)
{
    if (!check_identifier(reader, name, what)) {
        return false;
    }
    char first = name->text[0];
    if (first >= 'a' && first <= 'z') {
        reader_error(reader, name->place, "the name of a %s starts with a capital: write '%c%s'",
                     what, first - 'a' + 'A', name->text + 1);
    } else if (first < 'A' || first > 'Z') {
        reader_error(reader, name->place, "the name of a %s starts with a capital from A to Z",
                     what);
    }
    return first >= 'A' && first <= 'Z';
}

static const char *read_doc(Reader *reader, const Node *node, const char *key)
{
    if (node && node->kind != NODE_SCALAR) {
        reader_error(reader, node->place, "'%s' takes text; text in brackets needs quotes", key);
    }
    return node && node->kind == NODE_SCALAR ? node->text : NULL;
}

static void report_missing_type(Reader *reader, const Node *map)
{
    for (uint32_t i = 0; i < map->count; i++) {
        const Node *key = node_key(map, i);
        Suggestion suggestion = suggestion_for(key->text);
        suggestion_offer(&suggestion, "type");
        if (suggestion.nearest || *syntax_hint_for_key(key, node_value_of(key))) {
            reader_key_among(reader, map, i, "key", SPEC_KEYS, SPEC_KEY_COUNT);
            return;
        }
    }
    bool is_spec = map->count == 0;
    for (size_t i = 0; i < SPEC_KEY_COUNT; i++) {
        is_spec |= node_get(map, SPEC_KEYS[i]) != NULL;
    }
    reader_error(reader, map->place, "a 'type' is missing%s",
                 is_spec ? ", as in {type: float, default: 1}"
                         : "; for fields within a field, write {type: record, fields: {x: float}}");
}

static bool gather_spec(Reader *reader, const Node *node, size_t key_count, Spec *spec)
{
    if (node->kind != NODE_MAP) {
        spec->at[SPEC_TYPE] = node;
        return true;
    }
    if (!node_get(node, "type")) {
        report_missing_type(reader, node);
        return false;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t key = reader_key_among(reader, node, i, "key", SPEC_KEYS, key_count);
        if (key != NOT_FOUND) {
            spec->at[key] = node_value(node, i);
        }
    }
    return true;
}

/* Names that other languages have taught, and that are too far off for a suggestion. */
static const char *usual_name_for(const Node *word)
{
    static const char *const synonyms[][2] = {
        {"number", "float"}, {"double", "float"}, {"f64", "float"},     {"real", "float"},
        {"i64", "int"},      {"long", "int"},     {"text", "string"},   {"array", "list"},
        {"dict", "map"},     {"table", "map"},    {"struct", "record"}, {"object", "record"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (node_is(word, synonyms[i][0])) {
            return synonyms[i][1];
        }
    }
    return NULL;
}

static uint32_t read_kind(Reader *reader, const Node *word)
{
    if (node_is_blank(word)) {
        reader_error(reader, word->place,
                     "a type is missing: write one such as float, int, bool or string");
    } else if (word->kind == NODE_LIST ||
               (word->kind == NODE_SCALAR && strpbrk(word->text, "<["))) {
        reader_error(reader, word->place,
                     "a list is declared as {type: list, of: int}, a map as {type: map, of: int}, "
                     "and a choice as {type: enum, values: [idle, walk]}");
    } else if (word->kind == NODE_SCALAR && strchr(word->text, '=')) {
        reader_error(reader, word->place,
                     "a default goes beside the type, as in {type: float, default: 1}");
    } else if (node_is(word, "true") || node_is(word, "false")) {
        reader_error(
            reader, word->place,
            "a field is declared with its type, not a value: write {type: bool, default: %s}",
            word->text);
    } else if (usual_name_for(word)) {
        reader_error(reader, word->place, "unknown type '%s'; did you mean '%s'?", word->text,
                     usual_name_for(word));
    } else if (word->kind == NODE_SCALAR && word->count > 0 &&
               strchr("-.0123456789", word->text[0])) {
        reader_error(
            reader, word->place,
            "a field is declared with its type, not a value: write {type: float, default: %s}",
            word->text);
    } else {
        return reader_word_among(reader, word, "type", KIND_NAMES, KIND_COUNT);
    }
    return NOT_FOUND;
}

/* Reports keys that the kind has no use for. False if it lacks the one that it needs. */
static bool check_keys_suit(Reader *reader, const Spec *spec, TypeKind kind)
{
    static const char *const examples[KIND_COUNT] = {[KIND_ENUM] = "values: [idle, walk]",
                                                     [KIND_LIST] = "of: int",
                                                     [KIND_MAP] = "of: int",
                                                     [KIND_RECORD] = "fields: {x: float}"};
    bool numeric = kind_is_integer(kind) || kind_is_real(kind);
    SpecKey needed = SPEC_OF;
    if (kind == KIND_ENUM) {
        needed = SPEC_VALUES;
    } else if (kind == KIND_RECORD) {
        needed = SPEC_FIELDS;
    }
    for (SpecKey key = SPEC_MIN; key <= SPEC_FIELDS; key++) {
        bool suits = key <= SPEC_MAX ? numeric : examples[kind] && key == needed;
        if (spec->at[key] && !suits) {
            reader_error(reader, node_key_of(spec->at[key])->place,
                         "'%s' doesn't apply to the type %s", SPEC_KEYS[key], KIND_NAMES[kind]);
        }
    }
    if (examples[kind] && !spec->at[needed]) {
        reader_error(reader, spec->at[SPEC_TYPE]->place,
                     "the type %s needs '%s', as in {type: %s, %s}", KIND_NAMES[kind],
                     SPEC_KEYS[needed], KIND_NAMES[kind], examples[kind]);
        return false;
    }
    return true;
}

static void read_bounds(Reader *reader, const Spec *spec, Type *type)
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

static void read_fields(Reader *reader, const Node *map, Type *record, const FieldPath *field_path);

static const Type *read_type(Reader *reader, const Spec *spec, const FieldPath *field_path)
{
    uint32_t kind = read_kind(reader, spec->at[SPEC_TYPE]);
    if (kind == NOT_FOUND || !check_keys_suit(reader, spec, (TypeKind)kind)) {
        return &BROKEN_TYPE;
    }
    Type *type = ARENA_NEW(reader->arena, Type, 1);
    type->kind = (TypeKind)kind;
    type->holds_entities = kind == KIND_ENTITY;
    if (kind == KIND_LIST || kind == KIND_MAP) {
        Spec item = {0};
        type->of = &BROKEN_TYPE;
        if (gather_spec(reader, spec->at[SPEC_OF], SPEC_DEFAULT, &item)) {
            type->of = read_type(reader, &item, field_path);
        }
        type->holds_entities = type->of->holds_entities;
    } else if (kind == KIND_RECORD &&
               reader_expect_map(reader, spec->at[SPEC_FIELDS], "'fields'")) {
        read_fields(reader, spec->at[SPEC_FIELDS], type, field_path);
    } else if (kind == KIND_ENUM && !read_enum_values(reader, spec->at[SPEC_VALUES], type)) {
        return &BROKEN_TYPE;
    } else if (kind_is_integer(type->kind) || kind_is_real(type->kind)) {
        read_bounds(reader, spec, type);
    }
    return type;
}

static ReloadRule read_reload_rule(Reader *reader, const Node *node, const FieldPath *field_path)
{
    static const char *const rules[] = {"always", "never"};
    if (!node) {
        return RELOAD_UNLESS_OWN;
    }
    if (field_path->outer->outer) {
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

static FormerNames read_former_names(Reader *reader, const Node *node, const char *key)
{
    if (!node) {
        return (FormerNames){0};
    }
    NodeSpan items = {node, 1}; /* A blank is then reported as a name that is missing. */
    if (!node_is_blank(node)) {
        items = reader_items(reader, node, key);
    }
    FormerNames was = {ARENA_NEW(reader->arena, const char *, items.count), 0};
    for (uint32_t i = 0; i < items.count; i++) {
        const Node *name = &items.items[i];
        if (reader_expect_word(reader, name, key) && !is_identifier(name)) {
            reader_error(reader, name->place,
                         "'%s' can't have been a name; write several as %.*s: [latest, first]",
                         name->text, (int)strlen(key) - 2, key + 1);
        } else if (name->kind == NODE_SCALAR) {
            was.names[was.count++] = name->text;
        }
    }
    return was;
}

static Field read_field(Reader *reader, const Node *name, const Node *node, const FieldPath *owner)
{
    Field field = {.name = name->text, .type = &BROKEN_TYPE, .place = name->place};
    const FieldPath field_path = {owner, name->text, 0};
    Spec spec = {0};
    if (!gather_spec(reader, node, SPEC_KEY_COUNT, &spec)) {
        return field;
    }
    field.type = read_type(reader, &spec, &field_path);
    field.initial = read_default(reader, field.type);
    if (spec.at[SPEC_DEFAULT]) {
        field.initial =
            read_value(reader, field.type, spec.at[SPEC_DEFAULT], field.initial, &field_path);
    } else if (!value_in_range(field.type, field.initial)) {
        reader_error(reader, name->place,
                     "'%s' would start at 0, outside its 'min' and 'max'; give it a 'default'",
                     name->text);
    }
    field.was = read_former_names(reader, spec.at[SPEC_WAS], "'was'");
    field.doc = read_doc(reader, spec.at[SPEC_DOC], "doc");
    field.reload = read_reload_rule(reader, spec.at[SPEC_RELOAD], &field_path);
    field.on_target_destroyed =
        link_rule_read(reader, spec.at[SPEC_ON_TARGET_DESTROYED], field.type, &field_path);
    return field;
}

/* Such as `requires: [Position]`, which would otherwise be a field of an unknown type. */
static bool lacks_underscore(Reader *reader, const Node *name)
{
    const Node *value = node_value_of(name);
    bool is_type = value->kind == NODE_MAP;
    for (size_t i = 0; i < KIND_COUNT; i++) {
        is_type |= node_is(value, KIND_NAMES[i]);
    }
    if (is_type || !(node_is(name, "doc") || node_is(name, "was") || node_is(name, "requires"))) {
        return false;
    }
    reader_error(reader, name->place, "write '_%s': a key with no _ declares a field", name->text);
    return true;
}

static void read_fields(Reader *reader, const Node *map, Type *record, const FieldPath *field_path)
{
    Field *fields = ARENA_NEW(reader->arena, Field, map->count);
    record->fields = fields;
    for (uint32_t i = 0; i < map->count; i++) {
        const Node *name = node_key(map, i);
        if (!field_path->outer && (name->text[0] == '_' || lacks_underscore(reader, name))) {
            continue;
        }
        if (!check_identifier(reader, name, "field")) {
            reader_mark_invalid(reader, record);
        } else {
            check_length(reader, name);
            fields[record->count] = read_field(reader, name, node_value(map, i), field_path);
            record->holds_entities |= fields[record->count++].type->holds_entities;
        }
    }
}

static void read_requirements(Reader *reader, Schema *schema, const Node *node)
{
    NodeSpan names = reader_items(reader, node, "'_requires'");
    for (uint32_t i = 0; i < names.count; i++) {
        if (!reader_expect_word(reader, &names.items[i], "'_requires'")) {
            continue;
        }
        const Schema *required = reader_find_schema(reader, SCHEMA_COMPONENT, &names.items[i]);
        if (required) {
            ARENA_PUSH(reader->arena, schema->required, required);
        }
    }
}

static void read_description(Reader *reader, Schema *schema, const Node *map, uint32_t pair)
{
    static const char *const keys[] = {"_doc", "_was", "_requires"};
    const Node *value = node_value(map, pair);
    size_t key_count = schema->kind == SCHEMA_COMPONENT ? 3 : 2;
    switch (reader_key_among(reader, map, pair, "key", keys, key_count)) {
    case 0:
        schema->doc = read_doc(reader, value, "_doc");
        break;
    case 1:
        schema->was = read_former_names(reader, value, "'_was'");
        break;
    case 2:
        read_requirements(reader, schema, value);
        break;
    default:
        break;
    }
}

Schema *schema_declare(Reader *reader, SchemaKind kind, const Node *name)
{
    Catalog *catalog = &reader->definition->catalog;
    if (!schema_check_capitalised(
            reader, name, kind == SCHEMA_EVENT ? "type of event" : SCHEMA_KIND_NAMES[kind])) {
        reader->definition->incomplete = true;
        return NULL;
    }
    check_length(reader, name);
    if (kind == SCHEMA_COMPONENT && catalog->schemas[kind].count == MAX_COMPONENTS) {
        reader_error(reader, name->place, "this is past the limit of 4,000 component types");
        reader->definition->incomplete = true;
    }
    Schema *schema = ARENA_NEW(reader->arena, Schema, 1);
    *schema = (Schema){
        .name = name->text, .kind = kind, .record = {.kind = KIND_RECORD}, .place = name->place};
    const Schema *namesake = catalog_add(catalog, reader->arena, schema);
    if (namesake) {
        reader_report_duplicate(reader, name, SCHEMA_KIND_NAMES[kind], namesake->place);
        return NULL;
    }
    return schema;
}

void schema_read(Reader *reader, Schema *schema, const Node *fields)
{
    if (reader_expect_map(reader, fields, schema->name)) {
        read_fields(reader, fields, &schema->record, &(FieldPath){.name = schema->name});
        link_rule_check_schema(reader, schema, fields);
        for (uint32_t i = 0; i < fields->count; i++) {
            if (node_key(fields, i)->text[0] == '_') {
                read_description(reader, schema, fields, i);
            }
        }
    } else if (!node_is_null(fields)) {
        reader_mark_invalid(reader, &schema->record);
    }
    schema->defaults = read_default(reader, &schema->record).container->items;
}
