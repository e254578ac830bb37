#include "scene/read/body.h"

#include "ecs/entities.h"
#include "scene/extension.h"
#include "scene/formulas/formula.h"
#include "scene/read/body_keys.h"
#include "scene/read/literals.h"
#include "scene/read/names.h"
#include "scene/read/types.h"
#include "scene/read/value.h"
#include "yaml/syntax_errors.h"

#include <float.h>
#include <string.h>

static const Type NATURAL = {.kind = KIND_INT, .has_min = true};
static const Type BOOLEAN = {.kind = KIND_BOOL};
static const BodyKeywords NO_KEYWORDS = {0};

const Field BODY_COUNT_FIELD = {.name = "count", .type = &NATURAL, .initial = {.integer = 1}};
const Field BODY_ENABLED_FIELD = {.name = "enabled", .type = &BOOLEAN, .initial = {.integer = 1}};

enum {
    MAX_PARAMS = 200 /* A formula can name no more. */
};

bool body_check_name(Reader *reader, const Node *name)
{
    if (!reader_expect_word(reader, name, "an entity")) {
        return false;
    }
    bool lacks_body = node_value_of(name)->kind != NODE_MAP && strpbrk(name->text, ":=");
    const char *hint = lacks_body ? syntax_hint_for_key(name, node_value_of(name)) : "";
    if (*hint) {
        reader_error(reader, name->place, "'%s' has no body%s", name->text, hint);
        return false;
    }
    if (strpbrk(name->text, "/#")) {
        reader_error(
            reader, name->place,
            "an entity's name can't hold / or #, which paths use; to nest it, use 'children'");
        return false;
    }
    return true;
}

static void report_bare_value(Reader *reader, const Schema *schema, const Node *node)
{
    Buffer *message = reader_message(reader);
    buffer_format(message, "%s takes ", schema->name);
    if (schema->record.count == 0 && (node_is(node, "false") || node_is(node, "no"))) {
        buffer_format(message, "no value: to drop it, write 'without: [%s]'", schema->name);
    } else if (schema->record.count == 0) {
        buffer_format(message, "no value: it has no fields, so write just '%s:'", schema->name);
    } else {
        buffer_format(message, "its fields by name, as in {%s: ...}, not ",
                      schema->record.fields[0].name);
        node_describe(node, message);
        buffer_add(message, formula_starts(node) ? "; a formula gives one field"
                                                 : syntax_hint_for_name(node));
    }
    reader_report(reader, node->place);
}

bool body_takes_list(const Schema *schema)
{
    return strcmp(schema->name, "Position") == 0 || strcmp(schema->name, "Velocity") == 0 ||
           strcmp(schema->name, "Offset") == 0;
}

static Reach reach_of_fields(const Body *body)
{
    return (Reach){0, (uint8_t)(body->depth + 1)};
}

/* A count or a list of points is worked out in the parent's scope. */
static Reach reach_of_placement(const Body *body)
{
    return (Reach){0, body->depth};
}

static ComponentWrite read_component(Reader *reader, Body *body, const Schema *schema,
                                     const Node *name, const Node *node)
{
    ComponentWrite write = {.schema = schema, .name = name};
    if (node->kind != NODE_MAP && !(node->kind == NODE_LIST && body_takes_list(schema))) {
        if (!node_is_null(node) && !reader_is_invalid(reader, &schema->record)) {
            report_bare_value(reader, schema, node);
        }
        return write;
    }
    const FieldPath field_path = {.name = schema->name};
    const Reach none = {0};
    Reach reach = schema->kind == SCHEMA_RESOURCE ? none : reach_of_fields(body);
    FieldWrite *fields = ARENA_NEW(reader->arena, FieldWrite, node->count);
    FieldEntry entry;
    for (uint32_t at = 0;
         field_write_next_entry(reader, &schema->record, node, &at, &field_path, &entry);) {
        const Field *field = &schema->record.fields[entry.field];
        fields[write.field_count] = field_write_read(reader, field, entry, reach,
                                                     &(FieldPath){&field_path, field->name, 0});
        body->has_formulas |= fields[write.field_count++].needs != 0;
    }
    write.fields = fields;
    return write;
}

static BodyKeywords *keywords_of(Reader *reader, Body *body)
{
    if (body->keywords == &NO_KEYWORDS) {
        body->keywords = ARENA_NEW(reader->arena, BodyKeywords, 1);
    }
    return (BodyKeywords *)body->keywords;
}

static const FieldWrite *read_keyword_value(Reader *reader, const Field *field, const Node *node,
                                            Reach reach)
{
    FieldWrite write = field_write_read(reader, field, (FieldEntry){0, FIELD_SET, node}, reach,
                                        &(FieldPath){.name = field->name});
    return arena_duplicate(reader->arena, &write, 1, sizeof write);
}

