/* An override is a patch of one value, written on one line. That line is its source, so its
 * mistakes are shown like any others. */
#include "scene/override.h"

#include "scene/formulas/constants.h"

#include <string.h>

static const char PATH[] = "--set";

bool override_is_source(const Source *source)
{
    return source->path == PATH;
}

static bool parse_value(Reader *reader, const Source *source, size_t start, Node *out)
{
    /* Blanking the key keeps the value's columns. */
    char *text = arena_string(reader->arena, source->text, source->length);
    memset(text, ' ', start);
    return reader_parse(reader, source, text, out);
}

static Node scalar_at(Reader *reader, const Source *source, size_t start, size_t end)
{
    return (Node){.place = source_place_at(source, start),
                  .text = arena_string(reader->arena, source->text + start, end - start),
                  .count = (uint32_t)(end - start),
                  .kind = NODE_SCALAR,
                  .plain = end > start};
}

static void report_shape(Reader *reader, const Source *source, size_t name_length)
{
    const Definition *definition = reader->definition;
    Suggestion suggestion = suggestion_for(arena_string(reader->arena, source->text, name_length));
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        suggestion_offer(&suggestion, definition->constants.items[i]->name);
    }
    if (suggestion.nearest && name_length < source->length) {
        reader_error(reader, source_place_at(source, 0), "there is no constant '%s'%s",
                     suggestion.typed, suggestion_hint(&suggestion));
    } else {
        reader_error(reader, source_place_at(source, 0),
                     "expected NAME.FIELD=VALUE, as in Orc.Health.hp=20 or rabbit.count=50%s",
                     definition->constants.count > 0 ? ", or CONSTANT=VALUE" : "");
    }
}

const Node *override_read(Reader *reader, const char *text, uint8_t format)
{
    size_t length = strlen(text);
    Source *source = ARENA_NEW(reader->arena, Source, 1);
    *source =
        (Source){PATH, arena_string(reader->arena, text, length), length, false, .format = format};
    size_t end = strcspn(text, "=");
    bool names_constant = names_find(&reader->definition->constant_names, text, end) != NULL;
    if (end == length || (!memchr(text, '.', end) && !names_constant)) {
        report_shape(reader, source, end);
        return NULL;
    }
    /* Only brackets and quotes make it YAML, so #ff0000 and "Score: 1" need no second quoting. */
    Node node = scalar_at(reader, source, end + 1, length);
    if (strspn(node.text, "[{\"'") > 0 && !parse_value(reader, source, end + 1, &node)) {
        return NULL;
    }
    for (int depth = 0; depth < MAX_YAML_DEPTH; depth++) {
        size_t start = end;
        while (start > 0 && text[start - 1] != '.') {
            start--;
        }
        const Node pair[] = {scalar_at(reader, source, start, end), node};
        node = (Node){.place = pair[0].place,
                      .count = 1,
                      .kind = NODE_MAP,
                      .items = arena_duplicate(reader->arena, pair, 2, sizeof(Node))};
        if (start == 0) {
            return arena_duplicate(reader->arena, &node, 1, sizeof node);
        }
        end = start - 1;
    }
    reader_error(reader, node.place, "this is nested deeper than the limit of %d levels",
                 MAX_YAML_DEPTH);
    return NULL;
}
