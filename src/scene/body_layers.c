#include "scene/body_layers.h"

const Layer *body_layers_push(Arena *arena, const Layer *earlier, const Body *body)
{
    return arena_duplicate(arena, &(Layer){body, earlier}, 1, sizeof(Layer));
}

const Body *body_layers_find_bases(const Layer *layers)
{
    while (layers && !layers->body->has_bases) {
        layers = layers->earlier;
    }
    return layers ? layers->body : NULL;
}

const Body *body_layers_find_count(const Layer *layers)
{
    while (layers && !layers->body->has_count) {
        layers = layers->earlier;
    }
    return layers ? layers->body : NULL;
}

static bool writes_field(const ComponentWrite *write, uint32_t field)
{
    for (uint32_t i = 0; i < write->field_count; i++) {
        if (write->fields[i].field == field) {
            return true;
        }
    }
    return false;
}

static void report_overridden(Reader *reader, const ComponentWrite *write,
                              const ComponentWrite *copy)
{
    for (uint32_t i = 0; write->schema == copy->schema && i < write->field_count; i++) {
        const FieldWrite *field = &write->fields[i];
        if (writes_field(copy, field->field)) {
            reader_error(reader, field->node->place,
                         "'%s' gives each copy its %s.%s; leave this out, and write it in '%s'",
                         copy->name->text, copy->schema->name,
                         copy->schema->record.fields[field->field].name, copy->name->text);
        }
    }
}

void body_layers_check_copies(Reader *reader, const Layer *layers)
{
    const Layer *placing = layers;
    while (placing && !placing->body->copies) {
        placing = placing->earlier;
    }
    if (!placing || placing->body->count == 0) {
        return;
    }
    const ComponentWrite *copy = placing->body->copies;
    for (; layers != placing->earlier; layers = layers->earlier) {
        const Body *body = layers->body;
        if (body->count_node) {
            reader_error(reader, body->count_node->place,
                         "an earlier '%s' says how many there are; in place of 'count', write "
                         "'%s' again with a new list",
                         copy->name->text, copy->name->text);
        }
        for (uint32_t i = 0; i < body->component_count; i++) {
            report_overridden(reader, &body->components[i], copy);
        }
    }
}
