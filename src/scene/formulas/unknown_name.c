#include "scene/formulas/unknown_name.h"

#include "scene/formulas/constants.h"
#include "scene/formulas/formula.h"

#define NO_WORLD "it sees only constants and parameters"
#define NO_LIBRARY "of Lua's libraries it has only math and string"

/* For what a script would have. NULL for other names. */
static const char *advice_for(const char *name)
{
    static const char *const advice[][2] = {
        {"world", NO_WORLD},
        {"e", NO_WORLD},
        {"self", NO_WORLD},
        {"constants", "write a constant's name alone"},
        {"params", "write a parameter's name alone"},
        {"random", "it draws with random_float(a, b) or random_int(a, b)"},
        {"tostring", "make text with .. or string.format"},
        {"tonumber", NO_LIBRARY},
        {"table", NO_LIBRARY},
        {"pairs", NO_LIBRARY},
        {"ipairs", NO_LIBRARY},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++) {
        if (strcmp(name, advice[i][0]) == 0) {
            return advice[i][1];
        }
    }
    return NULL;
}

/* A component, or a field of the one that the formula stands in. */
static bool names_field(const Reader *reader, const ExpressionName *name)
{
    const Catalog *catalog = &reader->definition->catalog;
    const FieldPath *owner = reader->site.path;
    while (owner && owner->outer) {
        owner = owner->outer;
    }
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        const Schema *schema =
            owner ? catalog_find(catalog, kind, owner->name, strlen(owner->name)) : NULL;
        if (catalog_find(catalog, kind, name->text, name->length) ||
            (schema && type_find_field(&schema->record, name->text, name->length) != NOT_FOUND)) {
            return true;
        }
    }
    return false;
}

/* A prefab, or one of the values of the field that the formula stands for. */
static bool names_value(const Reader *reader, const ExpressionName *name)
{
    const Type *type = reader->site.field_type;
    while (type && type->of) {
        type = type->of;
    }
    return definition_find_prefab(reader->definition, name->text, name->length) ||
           (type && type->kind == KIND_ENUM &&
            type_find_enum_value(type, name->text, name->length) != NOT_FOUND);
}

static void add_nearest(const Definition *definition, const char *name, Buffer *out)
{
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t i = 0; i < definition->params.count; i++) {
        suggestion_offer(&suggestion, definition->params.items[i]);
    }
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        suggestion_offer(&suggestion, definition->constants.items[i]->name);
    }
    suggestion_offer_all(&suggestion, FORMULA_WORDS, COUNT_OF(FORMULA_WORDS));
    definition->evaluator->offer_built_ins(definition->evaluator, &suggestion);
    buffer_add(out, suggestion_hint(&suggestion));
}

static void explain_undeclared(const Reader *reader, const ExpressionName *name, Buffer *out)
{
    buffer_format(out, "there is no constant or parameter '%s'", name->text);
    if (names_value(reader, name)) {
        buffer_add(out, "; within a formula, that name goes in quotes");
    } else if (names_field(reader, name)) {
        buffer_add(out, "; a formula can't read fields, so to share a value, make it one of those");
    } else if (reader_wants_errors(reader)) {
        add_nearest(reader->definition, name->text, out);
    }
}

void unknown_name_explain(const Reader *reader, const ExpressionName *name, Buffer *out)
{
    const Definition *definition = reader->definition;
    const char *renamed = names_find(&definition->former_params, name->text, name->length);
    bool is_param = names_find(&definition->param_names, name->text, name->length) != NULL;
    if (renamed) {
        buffer_format(out, "the parameter '%s' is now called '%s'", name->text, renamed);
    } else if (is_param && reader->site.what) {
        buffer_format(out,
                      "the parameter '%s' differs between instances, and %s is the same for all; "
                      "use a constant",
                      name->text, reader->site.what);
    } else if (is_param) {
        buffer_format(out, "the parameter '%s' can't be seen from here; ", name->text);
        buffer_add(out, "a field sees those of its own prefab and its parents', and a 'count' or "
                        "an 'at' only its parents'");
    } else if (advice_for(name->text)) {
        buffer_format(out, "a formula has no '%s': %s", name->text, advice_for(name->text));
    } else {
        explain_undeclared(reader, name, out);
    }
}
