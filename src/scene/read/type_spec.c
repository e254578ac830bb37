#include "scene/read/type_spec.h"

#include "scene/read/types.h"
#include "yaml/syntax_errors.h"

#include <string.h>

static const char *const KEYS[SPEC_KEY_COUNT] = {
    "type",   "min", "max", "values",  "was_values", "of",     "keys",
    "fields", "has", "doc", "default", "was",        "reload", "on_target_destroyed"};

const char *type_spec_read_doc(Reader *reader, const Node *node, const char *key)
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
            reader_key_among(reader, map, i, "key", KEYS, SPEC_KEY_COUNT);
            return;
        }
    }
    bool is_spec = map->count == 0;
    for (size_t i = 0; i < SPEC_KEY_COUNT; i++) {
        is_spec |= node_get(map, KEYS[i]) != NULL;
    }
    reader_error(reader, map->place, "a 'type' is missing%s",
                 is_spec ? ", as in {type: float, default: 1}"
                         : "; for fields within a field, write {type: record, fields: {x: float}}");
}

bool type_spec_gather(Reader *reader, const Node *node, SpecKey end, TypeSpec *spec)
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
        uint32_t key = reader_key_among(reader, node, i, "key", KEYS, end);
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

static bool report_near_named_type(Reader *reader, const Node *word)
{
    const Definition *definition = reader->definition;
    if (word->kind != NODE_SCALAR || word->text[0] < 'A' || word->text[0] > 'Z') {
        return false;
    }
    Suggestion suggestion = suggestion_for(word->text);
    for (uint32_t i = 0; i < definition->types.count; i++) {
        suggestion_offer(&suggestion, definition->types.items[i]->name->text);
    }
    if (suggestion.nearest || definition->incomplete) {
        buffer_format(reader_message(reader), "unknown type '%s'%s", word->text,
                      suggestion_hint(&suggestion));
        reader_report_unknown(reader, word);
    }
    return suggestion.nearest || definition->incomplete;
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
    } else if (!report_near_named_type(reader, word)) {
        return reader_word_among(reader, word, "type", KIND_NAMES, KIND_COUNT);
    }
    return NOT_FOUND;
}

static bool key_suits(SpecKey key, TypeKind kind)
{
    switch (key) {
    case SPEC_MIN:
    case SPEC_MAX:
        return kind_is_integer(kind) || kind_is_real(kind);
    case SPEC_VALUES:
    case SPEC_WAS_VALUES:
        return kind == KIND_ENUM;
    case SPEC_OF:
        return kind == KIND_LIST || kind == KIND_MAP || kind == KIND_VARIANT;
    case SPEC_KEYS:
        return kind == KIND_MAP;
    case SPEC_FIELDS:
        return kind == KIND_RECORD;
    default:
        return kind == KIND_PREFAB;
    }
}

/* Reports keys that the kind has no use for. False if it lacks the one that it needs. */
static bool check_keys_suit(Reader *reader, const TypeSpec *spec, TypeKind kind)
{
    static const struct {
        SpecKey key;
        const char *example;
    } needs[KIND_COUNT] = {[KIND_ENUM] = {SPEC_VALUES, "[idle, walk]"},
                           [KIND_LIST] = {SPEC_OF, "int"},
                           [KIND_MAP] = {SPEC_OF, "int"},
                           [KIND_RECORD] = {SPEC_FIELDS, "{x: float}"},
                           [KIND_VARIANT] = {SPEC_OF, "{Heal: {amount: int}, Stun: {}}"}};
    for (SpecKey key = SPEC_MIN; key < SPEC_DOC; key++) {
        if (spec->at[key] && !key_suits(key, kind)) {
            reader_error(reader, node_key_of(spec->at[key])->place,
                         "'%s' doesn't apply to the type %s", KEYS[key], KIND_NAMES[kind]);
        }
    }
    SpecKey needed = needs[kind].key;
    if (!spec->at[needed]) {
        reader_error(reader, spec->at[SPEC_TYPE]->place,
                     "the type %s needs '%s', as in {type: %s, %s: %s}", KIND_NAMES[kind],
                     KEYS[needed], KIND_NAMES[kind], KEYS[needed], needs[kind].example);
    }
    return spec->at[needed] != NULL;
}

uint32_t type_spec_read_kind(Reader *reader, const TypeSpec *spec)
{
    uint32_t kind = read_kind(reader, spec->at[SPEC_TYPE]);
    return kind != NOT_FOUND && check_keys_suit(reader, spec, (TypeKind)kind) ? kind : NOT_FOUND;
}

void type_spec_check_named(Reader *reader, const TypeSpec *spec)
{
    for (SpecKey key = SPEC_MIN; key < SPEC_DOC; key++) {
        if (spec->at[key]) {
            reader_error(reader, node_key_of(spec->at[key])->place,
                         "'%s' goes in the declaration of %s, under 'types'", KEYS[key],
                         spec->at[SPEC_TYPE]->text);
        }
    }
}
