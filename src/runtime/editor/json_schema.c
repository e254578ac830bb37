/* The JSON Schema of a scene's YAML. A scalar is typed by its field and not by its looks, while a
 * validator goes by looks. So each type here also takes the other looks that the loader accepts. */
#include "runtime/editor/editor.h"
#include "runtime/modules.h"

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

static json_t *schema_of_field(const SchemaMaker *schema, const Field *field)
{
    Buffer doc = {.memory = schema->maker->scratch.memory};
    buffer_format(&doc, "%s%s%s, by default ", field->doc ? field->doc : "", field->doc ? "\n" : "",
                  KIND_NAMES[field->type->kind]);
    literal_describe(&doc, field->type, field->initial);
    schema->maker->failed |= doc.failed;
    json_t *result = described(schema, schema_of_type(schema, field->type), buffer_string(&doc));
    buffer_free(&doc);
    return result;
}

static json_t *schema_of_record(const SchemaMaker *schema, const Type *record, bool may_be_blank)
{
    json_t *properties = json_pack("{s:b}", "<<", true);
    for (uint32_t i = 0; i < record->count; i++) {
        json_put(schema->maker, properties, record->fields[i].name,
                 schema_of_field(schema, &record->fields[i]));
    }
    return json_pack("{s:[s, s*], s:o, s:b}", "type", "object", may_be_blank ? "null" : NULL,
                     "properties", properties, "additionalProperties", false);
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

static json_t *schema_of_type(const SchemaMaker *schema, const Type *type)
{
    static const char *const definitions[KIND_COUNT] = {
        [KIND_BOOL] = "bool",          [KIND_INT] = "int",     [KIND_I32] = "int",
        [KIND_FLOAT] = "float",        [KIND_F32] = "float",   [KIND_COLOR] = "color",
        [KIND_ENTITY] = "entityPath",  [KIND_STRING] = "text", [KIND_ASSET] = "text",
        [KIND_PREFAB] = "prefabOrNone"};
    if (type->kind == KIND_ENUM) {
        return schema_of_enum(schema, type);
    }
    if (type->kind == KIND_RECORD) {
        return schema_of_record(schema, type, false);
    }
    if (type->of) {
        bool is_list = type->kind == KIND_LIST;
        return json_pack("{s:s, s:o}", "type", is_list ? "array" : "object",
                         is_list ? "items" : "additionalProperties",
                         schema_of_type(schema, type->of));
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
        put_in_bodies(
            schema, root, component->name,
            described(schema, schema_of_record(schema, &component->record, true), component->doc));
        json_push(schema->maker, member_of(root, "definitions", "componentName", "enum"),
                  text_of(schema, component->name));
    }
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_RESOURCE].count; i++) {
        const Schema *resource = catalog->schemas[SCHEMA_RESOURCE].items[i];
        json_put(
            schema->maker, member_of(root, "properties", "patch", "properties"), resource->name,
            described(schema, schema_of_record(schema, &resource->record, true), resource->doc));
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
    for (const Extension *const *extension = MODULE_EXTENSIONS; *extension; extension++) {
        add_extension(&schema, root, *extension);
    }
    make_enums_valid(maker, root);
    return root;
}
