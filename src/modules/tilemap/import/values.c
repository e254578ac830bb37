/* Reads the values of a map's nodes. XML has only text, so a number or a flag may be in quotes. */
#include "modules/tilemap/import/importer.h"

#include "types/scalar.h"
#include "yaml/json.h"

#include <inttypes.h>
#include <string.h>

static bool is_word(const Node *node)
{
    return node->kind == NODE_SCALAR && !node->packed;
}

static void report_mismatch(Importer *importer, const Node *value, const char *what,
                            const char *wanted)
{
    Buffer *message = reader_message(importer->reader);
    buffer_format(message, "'%s' must be %s, not ", what, wanted);
    if (value->packed) {
        buffer_add(message, "a list");
    } else {
        node_describe(value, message);
    }
    reader_report(importer->reader, value->place);
}

const Node *importer_get(const Node *node, const char *key)
{
    const Node *value = node ? node_get(node, key) : NULL;
    return value && !(is_word(value) && node_is_null(value)) ? value : NULL;
}

bool importer_require(Importer *importer, const Node *node, const char *key, const char *what)
{
    if (!importer_get(node, key)) {
        reader_error(importer->reader, node->place, "this %s has no '%s'", what, key);
        return false;
    }
    return true;
}

const Node *importer_word(Importer *importer, const Node *node, const char *key)
{
    const Node *value = importer_get(node, key);
    if (value && !is_word(value)) {
        report_mismatch(importer, value, key, "text");
        return NULL;
    }
    return value && value->count > 0 ? value : NULL;
}

const char *importer_text(Importer *importer, const Node *node, const char *key)
{
    const Node *value = importer_word(importer, node, key);
    return value ? value->text : "";
}

static bool parse_as(TypeKind kind, const Node *node, Value *out)
{
    return is_word(node) &&
           scalar_parse(&(Type){.kind = kind}, node->text, node->count, out) == FIT_OK;
}

double importer_to_number(Importer *importer, const Node *value, const char *what, double fallback)
{
    Value number = {.real = fallback};
    if (value && !(parse_as(KIND_FLOAT, value, &number) && fabs(number.real) <= IMPORT_LARGEST)) {
        report_mismatch(importer, value, what, "a number within a billion of zero");
        return fallback;
    }
    return number.real;
}

/* No editor means a number to be null, but JavaScript writes that for one that has gone wrong. */
static const Node *get_number(Importer *importer, const Node *node, const char *key,
                              double fallback)
{
    const Node *written = node ? node_get(node, key) : NULL;
    const Node *value = importer_get(node, key);
    if (written && !value) {
        diag_warning(importer->reader->diagnostics, written->place,
                     "'%s' should be a number, and is null; it is taken as %g", key, fallback);
    }
    return value;
}

double importer_number(Importer *importer, const Node *node, const char *key, double fallback)
{
    return importer_to_number(importer, get_number(importer, node, key, fallback), key, fallback);
}

int64_t importer_to_integer(Importer *importer, const Node *value, const char *what, int64_t least,
                            int64_t most, int64_t fallback)
{
    Value number = {.integer = fallback};
    if (value && !(parse_as(KIND_INT, value, &number) && number.integer >= least &&
                   number.integer <= most)) {
        report_mismatch(importer, value, what,
                        arena_format(&importer->scratch,
                                     "a whole number from %" PRId64 " to %" PRId64, least, most));
        return fallback;
    }
    return number.integer;
}

int64_t importer_integer(Importer *importer, const Node *node, const char *key, int64_t least,
                         int64_t most, int64_t fallback)
{
    return importer_to_integer(importer, get_number(importer, node, key, (double)fallback), key,
                               least, most, fallback);
}

bool importer_flag(Importer *importer, const Node *node, const char *key, bool fallback)
{
    const Node *value = importer_get(node, key);
    if (!value) {
        return fallback;
    }
    bool is_set = node_is(value, "true") || node_is(value, "1");
    if (!is_set && !node_is(value, "false") && !node_is(value, "0")) {
        report_mismatch(importer, value, key, "true or false");
    }
    return is_set;
}

NodeSpan importer_list(Importer *importer, const Node *node, const char *key)
{
    const Node *value = importer_get(node, key);
    if (!value) {
        return (NodeSpan){0};
    }
    Node list = value->packed ? json_read_packed(value, &importer->scratch) : *value;
    if (list.kind != NODE_LIST) {
        report_mismatch(importer, value, key, "a list");
        return (NodeSpan){0};
    }
    return (NodeSpan){list.items, list.count};
}

uint32_t importer_choice(Importer *importer, const Node *node, const char *key,
                         const char *const *words)
{
    const Node *value = importer_word(importer, node, key);
    uint32_t count = 0;
    for (; value && words[count]; count++) {
        if (node_is(value, words[count])) {
            return count;
        }
    }
    if (value) {
        Buffer *message = reader_message(importer->reader);
        buffer_format(message, "Tessera has no '%s' of '%s'; it has ", key, value->text);
        for (uint32_t i = 0; i < count; i++) {
            buffer_format(message, "%s%s", words[i], i + 2 == count ? " and " : "");
            buffer_add(message, i + 2 < count ? ", " : "");
        }
        reader_report(importer->reader, value->place);
    }
    return 0;
}

static Datum word_to_datum(Importer *importer, const Node *word)
{
    Value value;
    if (!word->plain) {
        return datum_of_text(arena_string(importer->arena, word->text, word->count), word->count);
    }
    if (node_is(word, "true") || node_is(word, "false")) {
        return (Datum){.kind = DATUM_BOOL, .integer = node_is(word, "true")};
    }
    if (!strpbrk(word->text, ".eE") && parse_as(KIND_INT, word, &value)) {
        return datum_of_integer(value.integer);
    }
    if (parse_as(KIND_FLOAT, word, &value)) {
        return (Datum){.kind = DATUM_REAL, .real = value.real};
    }
    return (Datum){0};
}

Datum importer_to_datum(Importer *importer, const Node *value)
{
    Node node = value->packed ? json_read_packed(value, &importer->scratch) : *value;
    if (node.kind == NODE_SCALAR) {
        return word_to_datum(importer, &node);
    }
    if (node.kind == NODE_MAP) {
        Properties members = {0};
        for (uint32_t i = 0; i < node.count; i++) {
            properties_set(&members, importer->arena,
                           (Property){word_to_datum(importer, node_key(&node, i)).text,
                                      .value = importer_to_datum(importer, node_value(&node, i))});
        }
        return properties_to_datum(&members, importer->arena);
    }
    Datum *items = ARENA_NEW(importer->arena, Datum, node.count);
    for (uint32_t i = 0; i < node.count; i++) {
        items[i] = importer_to_datum(importer, &node.items[i]);
    }
    return (Datum){.kind = DATUM_LIST, .count = node.count, .items = items};
}
