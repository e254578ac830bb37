/* A scene's names as annotations for lua-language-server. Whatever an author wrote goes into
 * comments, so a line break in it must never end one. */
#include "runtime/editor/editor.h"
#include "runtime/host/functions.h"
#include "runtime/modules.h"
#include "scene/formulas/constants.h"
#include "scene/read/body.h"

#include <string.h>

static const char *const CLASS_PREFIXES[SCHEMA_KIND_COUNT] = {"Component", "Resource", "Event"};

/* It follows other words on its line, so that a leading @ can't make an annotation of it. */
static void add_doc(Buffer *out, const char *doc)
{
    buffer_add(out, doc ? " # " : "");
    for (; doc && *doc; doc++) {
        buffer_append(out, (unsigned char)*doc < ' ' ? " " : doc, 1);
    }
    buffer_add(out, "\n");
}

/* What can't be written as a literal makes the whole union any string. */
static void add_literal(Buffer *out, const char *text, bool first)
{
    bool plain = !strpbrk(text, "\"\\");
    for (const char *at = text; *at; at++) {
        plain &= (unsigned char)*at >= ' ';
    }
    if (!first) {
        buffer_add(out, "|");
    }
    if (plain) {
        buffer_format(out, "\"%s\"", text);
    } else {
        buffer_add(out, "string");
    }
}

static bool is_plain_name(const char *name)
{
    return name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] ==
           '\0';
}

static void add_key(Buffer *out, const char *name)
{
    static const char *const modifiers[] = {"public", "private", "protected", "package"};
    bool plain = is_plain_name(name);
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        plain &= strcmp(name, modifiers[i]) != 0;
    }
    buffer_format(out, plain ? "%s" : "[\"%s\"]", name);
}

static void add_type(Buffer *out, const Type *type);

static void add_variant(Buffer *out, const Type *variant)
{
    for (uint32_t i = 0; i < variant->count; i++) {
        add_type(out, variant->fields[i].type);
        buffer_add(out, "|");
    }
    buffer_add(out, "nil");
}

/* `keys` may be NULL. */
static void add_key_type(Buffer *out, const Type *keys)
{
    if (keys && keys->kind == KIND_ENUM) {
        add_type(out, keys);
    } else {
        buffer_add(out, keys ? "PrefabName" : "string");
    }
    buffer_add(out, ", ");
}

static void add_type(Buffer *out, const Type *type)
{
    static const char *const simple[KIND_COUNT] = {
        [KIND_BOOL] = "boolean",         [KIND_INT] = "integer",  [KIND_I32] = "integer",
        [KIND_FLOAT] = "number",         [KIND_F32] = "number",   [KIND_COLOR] = "string",
        [KIND_STRING] = "string",        [KIND_ASSET] = "string", [KIND_ENTITY] = "Entity|nil",
        [KIND_PREFAB] = "PrefabName|nil"};
    if (type->kind == KIND_VARIANT) {
        add_variant(out, type);
        return;
    }
    if (type->of) {
        buffer_add(out, type->kind == KIND_LIST ? "(" : "table<");
        if (type->kind == KIND_MAP) {
            add_key_type(out, type->keys);
        }
        add_type(out, type->of);
        buffer_add(out, type->kind == KIND_LIST ? ")[]" : ">");
        return;
    }
    if (simple[type->kind]) {
        buffer_add(out, simple[type->kind]);
        return;
    }
    buffer_add(out, type->kind == KIND_RECORD ? "{" : "");
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->kind == KIND_ENUM) {
            add_literal(out, type->values[i], i == 0);
            continue;
        }
        buffer_add(out, i > 0 ? ", " : "");
        add_key(out, type->fields[i].name);
        buffer_add(out, ": ");
        add_type(out, type->fields[i].type);
    }
    buffer_add(out, type->kind == KIND_RECORD ? "}" : "");
}

static void add_fields(Buffer *out, const Type *record)
{
    for (uint32_t i = 0; i < record->count; i++) {
        buffer_add(out, "---@field ");
        add_key(out, record->fields[i].name);
        buffer_add(out, " ");
        add_type(out, record->fields[i].type);
        add_doc(out, record->fields[i].doc);
    }
}

static void add_class(Buffer *out, const Schema *schema)
{
    buffer_format(out, "\n---@class %s.%s\n", CLASS_PREFIXES[schema->kind], schema->name);
    add_fields(out, &schema->record);
}

