/* A scalar is typed by its field, never by its looks. */
#include "scene/read/value.h"

#include "base/lua_text.h"
#include "scene/formulas/convert.h"
#include "scene/formulas/formula.h"
#include "scene/read/containers.h"
#include "scene/read/literals.h"
#include "types/scalar.h"
#include "yaml/syntax_errors.h"

#include <string.h>

static void report_blank(Reader *reader, const Type *type, const Node *node,
                         const FieldPath *field_path)
{
    Buffer *message = reader_message_about(reader, field_path);
    buffer_add(message, " has no value; ");
    if (node->before_hashes || type->kind == KIND_COLOR) {
        buffer_add(message, "YAML takes what follows a # for a comment, so put it in quotes, as in "
                            "\"#ff0000\"");
    } else if (type->kind == KIND_VARIANT) {
        buffer_add(message, "write one of its kinds, or null");
    } else if (kind_is_container(type->kind)) {
        buffer_format(message, "write %s for an empty one", type->kind == KIND_LIST ? "[]" : "{}");
    } else {
        buffer_format(message, "it takes %s, in quotes if it is empty or starts with #",
                      explain_kind(type->kind));
    }
    reader_report(reader, node->place);
}

static const char *hint_for_word(const Type *type, const Node *node)
{
    const char *hint = syntax_hint_for_name(node);
    if (*hint) {
        return hint;
    }
    if (type->kind == KIND_LIST) {
        return node_is_null(node) ? "; write [] for an empty one"
                                  : "; put it in [ ], even if it is one item";
    }
    if (type->kind == KIND_COLOR && (node->count == 4 || node->count == 5) &&
        node->text[0] == '#') {
        return "; write two digits for each channel";
    }
    return "";
}

static const char *hint_for_number(const Reader *reader, const Node *node)
{
    const Definition *definition = reader->definition;
    size_t length = strspn(node->text, LUA_NAME_CHARACTERS);
    if (names_find(&definition->constant_names, node->text, length) ||
        names_find(&definition->param_names, node->text, length)) {
        return "; to use a constant or a parameter, start with =";
    }
    return syntax_hint_for_number(node);
}

static void report_mismatch(Reader *reader, const Type *type, const Node *node,
                            const FieldPath *field_path)
{
    Buffer *message = reader_message_about(reader, field_path);
    buffer_format(message, " takes %s, not ", explain_kind(type->kind));
    node_describe(node, message);
    if (node->kind != NODE_SCALAR) {
        buffer_add(message, kind_is_text(type->kind) ? "; text in brackets needs quotes" : "");
    } else if (kind_is_integer(type->kind) || kind_is_real(type->kind)) {
        buffer_add(message, hint_for_number(reader, node));
    } else {
        buffer_add(message, hint_for_word(type, node));
    }
    reader_report(reader, node->place);
}

static void report_misfit(Reader *reader, const Type *type, const Node *node, Fit fit,
                          const FieldPath *field_path)
{
    if (fit == FIT_MALFORMED) {
        report_mismatch(reader, type, node, field_path);
        return;
    }
    Buffer *message = reader_message_about(reader, field_path);
    buffer_format(message, " is %s %s, ", type->kind == KIND_FLOAT ? "a" : "an",
                  KIND_NAMES[type->kind]);
    buffer_add(message,
               fit == FIT_NOT_WHOLE ? "so it takes a whole number, not " : "which can't hold ");
    node_describe(node, message);
    reader_report(reader, node->place);
}

static bool parse(Reader *reader, const Type *type, const Node *node, const FieldPath *field_path,
                  Value *out)
{
    if (type->kind == KIND_ENUM) {
        return literal_of_name(reader, type, node, NULL, field_path, out);
    }
    Value value;
    Fit fit = scalar_parse(type, node->text, node->count, &value);
    if (fit != FIT_OK) {
        report_misfit(reader, type, node, fit, field_path);
        return false;
    }
    if (!reader->from_save && !value_in_range(type, value)) {
        explain_out_of_range(type, field_path, value, reader_message(reader));
        reader_report(reader, node->place);
        return false;
    }
    *out = value;
    return true;
}

