/* The JSON Schema of a scene's YAML. A scalar is typed by its field and not by its looks, while a
 * validator goes by looks. So each type here also takes the other looks that the loader accepts. */
#include "runtime/editor/editor.h"
#include "runtime/modules.h"
#include "scene/check_name.h"
#include "scene/formulas/constants.h"
#include "scene/read/body.h"
#include "scene/read/types.h"

#include <string.h>

extern const char SKELETON_JSON[];

typedef struct SchemaMaker {
    JsonMaker *maker;
    const Definition *definition;
} SchemaMaker;

static json_t *text_of(const SchemaMaker *schema, const char *text)
{
    return json_of_bytes(schema->maker, text, strlen(text));
}

static json_t *reference_to(const char *name)
{
    return json_pack("{s:[{s:s+}]}", "allOf", "$ref", "#/definitions/", name);
}

static json_t *described(const SchemaMaker *schema, json_t *object, const char *doc)
{
    if (doc) {
        json_put(schema->maker, object, "description", text_of(schema, doc));
    }
    return object;
}

static json_t *schema_of_type(const SchemaMaker *schema, const Type *type);
static json_t *schema_of_keys(const SchemaMaker *schema, const Type *map);

static json_t *schema_of_field(const SchemaMaker *schema, const Field *field)
{
    Buffer doc = {.memory = schema->maker->scratch.memory};
    buffer_format(&doc, "%s%s%s, by default ", field->doc ? field->doc : "", field->doc ? "\n" : "",
                  KIND_NAMES[field->type->kind]);
    if (field->formula) {
        node_write_briefly(field->formula->node, &doc);
    } else {
        literal_describe(&doc, field->type, field->initial);
    }
    schema->maker->failed |= doc.failed;
    json_t *result = described(schema, schema_of_type(schema, field->type), buffer_string(&doc));
    buffer_free(&doc);
    return result;
}

static json_t *or_formula(json_t *literal)
{
    return json_pack("{s:[o, {s:s}]}", "anyOf", literal, "$ref", "#/definitions/formula");
}

static void put_with_sign(const SchemaMaker *schema, json_t *properties, const char *name,
                          char sign, json_t *value)
{
    Buffer key = {.memory = schema->maker->scratch.memory};
    buffer_format(&key, "%s%c", name, sign);
    schema->maker->failed |= key.failed;
    json_put(schema->maker, properties, buffer_string(&key), value);
    buffer_free(&key);
}

static void put_field(const SchemaMaker *schema, json_t *properties, const Field *field)
{
    const Type *type = field->type;
    json_put(schema->maker, properties, field->name, schema_of_field(schema, field));
    if (!type->of) {
        return;
    }
    json_t *removed = type->kind == KIND_LIST
                          ? schema_of_type(schema, type)
                          : or_formula(json_pack("{s:s, s:o}", "type", "array", "items",
                                                 or_formula(schema_of_keys(schema, type))));
    put_with_sign(schema, properties, field->name, '+',
                  described(schema, schema_of_type(schema, type), "Adds to what is inherited."));
    put_with_sign(schema, properties, field->name, '-',
                  described(schema, removed, "Removes from what is inherited."));
}

enum {
    MAY_BE_BLANK = 1,
    MAY_BE_LIST = 2,
};

static json_t *schema_of_record(const SchemaMaker *schema, const Type *record, unsigned forms)
{
    json_t *properties = json_pack("{s:b}", "<<", true);
    json_t *items = json_array();
    for (uint32_t i = 0; i < record->count; i++) {
        if (!record->fields[i].type->is_kind) {
            put_field(schema, properties, &record->fields[i]);
        }
        /* In full only for single values, or nested records would double at each level. */
        if ((forms & MAY_BE_LIST) && !record->fields[i].type->is_kind) {
            json_push(schema->maker, items,
                      kind_is_container(record->fields[i].type->kind)
                          ? json_true()
                          : schema_of_field(schema, &record->fields[i]));
        }
    }
    bool is_list = json_array_size(items) > 0;
    json_t *result = json_pack("{s:[s, s*, s*], s:o, s:b}", "type", "object",
                               forms & MAY_BE_BLANK ? "null" : NULL, is_list ? "array" : NULL,
                               "properties", properties, "additionalProperties", false);
    if (is_list) {
        json_put(schema->maker, result, "items", json_incref(items));
        json_put(schema->maker, result, "additionalItems", json_false());
    }
    json_decref(items);
    return result;
}

