#include "base/encoding.h"
#include "save/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

void save_refuse(SaveReader *save, SourceLoc place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(save->reader.diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    longjmp(save->escape, 1);
}

void save_check(SaveReader *save)
{
    if (save->reader.diagnostics->error_count != save->errors_before) {
        longjmp(save->escape, 1);
    }
}

static const Node *next_node(SaveReader *save, const char *expected)
{
    Arena *arena = &save->saved->definition->arena;
    Node *node = ARENA_NEW(arena, Node, 1);
    bool found = yaml_next_member(save->parser, arena, node);
    save_check(save);
    if (!found) {
        save_refuse(save, source_place_at(&save->source, save->source.length),
                    "the save is cut off before '%s'", expected);
    }
    return node;
}

static void check_key(SaveReader *save, const Node *node, const char *key)
{
    if (!node_is(node, key)) {
        save_refuse(save, node->place, "expected the save's '%s' here", key);
    }
}

void save_expect_key(SaveReader *save, const char *key)
{
    check_key(save, next_node(save, key), key);
}

const Node *save_section(SaveReader *save, const char *key, NodeKind kind)
{
    save_expect_key(save, key);
    return save_expect(save, next_node(save, key), kind);
}

const Node *save_expect(SaveReader *save, const Node *node, NodeKind kind)
{
    if (node->kind != kind) {
        save_refuse(save, node->place, "expected %s here",
                    kind == NODE_MAP    ? "a map"
                    : kind == NODE_LIST ? "a list"
                                        : "a single value");
    }
    return node;
}

static bool is_capitalised(const Node *key)
{
    return key->text[0] >= 'A' && key->text[0] <= 'Z';
}

void save_allow_keys(SaveReader *save, const Node *map, bool named_parts, const char *const *keys,
                     size_t count)
{
    for (uint32_t i = 0; i < save_expect(save, map, NODE_MAP)->count; i++) {
        if (!named_parts || !is_capitalised(node_key(map, i))) {
            reader_key_among(&save->reader, map, i, "key", keys, count);
        }
    }
    save_check(save);
}

const Node *save_get(SaveReader *save, const Node *map, const char *key, NodeKind kind)
{
    const Node *node = node_get(map, key);
    if (!node) {
        save_refuse(save, map->place, "'%s' is missing here", key);
    }
    return save_expect(save, node, kind);
}

NodeSpan save_items(SaveReader *save, const Node *map, const char *key)
{
    const Node *list = node_get(map, key);
    return list ? (NodeSpan){save_expect(save, list, NODE_LIST)->items, list->count}
                : (NodeSpan){0};
}

const char *save_word(SaveReader *save, const Node *node)
{
    reader_expect_word(&save->reader, node, "this");
    save_check(save);
    return node->text;
}

int64_t save_integer(SaveReader *save, const Node *node, int64_t least, int64_t most)
{
    Type type = {.kind = KIND_INT,
                 .has_min = true,
                 .has_max = true,
                 .min = {.integer = least},
                 .max = {.integer = most}};
    Value value = {0};
    read_scalar(&save->reader, &type, node, "this", &value);
    save_check(save);
    if (!value_in_range(&type, value)) {
        save_refuse(save, node->place, "this must be from %" PRId64 " to %" PRId64, least, most);
    }
    return value.integer;
}

bool save_bool(SaveReader *save, const Node *map, const char *key)
{
    return read_bool(&save->reader, save_get(save, map, key, NODE_SCALAR), key, false);
}

const Schema *save_part(SaveReader *save, SchemaKind kind, const Node *key)
{
    const Schema *schema =
        is_capitalised(key) ? reader_find_schema(&save->reader, kind, key) : NULL;
    save_check(save);
    return schema;
}

Value save_record(SaveReader *save, const Schema *schema, const Node *key)
{
    Container defaults = {.count = schema->record.count, .items = (Value *)schema->defaults};
    Value record = read_value(&save->reader, &schema->record, key + 1,
                              (Value){.container = &defaults}, &(FieldPath){.name = schema->name});
    save_check(save);
    return record;
}

const Schema *save_field_name(SaveReader *save, SchemaKind kind, const Node *node, uint32_t *field)
{
    const char *name = save_word(save, node);
    size_t length = field ? strcspn(name, ".") : node->count;
    const Schema *schema = catalog_find(&save->saved->definition->catalog, kind, name, length);
    if (schema && field) {
        *field = length < node->count
                     ? type_find_field(&schema->record, name + length + 1, node->count - length - 1)
                     : NOT_FOUND;
    }
    if (!schema || (field && *field == NOT_FOUND)) {
        save_refuse(save, node->place, "the save doesn't declare '%s'", name);
    }
    return schema;
}

/* Looked for in the text, before parsing, so that a save cut at any byte gets this one message. */
static bool ends_properly(const Source *source)
{
    static const char ending[] = "\ncomplete: true";
    size_t end = source->length;
    while (end > 0 && strchr(" \r\n", source->text[end - 1])) {
        end--;
    }
    return strchr(source->text + end, '\n') && end >= strlen(ending) &&
           memcmp(source->text + end - strlen(ending), ending, strlen(ending)) == 0;
}

static void read_heading(SaveReader *save)
{
    SourceLoc start = {&save->source, 0, 0};
    if (!strstr(save->source.text, "\ntessera:")) {
        save_refuse(save, start, "this isn't a Tessera save");
    }
    yaml_enter(save->parser, NODE_MAP);
    save_check(save);
    const Node *format = save_section(save, "format", NODE_SCALAR);
    if (save_integer(save, format, 1, INT64_MAX) > SAVE_FORMAT) {
        save_refuse(save, format->place,
                    "this save has format %s, and this version of Tessera reads format %d",
                    format->text, SAVE_FORMAT);
    }
    const Node *kind = save_section(save, "tessera", NODE_SCALAR);
    if (!node_is(kind, "save")) {
        save_refuse(save, kind->place, "this isn't a Tessera save");
    }
    if (!ends_properly(&save->source)) {
        save_refuse(save, start, "the save is cut off: its last line should be 'complete: true'");
    }
    const Node *scene = save_section(save, "scene", NODE_SCALAR);
    save->saved->scene = scene->count > 0 ? save_word(save, scene) : NULL;
}

static void read_ending(SaveReader *save)
{
    const Node *key = next_node(save, "complete");
    if (node_is(key, "modules")) {
        save_read_modules(save, next_node(save, "complete"));
        key = next_node(save, "complete");
    }
    check_key(save, key, "complete");
    save_expect(save, next_node(save, "complete"), NODE_SCALAR);
}

static bool try_read(SaveReader *save)
{
    if (setjmp(save->escape)) {
        Diagnostics *diagnostics = save->reader.diagnostics;
        return diagnostics->error_count == save->errors_before && diag_out_of_memory(diagnostics);
    }
    read_heading(save);
    save_read_baselines(save);
    save_read_world(save);
    read_ending(save);
    Node extra;
    if (yaml_next_member(save->parser, &save->scratch, &extra) ||
        yaml_next_document(save->parser, &save->scratch, &extra)) {
        save_refuse(save, extra.place, "nothing may follow 'complete'");
    }
    save_check(save);
    return true;
}

static bool read_text(Memory *memory, const char *path, const Buffer *text,
                      const Module *const *modules, SavedWorld *saved, Diagnostics *diagnostics)
{
    Definition *definition = saved->definition;
    SaveReader save = {
        .reader = {definition,
                   &definition->arena,
                   &definition->texts,
                   diagnostics,
                   {.memory = memory},
                   true,
                   NULL},
        .saved = saved,
        .modules = modules,
        .source = {path, buffer_string(text), text->length, false},
        .errors_before = diagnostics->error_count,
        .scratch = {.memory = memory, .escape = &save.escape},
    };
    definition->arena.escape = &save.escape;
    save.parser = yaml_open(memory, &save.source, save.source.text, diagnostics);
    bool read = save.parser ? try_read(&save) : diag_out_of_memory(diagnostics);
    definition->arena.escape = NULL;
    yaml_close(save.parser);
    string_list_clear(&save.scratch_texts);
    mem_free(save.scratch_texts.items);
    mem_free(save.kinships.items);
    arena_free(&save.scratch);
    buffer_free(&save.reader.message);
    diag_forget_sources(diagnostics);
    return read;
}

bool save_read(Memory *memory, const char *path, const Module *const *modules, SavedWorld *saved,
               Diagnostics *diagnostics)
{
    *saved = (SavedWorld){.definition = definition_create(memory)};
    Buffer text = {.memory = memory};
    int error = saved->definition ? file_read_bytes(path, SIZE_MAX, &text) : ENOMEM;
    encoding_to_utf8(&text);
    if (error != 0 || text.failed) {
        files_report_unreadable(path, error != 0 ? error : ENOMEM, (SourceLoc){0}, diagnostics);
    }
    bool read =
        error == 0 && !text.failed && read_text(memory, path, &text, modules, saved, diagnostics);
    buffer_free(&text);
    return read;
}

void saved_world_free(SavedWorld *saved)
{
    instance_free(saved->instance);
    definition_free(saved->definition);
    *saved = (SavedWorld){0};
}