static Value read_name(Reader *reader, const Type *type, const Node *node,
                       const FieldPath *field_path)
{
    Value value = {0};
    if (type->kind != KIND_ASSET &&
        (node_is_null(node) || node->count == 0 ||
         (!reader->from_save &&
          !reader_expect_word(reader, node,
                              type->kind == KIND_ENTITY ? "an entity field" : "a prefab field")))) {
        return value;
    }
    /* An importer has already made its paths start from the scene's folder. */
    const Source *source = node->place.source;
    literal_of_name(reader, type, node, source->is_data ? reader->definition->path : source->path,
                    field_path, &value);
    return value;
}

static Value read_string(Reader *reader, const Node *node)
{
    if (node->before_hashes) {
        diag_warning(reader->diagnostics, node->place,
                     "the text ends before the #, which starts a comment; to keep the rest, put it "
                     "all in quotes");
    } else if (!reader->from_save && !node->place.source->is_data && syntax_in_curly_quotes(node)) {
        diag_warning(reader->diagnostics, node->place,
                     "curly quotes aren't quotes to YAML, so they become part of the text; use "
                     "straight ones, around them if you mean that");
    } else if (!reader->from_save && formula_starts(node)) {
        formula_warn_if_meant(reader, node);
    }
    return literal_text(reader, node->text, node->count);
}

static bool suits(const Type *type, const Node *node)
{
    switch (type->kind) {
    case KIND_LIST:
        return node->kind == NODE_LIST;
    case KIND_MAP:
        return node->kind == NODE_MAP;
    case KIND_RECORD:
        return node->kind != NODE_SCALAR;
    case KIND_VARIANT:
        return node->kind != NODE_LIST;
    default:
        return node->kind == NODE_SCALAR;
    }
}

static bool has_shape(Reader *reader, const Type *type, const Node *node,
                      const FieldPath *field_path)
{
    if (node->reported) {
        reader->mistakes++;
        return false;
    }
    if (formula_stands_for(reader, type, node)) {
        return true;
    }
    if (node_is_blank(node)) {
        report_blank(reader, type, node, field_path);
    } else if (!suits(type, node)) {
        report_mismatch(reader, type, node, field_path);
    }
    return suits(type, node) && !node_is_blank(node);
}

/* False after a mistake, or if the site defers it. */
static bool read_formula(Reader *reader, const Type *type, const Node *node,
                         const FieldPath *field_path, Value *value)
{
    uint32_t mistakes = reader->mistakes;
    Datum result;
    reader->site.path = field_path;
    bool has_result = formula_evaluate(reader, node, &result);
    reader->site.path = NULL;
    if (!has_result) {
        return false;
    }
    reader->site.formula = node;
    *value = convert_to_literal(reader, type, result, *value, node->place, field_path);
    reader->site.formula = NULL;
    return reader->mistakes == mistakes;
}

Value read_value(Reader *reader, const Type *type, const Node *node, Value base,
                 const FieldPath *field_path)
{
    if (type == &BROKEN_TYPE || !has_shape(reader, type, node, field_path)) {
        return base;
    }
    if (formula_stands_for(reader, type, node)) {
        read_formula(reader, type, node, field_path, &base);
        return base;
    }
    switch (type->kind) {
    case KIND_STRING:
        return read_string(reader, node);
    case KIND_ASSET:
    case KIND_ENTITY:
    case KIND_PREFAB:
        return read_name(reader, type, node, field_path);
    case KIND_LIST:
        return containers_read_list(reader, type, node, field_path);
    case KIND_MAP:
        return containers_read_map(reader, type, node, NULL, field_path);
    case KIND_RECORD:
        return containers_read_record(reader, type, node, base, field_path);
    case KIND_VARIANT:
        return containers_read_variant(reader, type, node, base, field_path);
    default:
        parse(reader, type, node, field_path, &base);
        return base;
    }
}

bool read_scalar(Reader *reader, const Type *type, const Node *node, const char *name, Value *out)
{
    FieldPath field_path = {.name = name};
    if (!has_shape(reader, type, node, &field_path)) {
        return false;
    }
    if (!formula_stands_for(reader, type, node)) {
        return parse(reader, type, node, &field_path, out);
    }
    const Site site = reader->site;
    Value value = {0};
    reader->site = (Site){.what = name};
    bool is_read = read_formula(reader, type, node, &field_path, &value);
    reader->site = site;
    if (is_read) {
        *out = value;
    }
    return is_read;
}

bool read_bool(Reader *reader, const Node *node, const char *name, bool fallback)
{
    static const Type boolean = {.kind = KIND_BOOL};
    Value value;
    if (!read_scalar(reader, &boolean, node, name, &value)) {
        return fallback;
    }
    return value.integer != 0;
}