static void add_field_names(Buffer *out, const Catalog *catalog, SchemaKind kind)
{
    const char *joint = "";
    buffer_format(out, "\n---@alias %sField ", CLASS_PREFIXES[kind]);
    for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
        const Schema *schema = catalog->schemas[kind].items[i];
        for (uint32_t j = 0; j < schema->record.count; j++) {
            buffer_format(out, "%s\"%s.%s\"", joint, schema->name, schema->record.fields[j].name);
            joint = "|";
        }
    }
    buffer_add(out, joint[0] == '\0' ? "\"\"\n" : "\n");
}

static void add_schemas(Buffer *out, const Catalog *catalog, SchemaKind kind)
{
    static const char *const holders[SCHEMA_KIND_COUNT] = {"Components", "Resources", "Handlers"};
    Schema *const *schemas = catalog->schemas[kind].items;
    uint32_t count = catalog->schemas[kind].count;
    if (kind != SCHEMA_EVENT) {
        add_field_names(out, catalog, kind);
    }
    buffer_format(out, "\n---@alias %sName %s", CLASS_PREFIXES[kind], count == 0 ? "\"\"" : "");
    for (uint32_t i = 0; i < count; i++) {
        add_literal(out, schemas[i]->name, i == 0);
    }
    buffer_format(out, "\n\n---@class %s\n", holders[kind]);
    for (uint32_t i = 0; i < count; i++) {
        buffer_add(out, "---@field ");
        add_key(out, schemas[i]->name);
        buffer_format(out, kind == SCHEMA_EVENT ? "? fun(e: Entity, event: %s.%s)" : " %s.%s",
                      CLASS_PREFIXES[kind], schemas[i]->name);
        add_doc(out, schemas[i]->doc);
    }
    for (uint32_t i = 0; i < count; i++) {
        add_class(out, schemas[i]);
    }
}

static bool have_same_shape(Datum a, Datum b)
{
    bool same = a.kind == b.kind && (a.kind != DATUM_MAP || a.count == b.count);
    for (uint32_t i = 0; same && a.kind == DATUM_MAP && i < a.count; i++) {
        same = datum_equal(*datum_key(a, i), *datum_key(b, i)) &&
               have_same_shape(*datum_value(a, i), *datum_value(b, i));
    }
    for (uint32_t i = 0; same && a.kind == DATUM_LIST && i < b.count; i++) {
        same = a.count > 0 && have_same_shape(a.items[0], b.items[i]);
    }
    return same;
}

static bool has_plain_keys(Datum map)
{
    bool plain = map.count > 0;
    for (uint32_t i = 0; plain && i < map.count; i++) {
        const char *key = datum_key(map, i)->text;
        plain = key[0] > '9' && is_plain_name(key);
    }
    return plain;
}

static void add_type_of_datum(Buffer *out, Datum datum)
{
    static const char *const simple[] = {
        [DATUM_NIL] = "any",     [DATUM_BOOL] = "boolean", [DATUM_INTEGER] = "integer",
        [DATUM_REAL] = "number", [DATUM_TEXT] = "string",  [DATUM_LINK] = "string"};
    if (datum.kind < DATUM_LIST) {
        buffer_add(out, simple[datum.kind]);
    } else if (datum.kind == DATUM_LIST) {
        bool is_uniform = datum.count > 0 && have_same_shape(datum, datum);
        add_type_of_datum(out, is_uniform ? datum.items[0] : (Datum){0});
        buffer_add(out, "[]");
    } else if (has_plain_keys(datum)) {
        for (uint32_t i = 0; i < datum.count; i++) {
            buffer_add(out, i == 0 ? "{" : ", ");
            add_key(out, datum_key(datum, i)->text);
            buffer_add(out, ": ");
            add_type_of_datum(out, *datum_value(datum, i));
        }
        buffer_add(out, "}");
    } else {
        buffer_add(out, "table<string, any>");
    }
}

static void add_constants(Buffer *out, const Definition *definition)
{
    buffer_add(out, "\n---@class Constants\n");
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        buffer_add(out, "---@field ");
        add_key(out, definition->constants.items[i]->name);
        buffer_add(out, " ");
        add_type_of_datum(out, definition->constants.items[i]->value);
        buffer_add(out, "\n");
    }
}

/* Of all the prefabs. Lua's server joins the types of a name that is declared more than once. */
static void add_params(Buffer *out, const Definition *definition)
{
    buffer_add(out, "\n---@class Params\n");
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        for (const Layer *layer = definition->prefabs.items[i]->layers; layer;
             layer = layer->earlier) {
            const Type *params = layer->body->keywords->params;
            if (params) {
                add_fields(out, params);
            }
        }
    }
}