static json_t *schema_of_variant(const SchemaMaker *schema, const Type *variant)
{
    json_t *names = json_pack("[n]");
    json_t *kinds = json_object();
    for (uint32_t i = 0; i < variant->count; i++) {
        const Field *kind = &variant->fields[i];
        json_push(schema->maker, names, text_of(schema, kind->name));
        json_put(schema->maker, kinds, kind->name,
                 described(schema, schema_of_record(schema, kind->type, MAY_BE_BLANK | MAY_BE_LIST),
                           kind->doc));
    }
    return json_pack("{s:[{s:o}, {s:s, s:o, s:b, s:i, s:i}]}", "anyOf", "enum", names, "type",
                     "object", "properties", kinds, "additionalProperties", false, "minProperties",
                     1, "maxProperties", 1);
}

/* A value such as 1 or true is a string to the loader, and something else to a validator. */
static json_t *schema_of_enum(const SchemaMaker *schema, const Type *type)
{
    json_t *values = json_array();
    for (uint32_t i = 0; i < type->count; i++) {
        json_t *by_looks = json_loads(type->values[i], JSON_DECODE_ANY, NULL);
        json_push(schema->maker, values, text_of(schema, type->values[i]));
        if (by_looks && !json_is_string(by_looks)) {
            json_push(schema->maker, values, json_incref(by_looks));
        }
        json_decref(by_looks);
    }
    return json_pack("{s:o}", "enum", values);
}

static void put_bound(const SchemaMaker *schema, json_t *object, const char *key, const Type *type,
                      Value bound)
{
    if (kind_is_integer(type->kind)) {
        json_put(schema->maker, object, key, json_integer(bound.integer));
        return;
    }
    /* A number that is within an f32's bounds once rounded may be outside them as written. */
    double slack = type->kind == KIND_F32 ? fabs(bound.real) * 1e-7 : 0;
    double outward = strcmp(key, "minimum") == 0 ? -1 : 1;
    if (isfinite(bound.real)) {
        json_put(schema->maker, object, key, json_real(bound.real + slack * outward));
    }
}

static json_t *schema_of_prefab(const SchemaMaker *schema, const Type *type, bool may_be_none)
{
    if (type->has_count == 0) {
        return reference_to(may_be_none ? "prefabOrNone" : "prefabName");
    }
    json_t *names = may_be_none ? json_pack("[n, s]", "") : json_array();
    for (uint32_t i = 0; i < schema->definition->prefabs.count; i++) {
        const char *name = schema->definition->prefabs.items[i]->name;
        if (check_name(&(NameCheck){schema->definition, type, name, strlen(name), NULL}, NULL) ==
            NAME_FOUND) {
            json_push(schema->maker, names, text_of(schema, name));
        }
    }
    return json_pack("{s:o}", "enum", names);
}

static json_t *schema_of_keys(const SchemaMaker *schema, const Type *map)
{
    if (!map->keys) {
        return reference_to("text");
    }
    return map->keys->kind == KIND_ENUM ? schema_of_enum(schema, map->keys)
                                        : schema_of_prefab(schema, map->keys, false);
}

static json_t *schema_of_items(const SchemaMaker *schema, const Type *type)
{
    bool is_list = type->kind == KIND_LIST;
    json_t *result =
        json_pack("{s:s, s:o}", "type", is_list ? "array" : "object",
                  is_list ? "items" : "additionalProperties", schema_of_type(schema, type->of));
    if (type->keys) {
        json_put(schema->maker, result, "propertyNames",
                 json_pack("{s:[o, {s:s}]}", "anyOf", schema_of_keys(schema, type), "const", "<<"));
    }
    return result;
}