static Body *read_body(Reader *reader, const Node *name, const Node *node, BodyOf owner,
                       uint8_t depth);

static Body *read_child(Reader *reader, const Body *parent, const Node *name, const Node *node)
{
    return read_body(reader, name, node, parent->pins ? BODY_OF_ENTITY : BODY_OF_PREFAB_CHILD,
                     (uint8_t)(parent->depth + 1));
}

/* Both `children` and a keyword's expansion may give it some. */
static void make_room_for_children(Reader *reader, Body *body, uint32_t more)
{
    ChildWrite *children = ARENA_NEW(reader->arena, ChildWrite, (size_t)body->child_count + more);
    if (body->child_count > 0) {
        memcpy(children, body->children, body->child_count * sizeof *children);
    }
    body->children = children;
}

static void read_bases(Reader *reader, Body *body, const Node *node, const char *keyword)
{
    NodeSpan names = {node, 1}; /* A blank is then reported as a name that is missing. */
    if (!node_is_blank(node)) {
        names = reader_items(reader, node, keyword);
    }
    body->has_bases = true;
    body->bases = ARENA_NEW(reader->arena, Base, names.count);
    for (uint32_t i = 0; i < names.count; i++) {
        const Node *name = &names.items[i];
        if (!reader_expect_word(reader, name, keyword)) {
            continue;
        }
        const Prefab *prefab = reader_find_prefab(reader, name);
        if (prefab) {
            body->bases[body->base_count++] = (Base){prefab, name};
        }
    }
    body->invalid |= body->base_count < names.count || node->kind == NODE_MAP;
}

static void read_children(Reader *reader, Body *body, const Node *node)
{
    if (!reader_expect_map(reader, node, "'children'")) {
        body->invalid |= !node_is_null(node);
        return;
    }
    make_room_for_children(reader, body, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *name = node_key(node, i);
        if (body_check_name(reader, name)) {
            Body *child = read_child(reader, body, name, node_value(node, i));
            body->children[body->child_count++] = (ChildWrite){name, child, NULL};
        }
    }
}

static void read_without(Reader *reader, Body *body, const Node *node)
{
    NodeSpan names = reader_items(reader, node, "'without'");
    bool all_words = true;
    for (uint32_t i = 0; i < names.count; i++) {
        all_words &= reader_expect_word(reader, &names.items[i], "'without'");
    }
    body->without = all_words ? names : (NodeSpan){0};
}

static void read_count(Reader *reader, Body *body, const Node *node)
{
    const FieldWrite *count =
        read_keyword_value(reader, &BODY_COUNT_FIELD, node, reach_of_placement(body));
    if (count->value.integer > MAX_ENTITIES) {
        reader_error(reader, node->place, "this count is past the limit of 16 million entities");
    } else if (!count->invalid) {
        body->has_count = true;
        keywords_of(reader, body)->count = count;
    }
}

static void read_params(Reader *reader, Body *body, const Node *map)
{
    if (!reader_expect_map(reader, map, "'params'")) {
        body->invalid |= !node_is_null(map);
        return;
    }
    if (map->count > MAX_PARAMS) {
        reader_error(reader, map->place, "this is past the limit of %d parameters", MAX_PARAMS);
        body->invalid = true;
        return;
    }
    const FieldPath owner = {.name = "params"};
    Type *params = ARENA_NEW(reader->arena, Type, 1);
    params->kind = KIND_RECORD;
    types_read_fields(reader, map, FIELDS_OF_PARAMS, params, &owner);
    FieldWrite *defaults = ARENA_NEW(reader->arena, FieldWrite, params->count);
    for (uint32_t i = 0; i < params->count; i++) {
        const Field *field = &params->fields[i];
        const Node *node = node_get(node_get(map, field->name), "default");
        if (node) {
            defaults[i] =
                field_write_read(reader, field, (FieldEntry){i, FIELD_SET, node},
                                 reach_of_fields(body), &(FieldPath){&owner, field->name, 0});
        }
        body->invalid |= field->type == &BROKEN_TYPE;
    }
    body->invalid |= params->count < map->count;
    keywords_of(reader, body)->params = params;
    keywords_of(reader, body)->param_defaults = defaults;
}

static void read_was(Reader *reader, Body *body, const Node *node)
{
    FormerNames was = name_read_former_texts(reader, node, "'was'");
    keywords_of(reader, body)->was = arena_duplicate(reader->arena, &was, 1, sizeof was);
}

