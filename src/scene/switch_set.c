#include "scene/switch_set.h"

#include "scene/formulas/constants.h"
#include "types/scalar.h"
#include "yaml/writer.h"

#include <inttypes.h>
#include <string.h>

static void report_unknown(Reader *reader, const Node *name, bool is_error)
{
    const Definition *definition = reader->definition;
    Suggestion suggestion = suggestion_for(name->text);
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        suggestion_offer(&suggestion, definition->constants.items[i]->name);
    }
    if (is_error) {
        reader_error(reader, name->place, "%s has no constant '%s'%s", definition->path, name->text,
                     suggestion_hint(&suggestion));
    } else {
        diag_warning(reader->diagnostics, name->place, "%s no longer has the constant '%s'%s",
                     definition->path, name->text, suggestion_hint(&suggestion));
    }
}

const Node *switch_set_apply(Reader *reader, const LoadRequest *request)
{
    if (!request->set || !reader->definition->path) {
        return NULL;
    }
    size_t length = strlen(request->set);
    Source *source = ARENA_NEW(reader->arena, Source, 1);
    *source =
        (Source){.path = request->set_at ? arena_format(reader->arena, "%sset", request->set_at)
                                         : "world:switch's set",
                 .text = arena_string(reader->arena, request->set, length),
                 .length = length,
                 .is_data = true};
    Node *map = ARENA_NEW(reader->arena, Node, 1);
    if (!reader_parse(reader, source, source->text, map) ||
        !reader_expect_map(reader, map, "'set'")) {
        return NULL;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        if (!constants_patch(reader, node_key(map, i))) {
            report_unknown(reader, node_key(map, i), request->set_at != NULL);
        }
    }
    return map;
}

void switch_set_write_scalar(Datum datum, Buffer *out)
{
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    if (datum_is_text(datum)) {
        yaml_quote(out, datum.text, datum.count);
    } else if (datum.kind == DATUM_REAL) {
        const char *text = scalar_format(&(Type){.kind = KIND_FLOAT}, (Value){.real = datum.real},
                                         scratch, &length);
        buffer_format(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
    } else if (datum.kind == DATUM_INTEGER) {
        buffer_format(out, "%" PRId64, datum.integer);
    } else {
        buffer_add(out, datum.integer ? "true" : "false");
    }
}

static void write_datum(Datum datum, Buffer *out)
{
    if (datum.kind < DATUM_LIST) {
        switch_set_write_scalar(datum, out);
        return;
    }
    bool is_map = datum.kind == DATUM_MAP;
    buffer_add(out, is_map ? "{" : "[");
    for (size_t i = 0; i < (size_t)datum.count * (is_map ? 2 : 1); i++) {
        if (i > 0) {
            buffer_add(out, is_map && i % 2 == 1 ? ": " : ", ");
        }
        write_datum(datum.items[i], out);
    }
    buffer_add(out, is_map ? "}" : "]");
}

static const char *text_of_map(Reader *reader, Datum map)
{
    Buffer *text = reader_message(reader);
    write_datum(map, text);
    arena_require(reader->arena, !text->failed);
    return map.count > 0 ? arena_string(reader->arena, text->bytes, text->length) : NULL;
}

void switch_set_finish(Reader *reader, const Node *map)
{
    Definition *definition = reader->definition;
    Datum given = constants_read_value(reader, map);
    Datum *pairs = ARENA_NEW(reader->arena, Datum, (size_t)given.count * 2);
    uint32_t count = 0;
    for (uint32_t i = 0; i < given.count; i++) {
        const Datum *name = datum_key(given, i);
        const Constant *constant = names_find(&definition->constant_names, name->text, name->count);
        if (constant && constant->last_node_differs) {
            pairs[(size_t)count * 2] = *name;
            pairs[(size_t)count++ * 2 + 1] = constant->value;
        }
    }
    definition->set = text_of_map(reader, given);
    definition->set_differs = text_of_map(reader, (Datum){DATUM_MAP, count, .items = pairs});
}