static json_t *schema_of_literal(const SchemaMaker *schema, const Type *type)
{
    static const char *const definitions[KIND_COUNT] = {
        [KIND_BOOL] = "bool",         [KIND_INT] = "int",     [KIND_I32] = "int",
        [KIND_FLOAT] = "float",       [KIND_F32] = "float",   [KIND_COLOR] = "color",
        [KIND_ENTITY] = "entityPath", [KIND_STRING] = "text", [KIND_ASSET] = "text"};
    if (type->kind == KIND_ENUM) {
        return schema_of_enum(schema, type);
    }
    if (type->kind == KIND_RECORD) {
        return schema_of_record(schema, type, MAY_BE_LIST);
    }
    if (type->kind == KIND_VARIANT) {
        return schema_of_variant(schema, type);
    }
    if (type->kind == KIND_PREFAB) {
        return schema_of_prefab(schema, type, true);
    }
    if (type->of) {
        return schema_of_items(schema, type);
    }
    json_t *result = reference_to(definitions[type->kind]);
    if (type->has_min) {
        put_bound(schema, result, "minimum", type, type->min);
    }
    if (type->has_max) {
        put_bound(schema, result, "maximum", type, type->max);
    }
    return result;
}

static json_t *schema_of_type(const SchemaMaker *schema, const Type *type)
{
    return or_formula(schema_of_literal(schema, type));
}

static json_t *member_of(json_t *object, const char *first, const char *second, const char *third)
{
    return json_object_get(json_object_get(json_object_get(object, first), second), third);
}

static void put_in_bodies(const SchemaMaker *schema, json_t *root, const char *name, json_t *value)
{
    json_put(schema->maker, member_of(root, "definitions", "prefabBody", "properties"), name,
             json_incref(value));
    json_put(schema->maker, member_of(root, "definitions", "entityBody", "properties"), name,
             value);
}

static void add_types(const SchemaMaker *schema, json_t *root)
{
    const Catalog *catalog = &schema->definition->catalog;
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_COMPONENT].count; i++) {
        const Schema *component = catalog->schemas[SCHEMA_COMPONENT].items[i];
        put_in_bodies(schema, root, component->name,
                      described(schema,
                                schema_of_record(
                                    schema, &component->record,
                                    MAY_BE_BLANK | (body_takes_list(component) ? MAY_BE_LIST : 0)),
                                component->doc));
        json_push(schema->maker, member_of(root, "definitions", "componentName", "enum"),
                  text_of(schema, component->name));
    }
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_RESOURCE].count; i++) {
        const Schema *resource = catalog->schemas[SCHEMA_RESOURCE].items[i];
        json_put(schema->maker, member_of(root, "properties", "patch", "properties"),
                 resource->name,
                 described(schema, schema_of_record(schema, &resource->record, MAY_BE_BLANK),
                           resource->doc));
    }
}

static void add_bodies(const SchemaMaker *schema, json_t *root)
{
    const Definition *definition = schema->definition;
    json_t *patches = member_of(root, "properties", "patch", "properties");
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        const char *name = definition->prefabs.items[i]->name;
        json_push(schema->maker, member_of(root, "definitions", "prefabName", "enum"),
                  text_of(schema, name));
        json_put(schema->maker, patches, name, reference_to("prefabBody"));
    }
    for (uint32_t i = 0; i < definition->scene->child_count; i++) {
        /* A name that isn't UTF-8 can't be typed in a patch either. */
        json_object_set_new(patches, definition->scene->children[i].name,
                            reference_to("entityBody"));
    }
}

static void add_named_types(const SchemaMaker *schema, json_t *root)
{
    for (uint32_t i = 0; i < schema->definition->types.count; i++) {
        json_push(schema->maker, member_of(root, "definitions", "typeName", "enum"),
                  text_of(schema, schema->definition->types.items[i]->name->text));
    }
}

static void add_constants(const SchemaMaker *schema, json_t *root)
{
    for (uint32_t i = 0; i < schema->definition->constants.count; i++) {
        json_put(schema->maker, member_of(root, "properties", "patch", "properties"),
                 schema->definition->constants.items[i]->name, reference_to("constant"));
    }
}