static void read_keyword(Reader *reader, Body *body, Keyword keyword, const Node *value)
{
    switch (keyword) {
    case KEYWORD_EXTENDS:
    case KEYWORD_PREFAB:
        read_bases(reader, body, value, keyword == KEYWORD_PREFAB ? "'prefab'" : "'extends'");
        break;
    case KEYWORD_ABSTRACT:
        body->has_abstract = true;
        body->abstract = read_bool(reader, value, "abstract", false);
        break;
    case KEYWORD_WITHOUT:
        read_without(reader, body, value);
        break;
    case KEYWORD_CHILDREN:
        read_children(reader, body, value);
        break;
    case KEYWORD_ENABLED:
        keywords_of(reader, body)->enabled =
            read_keyword_value(reader, &BODY_ENABLED_FIELD, value, reach_of_fields(body));
        break;
    case KEYWORD_PARAMS:
        read_params(reader, body, value);
        break;
    case KEYWORD_WITH:
        keywords_of(reader, body)->with = reader_expect_map(reader, value, "'with'") ? value : NULL;
        break;
    case KEYWORD_WAS:
        read_was(reader, body, value);
        break;
    default:
        ASSERT(keyword == KEYWORD_COUNT);
        read_count(reader, body, value);
        break;
    }
}

static const Schema *component_of(const Reader *reader, const Expansion *expansion)
{
    return catalog_find(&reader->definition->catalog, SCHEMA_COMPONENT, expansion->component,
                        strlen(expansion->component));
}

/* A list of records, each with the component's first two fields, which must be finite. */
static const Field *make_points_field(Reader *reader, const Schema *schema, const Node *key)
{
    static const Type finite = {.kind = KIND_FLOAT,
                                .has_min = true,
                                .has_max = true,
                                .min = {.real = -DBL_MAX},
                                .max = {.real = DBL_MAX}};
    Field *fields = ARENA_NEW(reader->arena, Field, 3);
    Type *types = ARENA_NEW(reader->arena, Type, 2);
    for (uint32_t i = 0; i < 2; i++) {
        ASSERT(schema->record.fields[i].type->kind == KIND_FLOAT);
        fields[i + 1] = (Field){.name = schema->record.fields[i].name, .type = &finite};
    }
    types[1] = (Type){.kind = KIND_RECORD, .count = 2, .fields = fields + 1};
    types[0] = (Type){.kind = KIND_LIST, .of = &types[1]};
    fields[0] =
        (Field){.name = key->text, .type = types, .initial = literal_default(reader, types)};
    return fields;
}

static void read_copies(Reader *reader, Body *body, const Node *key, const Expansion *expansion)
{
    ASSERT(expansion->copies->kind == NODE_LIST);
    const Schema *schema = component_of(reader, expansion);
    const Node *list = expansion->copies;
    ComponentWrite *copies = ARENA_NEW(reader->arena, ComponentWrite, (size_t)list->count + 1);
    for (uint32_t i = 0; i < list->count; i++) {
        copies[i] = read_component(reader, body, schema, key, &list->items[i]);
    }
    body->components[body->component_count++] = (ComponentWrite){.schema = schema, .name = key};
    body->has_count = true;
    body->count = list->count;
    body->copies = copies;
    if (expansion->points) {
        BodyKeywords *keywords = keywords_of(reader, body);
        keywords->points_field = make_points_field(reader, schema, key);
        keywords->points = read_keyword_value(reader, keywords->points_field, expansion->points,
                                              reach_of_placement(body));
        body->has_formulas = true;
    }
}

/* A body is read at its first cell, so one that no cell has goes unread. */
static void read_cells(Reader *reader, Body *body, const Expansion *expansion)
{
    Body **bodies = ARENA_NEW(reader->arena, Body *, expansion->bodies.count);
    make_room_for_children(reader, body, expansion->cell_count);
    for (uint32_t i = 0; i < expansion->cell_count; i++) {
        const GridCell *cell = &expansion->cells[i];
        Body **shared = &bodies[cell->body];
        if (!*shared) {
            *shared = read_child(reader, body, &cell->name, &expansion->bodies.items[cell->body]);
            (*shared)->placed_by = component_of(reader, expansion);
        }
        body->children[body->child_count++] = (ChildWrite){&cell->name, *shared, cell};
    }
}

