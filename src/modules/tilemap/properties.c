#include "modules/tilemap/properties.h"

#include "types/scalar.h"

#include <string.h>

static void set_members(Properties *members, Arena *arena, Datum map)
{
    for (uint32_t i = 0; i < map.count; i++) {
        properties_set(members, arena,
                       (Property){datum_key(map, i)->text, .value = *datum_value(map, i)});
    }
}

void properties_set(Properties *properties, Arena *arena, Property property)
{
    for (uint32_t i = 0; i < properties->count; i++) {
        Property *earlier = &properties->items[i];
        if (strcmp(earlier->name, property.name) != 0) {
            continue;
        }
        if (earlier->value.kind == DATUM_MAP && property.value.kind == DATUM_MAP) {
            Properties members = {0};
            set_members(&members, arena, earlier->value);
            set_members(&members, arena, property.value);
            property.value = properties_to_datum(&members, arena);
        }
        *earlier = property;
        return;
    }
    ARENA_PUSH(arena, *properties, property);
}

void properties_set_all(Properties *properties, Arena *arena, const Properties *more)
{
    for (uint32_t i = 0; i < more->count; i++) {
        properties_set(properties, arena, more->items[i]);
    }
}

Datum properties_to_datum(const Properties *properties, Arena *arena)
{
    Datum *pairs = ARENA_NEW(arena, Datum, (size_t)properties->count * 2);
    size_t count = 0;
    for (uint32_t i = 0; i < properties->count; i++) {
        const Property *property = &properties->items[i];
        if (property->value.kind != DATUM_NIL) {
            pairs[count++] = datum_of_text(property->name, strlen(property->name));
            pairs[count++] = property->value;
        }
    }
    return datum_sorted_map(pairs, (uint32_t)(count / 2));
}

static void write_quoted(Datum text, Buffer *out)
{
    buffer_add(out, "\"");
    for (const char *at = text.text; *at; at++) {
        if (*at == '"' || *at == '\\') {
            buffer_format(out, "\\%c", *at);
        } else if ((unsigned char)*at < ' ') {
            buffer_format(out, "\\u%04x", (unsigned)*at);
        } else {
            buffer_append(out, at, 1);
        }
    }
    buffer_add(out, "\"");
}

static void write_item(Datum item, Buffer *out)
{
    if (datum_is_text(item)) {
        write_quoted(item, out);
    } else if (item.kind == DATUM_NIL) {
        buffer_add(out, "null");
    } else {
        properties_write_text(item, out);
    }
}

static void write_items(Datum value, Buffer *out)
{
    bool is_map = value.kind == DATUM_MAP;
    buffer_add(out, is_map ? "{" : "[");
    for (uint32_t i = 0; i < value.count; i++) {
        buffer_add(out, i > 0 ? ", " : "");
        if (is_map) {
            write_quoted(*datum_key(value, i), out);
            buffer_add(out, ": ");
        }
        write_item(is_map ? *datum_value(value, i) : value.items[i], out);
    }
    buffer_add(out, is_map ? "}" : "]");
}

void properties_write_text(Datum value, Buffer *out)
{
    static const Type types[] = {[DATUM_BOOL] = {.kind = KIND_BOOL},
                                 [DATUM_INTEGER] = {.kind = KIND_INT},
                                 [DATUM_REAL] = {.kind = KIND_FLOAT}};
    if (datum_is_text(value)) {
        buffer_append(out, value.text, value.count);
    } else if (value.kind >= DATUM_LIST) {
        write_items(value, out);
    } else if (value.kind != DATUM_NIL) {
        char scratch[SCALAR_TEXT_SIZE];
        size_t length;
        const char *text =
            scalar_format(&types[value.kind], (Value){.integer = value.integer}, scratch, &length);
        buffer_append(out, text, length);
    }
}