/* A body's prefab isn't known to a schema, so `with` takes the parameters of them all. Where
 * prefabs give one name different types, it takes any value. */
static void add_params(const SchemaMaker *schema, json_t *root)
{
    json_t *properties = member_of(root, "definitions", "with", "properties");
    for (uint32_t i = 0; i < schema->definition->prefabs.count; i++) {
        const ComponentInit *params = schema->definition->prefabs.items[i]->blueprint->params;
        json_t *own = json_object();
        for (uint32_t j = 0; params && j < params->schema->record.count; j++) {
            put_field(schema, own, &params->schema->record.fields[j]);
        }
        for (void *at = json_object_iter(own); at; at = json_object_iter_next(own, at)) {
            const char *name = json_object_iter_key(at);
            json_t *known = json_object_get(properties, name);
            json_t *value = json_object_iter_value(at);
            bool agrees = !known || json_equal(json_object_get(known, "anyOf"),
                                               json_object_get(value, "anyOf"));
            json_put(schema->maker, properties, name, agrees ? json_incref(value) : json_true());
        }
        json_decref(own);
    }
}

static json_t *written_by(const SchemaMaker *schema, void (*write)(Buffer *out))
{
    Buffer text = {.memory = schema->maker->scratch.memory};
    write(&text);
    json_t *parsed = text.failed ? NULL : json_loads(buffer_string(&text), 0, NULL);
    buffer_free(&text);
    return parsed;
}

static void add_extension(const SchemaMaker *schema, json_t *root, const Extension *extension)
{
    json_push(schema->maker, member_of(root, "definitions", "moduleName", "enum"),
              text_of(schema, extension->name));
    if (!definition_uses(schema->definition, extension)) {
        return;
    }
    for (const ExtensionSection *section = extension->sections; section && section->name;
         section++) {
        json_put(schema->maker, json_object_get(root, "properties"), section->name,
                 written_by(schema, section->write_schema));
    }
    for (const ExtensionKeyword *keyword = extension->keywords; keyword && keyword->name;
         keyword++) {
        put_in_bodies(schema, root, keyword->name, json_loads(keyword->schema, 0, NULL));
    }
}

static bool is_listed_before(const json_t *values, size_t index)
{
    const json_t *value = json_array_get(values, index);
    for (size_t i = 0; i < index; i++) {
        const json_t *other = json_array_get(values, i);
        bool are_numbers = json_is_number(value) && json_is_number(other);
        if (are_numbers ? json_number_value(value) == json_number_value(other)
                        : json_equal(value, other)) {
            return true;
        }
    }
    return false;
}

/* Editors throw the whole schema away if any `enum` is empty or has a value twice. Names are unique
 * already, and may be thousands, so only the other looks are compared. */
static void make_enums_valid(JsonMaker *maker, json_t *schema)
{
    json_t *values = json_object_get(schema, "enum");
    for (size_t i = json_array_size(values); i-- > 0;) {
        if (!json_is_string(json_array_get(values, i)) && is_listed_before(values, i)) {
            json_array_remove(values, i);
        }
    }
    if (json_is_array(values) && json_array_size(values) == 0) {
        json_object_del(schema, "enum");
        json_put(maker, schema, "not", json_object());
    }
    for (size_t i = 0; i < json_array_size(schema); i++) {
        make_enums_valid(maker, json_array_get(schema, i));
    }
    for (void *at = json_object_iter(schema); at; at = json_object_iter_next(schema, at)) {
        make_enums_valid(maker, json_object_iter_value(at));
    }
}

json_t *editor_schema(JsonMaker *maker, const Definition *definition)
{
    const SchemaMaker schema = {maker, definition};
    json_t *root = json_loads(SKELETON_JSON, 0, NULL);
    add_types(&schema, root);
    add_bodies(&schema, root);
    add_named_types(&schema, root);
    add_constants(&schema, root);
    add_params(&schema, root);
    for (const Extension *const *extension = MODULE_EXTENSIONS; *extension; extension++) {
        add_extension(&schema, root, *extension);
    }
    make_enums_valid(maker, root);
    return root;
}
