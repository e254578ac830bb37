#include "save/reader.h"

#include "scene/read/value.h"

#include <inttypes.h>
#include <string.h>

void save_reader_fail(SaveReader *save, SourceLoc place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(save->reader.diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
    longjmp(save->escape, 1);
}

void save_reader_check(SaveReader *save)
{
    if (save->reader.diagnostics->error_count != save->errors_before) {
        longjmp(save->escape, 1);
    }
}

const Node *save_reader_next(SaveReader *save, const char *expected)
{
    if (save->next_key) {
        const Node *key = save->next_key;
        save->next_key = NULL;
        return key;
    }
    Arena *arena = &save->saved->definition->arena;
    Node *node = ARENA_NEW(arena, Node, 1);
    bool found = yaml_next_member(save->parser, arena, node);
    save_reader_check(save);
    if (!found) {
        save_reader_fail(save, source_place_at(&save->source, save->source.length),
                         "the save is cut off before '%s'", expected);
    }
    return node;
}

void save_reader_check_key(SaveReader *save, const Node *node, const char *key)
{
    if (!node_is(node, key)) {
        save_reader_fail(save, node->place, "expected the save's '%s' here", key);
    }
}

void save_reader_expect_key(SaveReader *save, const char *key)
{
    save_reader_check_key(save, save_reader_next(save, key), key);
}

const Node *save_reader_section(SaveReader *save, const char *key, NodeKind kind)
{
    save_reader_expect_key(save, key);
    return save_reader_expect(save, save_reader_next(save, key), kind);
}

const Node *save_reader_optional(SaveReader *save, const char *key, NodeKind kind)
{
    save->next_key = save_reader_next(save, "complete");
    return node_is(save->next_key, key) ? save_reader_section(save, key, kind) : NULL;
}

const Node *save_reader_expect(SaveReader *save, const Node *node, NodeKind kind)
{
    static const char *const names[] = {
        [NODE_SCALAR] = "a single value", [NODE_LIST] = "a list", [NODE_MAP] = "a map"};
    if (node->kind != kind) {
        save_reader_fail(save, node->place, "expected %s here", names[kind]);
    }
    return node;
}

static bool is_capitalised(const Node *key)
{
    return key->text[0] >= 'A' && key->text[0] <= 'Z';
}

void save_reader_allow_keys(SaveReader *save, const Node *map, bool with_schemas,
                            const char *const *keys, size_t count)
{
    save_reader_expect(save, map, NODE_MAP);
    for (uint32_t i = 0; i < map->count; i++) {
        if (!with_schemas || !is_capitalised(node_key(map, i))) {
            reader_key_among(&save->reader, map, i, "key", keys, count);
        }
    }
    save_reader_check(save);
}

const Node *save_reader_get(SaveReader *save, const Node *map, const char *key, NodeKind kind)
{
    const Node *node = node_get(map, key);
    if (!node) {
        save_reader_fail(save, map->place, "'%s' is missing here", key);
    }
    return save_reader_expect(save, node, kind);
}

NodeSpan save_reader_items(SaveReader *save, const Node *map, const char *key)
{
    const Node *list = node_get(map, key);
    if (!list) {
        return (NodeSpan){0};
    }
    save_reader_expect(save, list, NODE_LIST);
    return (NodeSpan){list->items, list->count};
}

const char *save_reader_word(SaveReader *save, const Node *node)
{
    reader_expect_word(&save->reader, node, "this");
    save_reader_check(save);
    return node->text;
}

int64_t save_reader_integer(SaveReader *save, const Node *node, int64_t least, int64_t most)
{
    Type type = {.kind = KIND_INT,
                 .has_min = true,
                 .has_max = true,
                 .min = {.integer = least},
                 .max = {.integer = most}};
    Value value = {0};
    read_scalar(&save->reader, &type, node, "this", &value);
    save_reader_check(save);
    if (!value_in_range(&type, value)) {
        save_reader_fail(save, node->place, "this must be from %" PRId64 " to %" PRId64, least,
                         most);
    }
    return value.integer;
}

double save_reader_real(SaveReader *save, const Node *map, const char *key, double least,
                        double most)
{
    const Node *node = save_reader_get(save, map, key, NODE_SCALAR);
    Value value = {0};
    read_scalar(&save->reader, &(Type){.kind = KIND_FLOAT}, node, key, &value);
    save_reader_check(save);
    if (!(value.real >= least && value.real <= most)) {
        save_reader_fail(save, node->place, "this must be from %g to %g", least, most);
    }
    return value.real;
}

Entity save_reader_id(SaveReader *save, const Node *node)
{
    return (Entity)save_reader_integer(save, node, 1, LARGEST_ID);
}

bool save_reader_bool(SaveReader *save, const Node *map, const char *key)
{
    return read_bool(&save->reader, save_reader_get(save, map, key, NODE_SCALAR), key, false);
}

const Schema *save_reader_schema(SaveReader *save, SchemaKind kind, const Node *key)
{
    const Schema *schema = NULL;
    if (is_capitalised(key)) {
        schema = reader_find_schema(&save->reader, kind, key);
    }
    save_reader_check(save);
    return schema;
}

Value save_reader_record(SaveReader *save, const Schema *schema, const Node *key)
{
    Container defaults = {.count = schema->record.count, .items = (Value *)schema->defaults};
    Value record = read_value(&save->reader, &schema->record, node_value_of(key),
                              (Value){.container = &defaults}, &(FieldPath){.name = schema->name});
    save_reader_check(save);
    return record;
}

const Schema *save_reader_field_name(SaveReader *save, SchemaKind kind, const Node *node,
                                     uint32_t *field)
{
    const char *name = save_reader_word(save, node);
    size_t length = field ? strcspn(name, ".") : node->count;
    const Schema *schema = catalog_find(&save->saved->definition->catalog, kind, name, length);
    if (schema && field) {
        *field = length < node->count
                     ? type_find_field(&schema->record, name + length + 1, node->count - length - 1)
                     : NOT_FOUND;
    }
    if (!schema || (field && *field == NOT_FOUND)) {
        save_reader_fail(save, node->place, "the save doesn't declare '%s'", name);
    }
    return schema;
}

static bool try_read(SaveReader *save, void (*read)(SaveReader *))
{
    if (setjmp(save->escape)) {
        Diagnostics *diagnostics = save->reader.diagnostics;
        if (diagnostics->error_count == save->errors_before) {
            diag_out_of_memory(diagnostics);
        }
        return false;
    }
    read(save);
    save_reader_check(save);
    return true;
}

bool save_reader_run(Memory *memory, const char *path, const Buffer *text,
                     void (*read)(SaveReader *), const Module *const *modules, SavedWorld *saved,
                     Diagnostics *diagnostics)
{
    Definition *definition = saved->definition;
    SaveReader save = {
        .reader = {.definition = definition,
                   .arena = &definition->arena,
                   .texts = &definition->texts,
                   .diagnostics = diagnostics,
                   .message = {.memory = memory},
                   .from_save = true},
        .saved = saved,
        .modules = modules,
        .source = {path, buffer_string(text), .length = text->length},
        .errors_before = diagnostics->error_count,
        .scratch = {.memory = memory, .escape = &save.escape},
    };
    definition->arena.escape = &save.escape;
    save.parser = yaml_open(memory, &save.source, save.source.text, diagnostics);
    bool was_read = false;
    if (save.parser) {
        was_read = try_read(&save, read);
    } else {
        diag_out_of_memory(diagnostics);
    }
    definition->arena.escape = NULL;
    yaml_close(save.parser);
    string_list_clear(&save.scratch_texts);
    mem_free(save.scratch_texts.items);
    mem_free(save.pending_children.items);
    mem_free(save.inbox_events.items);
    arena_free(&save.scratch);
    reader_free(&save.reader);
    diag_forget_sources(diagnostics);
    return was_read;
}
