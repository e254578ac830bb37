#include "scene/read/reader.h"

#include "os/path.h"
#include "scene/formulas/formula.h"
#include "scene/formulas/scope.h"
#include "yaml/syntax_errors.h"

#include <string.h>

const Type BROKEN_TYPE = {.kind = KIND_INT};

void reader_free(Reader *reader)
{
    buffer_free(&reader->message);
    idmap_free(&reader->blamed);
}

static void report_for_instance(Reader *reader, SourceLoc place, const char *format,
                                va_list arguments) PRINTF_LIKE(3, 0);

static void report_for_instance(Reader *reader, SourceLoc place, const char *format,
                                va_list arguments)
{
    Memory *memory = reader->arena->memory;
    uint64_t key =
        hash_word((uintptr_t)place.source, (uint64_t)place.line << 32 | place.column) | 1;
    if (idmap_get(&reader->blamed, key)) {
        return;
    }
    Buffer text = {.memory = memory};
    buffer_vformat(&text, format, arguments);
    if (place.source && place.source->local) {
        buffer_format(&text, "\n  for %s", place.source->local->owner);
    } else if (reader->site.scope->name) {
        buffer_add(&text, "\n  for ");
        scope_describe(reader->site.scope, &text);
    }
    if (text.failed || !idmap_put(&reader->blamed, memory, key, 1)) {
        diag_out_of_memory(reader->diagnostics);
    } else {
        diag_error(reader->diagnostics, place, "%s", text.bytes);
    }
    buffer_free(&text);
}

void reader_error(Reader *reader, SourceLoc place, const char *format, ...)
{
    reader->mistakes++;
    if (reader->muting != MUTE_NOTHING) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    if (reader->site.scope || (place.source && place.source->local)) {
        report_for_instance(reader, place, format, arguments);
    } else {
        diag_add(reader->diagnostics, SEVERITY_ERROR, place, format, arguments);
    }
    va_end(arguments);
}

Buffer *reader_message(Reader *reader)
{
    buffer_clear(&reader->message);
    return &reader->message;
}

Buffer *reader_message_about(Reader *reader, const FieldPath *field_path)
{
    Buffer *message = reader_message(reader);
    field_path_write(field_path, message);
    return message;
}

void reader_report(Reader *reader, SourceLoc place)
{
    arena_require(reader->arena, !reader->message.failed);
    reader_error(reader, place, "%s", buffer_string(&reader->message));
}

bool reader_wants_errors(const Reader *reader)
{
    return reader->muting == MUTE_NOTHING && reader->diagnostics->error_count < MAX_ERRORS_SHOWN;
}

void reader_report_unknown(Reader *reader, const Node *name)
{
    if (!reader->definition->incomplete) {
        buffer_add(&reader->message, syntax_hint_for_name(name));
        reader_report(reader, name->place);
    } else {
        reader->mistakes++;
    }
}

static const char *hint_for_shape(const Node *node)
{
    if (node->before_hashes && node_is_blank(node)) {
        return "; YAML takes what follows a # for a comment, so put it in quotes";
    }
    if (node->kind == NODE_MAP && node->in_flow && node->count == 1 &&
        node_is_blank(node_value(node, 0))) {
        return "; text that starts with '?' or '{' needs quotes";
    }
    return syntax_hint_for_name(node);
}

static void report_shape(Reader *reader, const Node *node, const char *what, const char *expected,
                         const char *hint)
{
    if (node->reported) {
        return;
    }
    Buffer *message = reader_message(reader);
    if (node_is_blank(node)) {
        buffer_format(message, "%s has no value; it takes %s", what, expected);
    } else {
        buffer_format(message, "%s takes %s, not ", what, expected);
        node_describe(node, message);
    }
    buffer_add(message, *hint_for_shape(node) ? hint_for_shape(node) : hint);
    reader_report(reader, node->place);
}

bool reader_expect_map(Reader *reader, const Node *node, const char *what)
{
    if (node->kind != NODE_MAP && !node_is_null(node)) {
        report_shape(reader, node, what, "'name: value' entries",
                     node->kind == NODE_LIST ? "; write each as 'name:', with no '- ' or [ ]"
                                             : "; is a ':' missing after it?");
    }
    return node->kind == NODE_MAP;
}

bool reader_expect_word(Reader *reader, const Node *node, const char *what)
{
    bool is_word =
        node->kind == NODE_SCALAR && node->count > 0 && strlen(node->text) == node->count;
    if (!is_word) {
        report_shape(reader, node, what, "a name", "");
    }
    return is_word;
}

NodeSpan reader_items(Reader *reader, const Node *node, const char *what)
{
    if (node->kind == NODE_MAP) {
        report_shape(reader, node, what, "a list", "; start each item with '- ', or write [a, b]");
        return (NodeSpan){0};
    }
    if (node->kind == NODE_LIST) {
        return (NodeSpan){node->items, node->count};
    }
    return (NodeSpan){node, !node_is_null(node)};
}