/* They go before those of `children`, which may then add to them. */
static void read_imported(Reader *reader, Body *body, const Node *key, const Expansion *expansion)
{
    Body **shared = ARENA_NEW(reader->arena, Body *, expansion->bodies.count);
    ChildWrite *children = ARENA_NEW(reader->arena, ChildWrite,
                                     (size_t)expansion->child_count * 2 + body->child_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < expansion->child_count; i++) {
        const ImportedChild *child = &expansion->children[i];
        if (child->shared != NOT_FOUND && !shared[child->shared]) {
            shared[child->shared] =
                read_child(reader, body, &child->name, &expansion->bodies.items[child->shared]);
        }
        if (child->shared != NOT_FOUND) {
            children[count++] = (ChildWrite){&child->name, shared[child->shared], NULL};
        }
        Body *own = read_child(reader, body, &child->name, &child->body);
        keywords_of(reader, own)->import = &child->import;
        children[count++] = (ChildWrite){&child->name, own, NULL};
    }
    for (uint32_t i = 0; i < body->child_count; i++) {
        children[count++] = body->children[i];
    }
    body->children = children;
    body->child_count = count;
    keywords_of(reader, body)->import = arena_duplicate(
        reader->arena, &(Import){.attachment = expansion->attachment}, 1, sizeof(Import));
    memmove(body->components + 1, body->components,
            body->component_count++ * sizeof *body->components);
    body->components[0] =
        read_component(reader, body, component_of(reader, expansion), key, expansion->fields);
}

static void expand_keyword(Reader *reader, Body *body, const Node *map, const Node *key,
                           BodyOf owner)
{
    Expansion expansion =
        extensions_find_keyword(reader, key)->expand(reader, map, node_value_of(key));
    body->invalid |= expansion.invalid;
    if (expansion.attachment) {
        read_imported(reader, body, key, &expansion);
    }
    if (expansion.cell_count > 0) {
        read_cells(reader, body, &expansion);
    }
    if (expansion.copies && owner == BODY_OF_PREFAB) {
        reader_error(reader, key->place,
                     "'%s' is for entities and children, not for a prefab itself", key->text);
    } else if (expansion.copies && node_get(map, "count")) {
        reader_error(reader, key->place,
                     "'%s' says how many there are, so it doesn't go with 'count'", key->text);
    } else if (expansion.copies) {
        read_copies(reader, body, key, &expansion);
    }
}

static void read_entry(Reader *reader, Body *body, const Node *map, const Node *key, BodyOf owner)
{
    const Catalog *catalog = &reader->definition->catalog;
    const Node *value = node_value_of(key);
    const Schema *schema =
        key->text[0] < 'a' ? catalog_find(catalog, SCHEMA_COMPONENT, key->text, key->count) : NULL;
    if (schema) {
        body->components[body->component_count++] =
            read_component(reader, body, schema, key, value);
        return;
    }
    Keyword keyword = body_keys_find(key);
    if (keyword != KEYWORD_NONE && body_keys_check_suits(reader, key, keyword, owner)) {
        read_keyword(reader, body, keyword, value);
        return;
    }
    if (extensions_find_keyword(reader, key)) {
        expand_keyword(reader, body, map, key, owner);
        return;
    }
    if (keyword == KEYWORD_NONE && !extensions_report_unused(reader, key)) {
        body_keys_report_unknown(reader, key, owner);
    }
    body->invalid = true;
}

static Body *create_body(Reader *reader, const Node *name, uint32_t room_for_components)
{
    Body *body = ARENA_NEW(reader->arena, Body, 1);
    body->place = name->place;
    body->keywords = &NO_KEYWORDS;
    body->components = ARENA_NEW(reader->arena, ComponentWrite, room_for_components);
    return body;
}

static Body *read_body(Reader *reader, const Node *name, const Node *node, BodyOf owner,
                       uint8_t depth)
{
    Body *body = create_body(reader, name, node->kind == NODE_MAP ? node->count : 0);
    body->pins = owner == BODY_OF_ENTITY;
    body->depth = depth;
    body->invalid = node->kind != NODE_MAP && !node_is_null(node);
    if (node->kind == NODE_SCALAR &&
        definition_find_prefab(reader->definition, node->text, node->count)) {
        reader_error(reader, node->place, "to build on a prefab, write {%s: %s}",
                     owner == BODY_OF_PREFAB ? "extends" : "prefab", node->text);
    } else if (!body_keys_report_stray_component(reader, name, node) &&
               reader_expect_map(reader, node, name->text)) {
        for (uint32_t i = 0; i < node->count;
             i = field_write_next_pair(reader, &NATURAL, node, i)) {
            read_entry(reader, body, node, node_key(node, i), owner);
        }
    }
    return body;
}

Body *body_read(Reader *reader, const Node *name, const Node *node, BodyOf owner)
{
    return read_body(reader, name, node, owner, 0);
}

Body *body_read_resource_patch(Reader *reader, const Schema *resource, const Node *name)
{
    Body *body = create_body(reader, name, 1);
    body->components[body->component_count++] =
        read_component(reader, body, resource, name, node_value_of(name));
    return body;
}
