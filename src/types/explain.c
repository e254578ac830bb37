#include "types/explain.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_CHOICES_LISTED = 12
};

const char FIELD_PATH_KEY[] = "a key of ";

void field_path_write(const FieldPath *field_path, Buffer *out)
{
    if (field_path->name == FIELD_PATH_KEY) {
        buffer_add(out, FIELD_PATH_KEY);
        field_path_write(field_path->outer, out);
        return;
    }
    if (field_path->outer) {
        field_path_write(field_path->outer, out);
    }
    if (field_path->name) {
        buffer_format(out, "%s%s", field_path->outer ? "." : "", field_path->name);
    } else {
        buffer_format(out, "[%" PRId64 "]", field_path->position);
    }
}

static void add_nearest_or_all(const Type *type, const char *name, const char *members, Buffer *out)
{
    uint32_t renamed = type_find_former(type, name, strlen(name));
    if (renamed != NOT_FOUND) {
        buffer_format(out, "; it is now called '%s'", type_member_name(type, renamed));
        return;
    }
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t i = 0; i < type->count; i++) {
        suggestion_offer(&suggestion, type_member_name(type, i));
    }
    if (suggestion.nearest && strcmp(suggestion.nearest, name) != 0) {
        buffer_add(out, suggestion_hint(&suggestion));
        return;
    }
    uint32_t first = type_is_record_of_kind(type);
    buffer_format(out, type->count > first ? "; its %s are " : "; it has no %s", members);
    for (uint32_t i = first; i < type->count && i <= MOST_CHOICES_LISTED; i++) {
        buffer_format(out, "%s%s", i > first ? ", " : "",
                      i < MOST_CHOICES_LISTED ? type_member_name(type, i) : "...");
    }
}

void explain_unknown_field(const Type *record, const FieldPath *field_path, const char *name,
                           Buffer *out)
{
    field_path_write(field_path, out);
    const char *kind = type_is_record_of_kind(record) ? record->fields[0].type->values[0] : NULL;
    if (kind && !(field_path->name && strcmp(field_path->name, kind) == 0)) {
        buffer_format(out, ", whose kind is %s,", kind);
    }
    buffer_format(out, " has no field '%s'", name);
    add_nearest_or_all(record, name, "fields", out);
}

void explain_unknown_enum_value(const Type *type, const FieldPath *field_path, const char *name,
                                Buffer *out)
{
    field_path_write(field_path, out);
    buffer_format(out, " can't be '%s'", name);
    if (type->is_kind) {
        buffer_add(out, "; to change the kind, assign the whole variant");
    } else {
        add_nearest_or_all(type, name, type->kind == KIND_VARIANT ? "kinds" : "values", out);
    }
}

void explain_unknown_param(const Type *params, const char *owner, const char *name, Buffer *out)
{
    buffer_format(out, "%s has no parameter '%s'", owner, name);
    if (params && params->count > 0) {
        add_nearest_or_all(params, name, "parameters", out);
    } else {
        buffer_add(out, "; a prefab declares them under 'params'");
    }
}

void explain_out_of_range(const Type *type, const FieldPath *field_path, Value value, Buffer *out)
{
    ASSERT(!value_in_range(type, value));
    Type lower_only = *type;
    lower_only.has_max = false;
    bool too_low = !value_in_range(&lower_only, value);
    field_path_write(field_path, out);
    buffer_format(out, " must be at %s ", too_low ? "least" : "most");
    value_describe(out, type, too_low ? type->min : type->max);
    buffer_add(out, ", not ");
    value_describe(out, type, value);
}

const char *explain_kind(TypeKind kind)
{
    static const char *const expectations[KIND_COUNT] = {
        [KIND_BOOL] = "true or false",
        [KIND_INT] = "a whole number",
        [KIND_I32] = "a whole number",
        [KIND_FLOAT] = "a number",
        [KIND_F32] = "a number",
        [KIND_COLOR] = "a color, \"#rrggbb\" or \"#rrggbbaa\"",
        [KIND_ENUM] = "the name of one of its values",
        [KIND_ENTITY] = "an entity",
        [KIND_STRING] = "a string",
        [KIND_ASSET] = "a file's path",
        [KIND_PREFAB] = "a prefab's name",
        [KIND_LIST] = "a list",
        [KIND_MAP] = "a map with string keys",
        [KIND_RECORD] = "named fields",
        [KIND_VARIANT] = "one of its kinds",
    };
    return expectations[kind];
}

static const char *article(SchemaKind kind)
{
    return kind == SCHEMA_EVENT ? "an" : "a";
}

void explain_unknown_schema(const Catalog *catalog, SchemaKind kind, const char *name, Buffer *out)
{
    for (SchemaKind other = 0; other < SCHEMA_KIND_COUNT; other++) {
        if (catalog_find(catalog, other, name, strlen(name))) {
            buffer_format(out, "'%s' is %s %s, not %s %s", name, article(other),
                          SCHEMA_KIND_NAMES[other], article(kind), SCHEMA_KIND_NAMES[kind]);
            return;
        }
    }
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
        suggestion_offer(&suggestion, catalog->schemas[kind].items[i]->name);
    }
    buffer_format(out, "unknown %s '%s'%s", SCHEMA_KIND_NAMES[kind], name,
                  suggestion_hint(&suggestion));
}