static uint32_t find_word(Reader *reader, const Node *word, const char *hint, const char *what,
                          const char *const *words, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (node_is(word, words[i])) {
            return i;
        }
    }
    Suggestion suggestion = suggestion_for(word->text);
    suggestion_offer_all(&suggestion, words, count);
    Buffer *message = reader_message(reader);
    buffer_format(message, "unknown %s ", what);
    node_describe(word, message);
    buffer_add(message, *hint ? hint : suggestion_hint(&suggestion));
    for (size_t i = 0; !*hint && !suggestion.nearest && i < count; i++) {
        buffer_format(message, "%s%s", i == 0 ? "; choose from " : ", ", words[i]);
    }
    reader_report(reader, word->place);
    return NOT_FOUND;
}

uint32_t reader_key_among(Reader *reader, const Node *map, uint32_t pair, const char *what,
                          const char *const *words, size_t count)
{
    const Node *key = node_key(map, pair);
    for (uint32_t i = 0; i < count; i++) {
        if (node_is(key, words[i])) {
            return i;
        }
    }
    return find_word(reader, key, syntax_hint_for_key(key, node_value(map, pair)), what, words,
                     count);
}

uint32_t reader_word_among(Reader *reader, const Node *node, const char *what,
                           const char *const *words, size_t count)
{
    if (!reader_expect_word(reader, node, what)) {
        return NOT_FOUND;
    }
    return find_word(reader, node, syntax_hint_for_name(node), what, words, count);
}

const Schema *reader_find_schema(Reader *reader, SchemaKind kind, const Node *name)
{
    const Catalog *catalog = &reader->definition->catalog;
    const Schema *schema = catalog_find(catalog, kind, name->text, name->count);
    if (!schema) {
        Buffer *message = reader_message(reader);
        if (reader_wants_errors(reader) && !reader->definition->incomplete) {
            explain_unknown_schema(catalog, kind, name->text, message);
        }
        reader_report_unknown(reader, name);
    }
    return schema;
}

void reader_report_unknown_prefab(Reader *reader, const Node *name)
{
    Buffer *message = reader_message(reader);
    if (reader_wants_errors(reader) && !reader->definition->incomplete) {
        definition_explain_unknown_prefab(reader->definition, name->text, message);
    }
    reader_report_unknown(reader, name);
}

const Prefab *reader_find_prefab(Reader *reader, const Node *name)
{
    const Prefab *prefab = definition_find_prefab(reader->definition, name->text, name->count);
    if (!prefab) {
        reader_report_unknown_prefab(reader, name);
    }
    return prefab;
}

const char *reader_path(Reader *reader, const Node *node)
{
    ASSERT(node->kind == NODE_SCALAR);
    Buffer *path = reader_message(reader);
    path_beside(reader->definition->files.fs, path, node->place.source->path, node->text);
    arena_require(reader->arena, !path->failed);
    return arena_string(reader->arena, path->bytes, path->length);
}

void reader_report_duplicate(Reader *reader, const Node *name, const char *what, SourceLoc first)
{
    reader_error(reader, name->place, "%s '%s' is already declared at %s:%u", what, name->text,
                 first.source->path, first.line);
}

void reader_mark_invalid(Reader *reader, const Type *record)
{
    uintptr_t *address = ARENA_NEW(reader->arena, uintptr_t, 1);
    *address = (uintptr_t)record;
    names_add(&reader->definition->invalid_records, reader->arena, (const char *)address,
              sizeof *address, address);
}

bool reader_is_invalid(const Reader *reader, const Type *record)
{
    uintptr_t address = (uintptr_t)record;
    return names_find(&reader->definition->invalid_records, (const char *)&address,
                      sizeof address) != NULL;
}

static bool parse_only_document(YamlParser *parser, Arena *arena, Node *out)
{
    if (!yaml_next_document(parser, arena, out)) {
        return false;
    }
    Node extra;
    bool has_more = yaml_next_document(parser, arena, &extra);
    return !has_more && !yaml_failed(parser);
}

bool reader_parse(Reader *reader, const Source *source, const char *text, Node *out)
{
    ASSERT(reader->arena->escape);
    YamlParser *parser = yaml_open(reader->arena->memory, source, text, reader->diagnostics);
    arena_require(reader->arena, parser != NULL);
    jmp_buf *outer = reader->arena->escape;
    jmp_buf escape;
    reader->arena->escape = &escape;
    if (setjmp(escape)) {
        yaml_close(parser);
        longjmp(*outer, 1);
    }
    bool parsed = parse_only_document(parser, reader->arena, out);
    reader->arena->escape = outer;
    yaml_close(parser);
    return parsed;
}

Node reader_make_scalar(Reader *reader, SourceLoc place, const char *format, ...)
{
    Buffer *text = reader_message(reader);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(text, format, arguments);
    va_end(arguments);
    arena_require(reader->arena, !text->failed);
    return (Node){.place = place,
                  .text = arena_string(reader->arena, text->bytes, text->length),
                  .count = (uint32_t)text->length,
                  .kind = NODE_SCALAR};
}

Node reader_make_map(Reader *reader, SourceLoc place, const Node *items, uint32_t pair_count)
{
    return (Node){.place = place,
                  .items =
                      arena_duplicate(reader->arena, items, (size_t)pair_count * 2, sizeof(Node)),
                  .count = pair_count,
                  .kind = NODE_MAP};
}
