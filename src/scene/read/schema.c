#include "scene/read/schema.h"

#include "scene/formulas/scope.h"
#include "scene/read/link_rule.h"
#include "scene/read/literals.h"
#include "scene/read/names.h"
#include "scene/read/type_spec.h"
#include "scene/read/types.h"
#include "scene/read/value.h"

static void read_requirements(Reader *reader, Schema *schema, const Node *node)
{
    NodeSpan names = reader_items(reader, node, "'_requires'");
    for (uint32_t i = 0; i < names.count; i++) {
        if (!reader_expect_word(reader, &names.items[i], "'_requires'")) {
            continue;
        }
        const Schema *required = reader_find_schema(reader, SCHEMA_COMPONENT, &names.items[i]);
        if (required) {
            ARENA_PUSH(reader->arena, schema->required, required);
        }
    }
}

/* A module may list some of the fields, as `view` does for Window. */
static void read_persistence(Reader *reader, Schema *schema, const Node *node)
{
    bool is_list = node->kind == NODE_LIST && node->place.source->built_in;
    bool persists = !is_list && read_bool(reader, node, "_persist", false);
    for (uint32_t i = 0; i < schema->record.count; i++) {
        Field *field = (Field *)&schema->record.fields[i];
        field->persists = persists;
        for (uint32_t j = 0; is_list && j < node->count; j++) {
            field->persists |= node_is(&node->items[j], field->name);
        }
        if (field->persists && field->type->holds_entities) {
            reader_error(reader, field->place,
                         "%s persists beyond any one world, so '%s' can't hold entities",
                         schema->name, field->name);
        }
    }
}

static void read_description(Reader *reader, Schema *schema, const Node *map, uint32_t pair)
{
    const char *const keys[] = {"_doc", "_was",
                                schema->kind == SCHEMA_RESOURCE ? "_persist" : "_requires"};
    const Node *value = node_value(map, pair);
    if (schema->kind != SCHEMA_RESOURCE && node_is(node_key(map, pair), "_persist")) {
        reader_error(reader, node_key(map, pair)->place,
                     "only a resource can persist; declare %s under 'resources:'", schema->name);
        return;
    }
    switch (
        reader_key_among(reader, map, pair, "key", keys, schema->kind == SCHEMA_EVENT ? 2 : 3)) {
    case 0:
        schema->doc = type_spec_read_doc(reader, value, "_doc");
        break;
    case 1:
        schema->was = name_read_former(reader, value, "'_was'");
        break;
    case 2:
        if (schema->kind == SCHEMA_RESOURCE) {
            read_persistence(reader, schema, value);
        } else {
            read_requirements(reader, schema, value);
        }
        break;
    default:
        break;
    }
}

Schema *schema_declare(Reader *reader, SchemaKind kind, const Node *name)
{
    Catalog *catalog = &reader->definition->catalog;
    if (!name_check_capitalised(reader, name,
                                kind == SCHEMA_EVENT ? "type of event" : SCHEMA_KIND_NAMES[kind])) {
        reader->definition->incomplete = true;
        return NULL;
    }
    name_check_length(reader, name);
    if (kind == SCHEMA_COMPONENT && catalog->schemas[kind].count == MAX_COMPONENTS) {
        reader_error(reader, name->place, "this is past the limit of 4,000 component types");
        reader->definition->incomplete = true;
    }
    Schema *schema = ARENA_NEW(reader->arena, Schema, 1);
    *schema = (Schema){
        .name = name->text, .kind = kind, .record = {.kind = KIND_RECORD}, .place = name->place};
    const Schema *namesake = catalog_add(catalog, reader->arena, schema);
    if (namesake) {
        reader_report_duplicate(reader, name, SCHEMA_KIND_NAMES[kind], namesake->place);
        return NULL;
    }
    return schema;
}

/* Each instance may have its own, as it may of what a body writes. */
static void read_defaults(Reader *reader, Schema *schema, const Node *map)
{
    const FieldPath owner = {.name = schema->name};
    Field *field = (Field *)schema->record.fields;
    const Field *end = field + schema->record.count;
    for (uint32_t i = 0; i < map->count && field < end; i++) {
        if (!node_is(node_key(map, i), field->name)) {
            continue;
        }
        const Node *node = node_get(node_value(map, i), "default");
        uint32_t index = (uint32_t)(field - schema->record.fields);
        if (node) {
            FieldWrite write = field_write_read(reader, field, (FieldEntry){index, FIELD_SET, node},
                                                (Reach){0}, &(FieldPath){&owner, field->name, 0});
            FieldState state = recipe_apply(reader, recipe_owner_of(schema), field,
                                            (FieldState){field->initial, NULL}, &write);
            field->formula =
                write.needs ? arena_duplicate(reader->arena, &write, 1, sizeof write) : NULL;
            field->recipe = recipe_varies(state.recipe) ? state.recipe : NULL;
            field->initial = field->recipe ? scope_try_alone(reader, field->recipe) : state.value;
        }
        if (field->recipe && !schema->recipes) {
            schema->recipes = ARENA_NEW(reader->arena, const Recipe *, schema->record.count);
        }
        if (field->recipe) {
            ((const Recipe **)schema->recipes)[index] = field->recipe;
        }
        field++;
    }
}

void schema_read(Reader *reader, Schema *schema, const Node *fields)
{
    if (reader_expect_map(reader, fields, schema->name)) {
        types_read_fields(reader, fields,
                          schema->kind == SCHEMA_EVENT ? FIELDS_OF_EVENT : FIELDS_OF_COMPONENT,
                          &schema->record, &(FieldPath){.name = schema->name});
        link_rule_check_schema(reader, schema, fields);
        for (uint32_t i = 0; i < fields->count; i++) {
            if (node_key(fields, i)->text[0] == '_') {
                read_description(reader, schema, fields, i);
            }
        }
        if (schema->kind != SCHEMA_EVENT) {
            read_defaults(reader, schema, fields);
        }
    } else if (!node_is_null(fields)) {
        reader_mark_invalid(reader, &schema->record);
    }
    schema->defaults = literal_default(reader, &schema->record).container->items;
}