static void add_parameter_type(Buffer *out, const Parameter *parameter, const char *strings)
{
    static const char *const types[] = {[VARIANT_BOOL] = "boolean",
                                        [VARIANT_INTEGER] = "integer",
                                        [VARIANT_NUMBER] = "number",
                                        [VARIANT_ENTITY] = "Entity",
                                        [VARIANT_COLOR] = "string",
                                        [VARIANT_ASPECT] = "AspectLike",
                                        [VARIANT_ACTION] = "fun()",
                                        [VARIANT_TABLE] = "{",
                                        [VARIANT_ANY] = "any",
                                        [VARIANT_POINTS] = "({x: number, y: number}|number[])[]",
                                        [VARIANT_STRINGS] = "string|string[]"};
    buffer_add(out, parameter->kind == VARIANT_STRING ? strings : types[parameter->kind]);
    for (const Parameter *option = parameter->options; option && option->name; option++) {
        buffer_format(out, "%s%s%s: ", option > parameter->options ? ", " : "", option->name,
                      option->optional ? "?" : "");
        add_parameter_type(out, option, strings);
    }
    buffer_add(out, parameter->kind == VARIANT_TABLE ? "}" : "");
}

static void add_function(Buffer *out, const ModuleFunction *function, const char *strings)
{
    buffer_format(out, "\n---%s\n", function->doc);
    for (const Parameter *parameter = function->parameters; parameter->name; parameter++) {
        buffer_format(out, "---@param %s%s ", parameter->name, parameter->optional ? "?" : "");
        add_parameter_type(out, parameter, strings);
        buffer_add(out, "\n");
    }
    if (function->returns) {
        buffer_format(out, "---@return %s\n", function->returns);
    }
    buffer_format(out, "function %s(", function->name);
    for (const Parameter *parameter = function->parameters; parameter->name; parameter++) {
        buffer_format(out, "%s%s", parameter > function->parameters ? ", " : "", parameter->name);
    }
    buffer_add(out, ") end\n");
}

/* Returns the type of the strings that the module's functions take. */
static const char *add_section_names(Buffer *out, const Definition *definition,
                                     const Extension *extension)
{
    const ExtensionSection *section = extension->sections;
    if (!section || !section->names_type) {
        return "string";
    }
    const void *contents = definition_section(definition, section->name);
    buffer_format(out, "\n---@alias %s %s", section->names_type,
                  section->name_at(contents, 0) ? "" : "\"\"");
    for (uint32_t i = 0; section->name_at(contents, i); i++) {
        add_literal(out, section->name_at(contents, i), i == 0);
    }
    buffer_add(out, "\n");
    return section->names_type;
}

static void add_module(Buffer *out, const Definition *definition, const Module *module)
{
    const char *strings = add_section_names(out, definition, &module->extension);
    const char *previous = "";
    for (const ModuleFunction *function = module->functions; function && function->name;
         function++) {
        int prefix = (int)strcspn(function->name, ".");
        if (function->name[prefix] == '.' &&
            strncmp(previous, function->name, (size_t)prefix + 1) != 0) {
            buffer_format(out, "\n---@class Module.%.*s\n%.*s = {}\n", prefix, function->name,
                          prefix, function->name);
            previous = function->name;
        }
        add_function(out, function, strings);
    }
}

void editor_annotations(const Definition *definition, Buffer *out)
{
    buffer_add(out, "---@meta\n-- Written by `tessera editor` from the scene. Edits here are lost "
                    "when it runs again.\n");
    buffer_add(
        out,
        "-- Scenes that share a folder each declare what they share.\n"
        "---@diagnostic disable: duplicate-doc-field, duplicate-doc-alias, duplicate-set-field\n");
    buffer_format(out, "\n---@class World\nworld = {}\n\n---@alias PrefabName %s",
                  definition->prefabs.count == 0 ? "\"\"" : "");
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        add_literal(out, definition->prefabs.items[i]->name, i == 0);
    }
    buffer_add(out, "\n");
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        add_schemas(out, &definition->catalog, kind);
    }
    add_constants(out, definition);
    add_params(out, definition);
    for (const Module *const *module = MODULES; *module; module++) {
        if (definition_uses(definition, &(*module)->extension)) {
            add_module(out, definition, *module);
        }
    }
}

bool editor_host_annotations(const Module *const *modules, Buffer *out)
{
    bool found = false;
    for (; *modules; modules++) {
        if (!host_functions_owns(*modules)) {
            continue;
        }
        if (!found) {
            buffer_add(out, "---@meta\n-- Written by the host. Edits here are lost when it writes "
                            "it again.\n\n---@class Module.host\nhost = {}\n");
        }
        found = true;
        ModuleFunction function = *(*modules)->functions;
        function.returns = "any ...";
        add_function(out, &function, "string");
    }
    return found;
}
