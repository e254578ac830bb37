#include "scene/read/body.h"

#include "ecs/entities.h"
#include "scene/extension.h"
#include "scene/read/value.h"
#include "yaml/syntax_errors.h"

#include <string.h>

typedef enum Keyword {
    KEYWORD_EXTENDS,
    KEYWORD_ABSTRACT,
    KEYWORD_WITHOUT,
    KEYWORD_CHILDREN,
    KEYWORD_ENABLED,
    KEYWORD_PREFAB,
    KEYWORD_COUNT,
} Keyword;

/* A prefab takes the first five, and an entity or a child the last five. */
static const char *const KEYWORDS[] = {"extends", "abstract", "without", "children",
                                       "enabled", "prefab",   "count"};

enum {
    KEYWORDS_EACH = 5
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
        buffer_add(message, syntax_hint_for_name(node));
    }
    reader_report(reader, node->place);
}

ComponentWrite body_read_component(Reader *reader, const Schema *schema, const Node *name,
                                   const Node *node)
{
    ComponentWrite write = {.schema = schema, .name = name};
    if (node->kind != NODE_MAP) {
        if (!node_is_null(node) && !reader_is_invalid(reader, &schema->record)) {
            report_bare_value(reader, schema, node);
        }
        return write;
    }
    const FieldPath field_path = {.name = schema->name};
    FieldWrite *fields = ARENA_NEW(reader->arena, FieldWrite, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t index = read_field_key(reader, &schema->record, node, i, &field_path);
        if (index != NOT_FOUND) {
            const Field *field = &schema->record.fields[index];
            Value value = read_value(reader, field->type, node_value(node, i), field->initial,
                                     &(FieldPath){&field_path, field->name, 0});
            fields[write.field_count++] = (FieldWrite){index, value, node_value(node, i)};
        }
    }
    write.fields = fields;
    return write;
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
    /* A keyword's expansion may have given it some already. */
    ChildWrite *children =
        ARENA_NEW(reader->arena, ChildWrite, (size_t)body->child_count + node->count);
    if (body->child_count > 0) {
        memcpy(children, body->children, body->child_count * sizeof *children);
    }
    body->children = children;
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *name = node_key(node, i);
        if (body_check_name(reader, name)) {
            BodyOf owner = body->pins ? BODY_OF_ENTITY : BODY_OF_PREFAB_CHILD;
            Body *child = body_read(reader, name, node_value(node, i), owner);
            body->children[body->child_count++] = (ChildWrite){name, child};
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
    static const Type natural = {.kind = KIND_INT, .has_min = true};
    Value count;
    if (!read_scalar(reader, &natural, node, "count", &count)) {
        return;
    }
    if (count.integer > MAX_ENTITIES) {
        reader_error(reader, node->place, "this count is past the limit of 16 million entities");
        return;
    }
    body->has_count = true;
    body->count = (uint32_t)count.integer;
    body->count_node = node;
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
        body->has_enabled = true;
        body->enabled = read_bool(reader, value, "enabled", true);
        break;
    case KEYWORD_COUNT:
        read_count(reader, body, value);
        break;
    }
}

static void report_misplaced(Reader *reader, const Node *key, Keyword keyword)
{
    static const char *const advice[] = {
        [KEYWORD_EXTENDS] = "'extends' is for prefabs; an entity or a child says 'prefab'",
        [KEYWORD_ABSTRACT] = "only a prefab can be abstract",
        [KEYWORD_PREFAB] = "'prefab' is for entities and children; a prefab says 'extends'",
        [KEYWORD_COUNT] = "'count' is for entities and children, not for a prefab itself",
    };
    reader_error(reader, key->place, "%s", advice[keyword]);
}

static const Schema *schema_with_field(const Catalog *catalog, const Node *name)
{
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_COMPONENT].count; i++) {
        const Schema *schema = catalog->schemas[SCHEMA_COMPONENT].items[i];
        if (type_find_field(&schema->record, name->text, name->count) != NOT_FOUND) {
            return schema;
        }
    }
    return NULL;
}

static void explain_unknown_key(Reader *reader, const Node *key, const char *const *keywords)
{
    const Catalog *catalog = &reader->definition->catalog;
    Buffer *message = &reader->message;
    bool capital = key->text[0] >= 'A' && key->text[0] <= 'Z';
    Suggestion suggestion = suggestion_for(key->text);
    suggestion_offer_all(&suggestion, keywords, KEYWORDS_EACH);
    extensions_offer_keywords(reader, &suggestion);
    if (definition_find_prefab(reader->definition, key->text, key->count)) {
        buffer_format(message, "'%s' is a prefab, not a component; to build on it write '%s: %s'",
                      key->text, keywords == KEYWORDS ? "extends" : "prefab", key->text);
        return;
    }
    size_t dot = strcspn(key->text, ".");
    if (dot < key->count && catalog_find(catalog, SCHEMA_COMPONENT, key->text, dot)) {
        buffer_format(message, "a field goes inside its component: write '%.*s: {%s: ...}'",
                      (int)dot, key->text, key->text + dot + 1);
        return;
    }
    if (node_is(key, "components")) {
        buffer_add(message, "a body has no 'components' key: its components stand directly in it");
        return;
    }
    if (capital && !(suggestion.nearest && suggestion.distance == 0)) {
        explain_unknown_schema(catalog, SCHEMA_COMPONENT, key->text, message);
        return;
    }
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_COMPONENT].count; i++) {
        suggestion_offer(&suggestion, catalog->schemas[SCHEMA_COMPONENT].items[i]->name);
    }
    const Schema *owner = schema_with_field(catalog, key);
    buffer_format(message, "unknown key '%s'", key->text);
    if (owner && !(suggestion.nearest && suggestion.distance == 0)) {
        buffer_format(message, "; if it is the field of %s, indent it under '%s:'", owner->name,
                      owner->name);
    } else if (suggestion.nearest) {
        buffer_add(message, suggestion_hint(&suggestion));
    } else {
        buffer_format(
            message,
            "; a body holds components, which start with a capital, and %s, %s, %s, %s and %s",
            keywords[0], keywords[1], keywords[2], keywords[3], keywords[4]);
    }
}

static void report_unknown_key(Reader *reader, const Node *key, const char *const *keywords)
{
    const char *hint = syntax_hint_for_key(key, node_value_of(key));
    Buffer *message = reader_message(reader);
    if (*hint) {
        buffer_format(message, "unknown key '%s'%s", key->text, hint);
    } else if (reader->definition->incomplete) {
        return;
    } else if (reader_wants_errors(reader)) {
        explain_unknown_key(reader, key, keywords);
    }
    reader_report(reader, key->place);
}

static void read_copies(Reader *reader, Body *body, const Node *key, const Expansion *expansion)
{
    ASSERT(expansion->copies->kind == NODE_LIST);
    const Schema *schema = catalog_find(&reader->definition->catalog, SCHEMA_COMPONENT,
                                        expansion->component, strlen(expansion->component));
    const Node *list = expansion->copies;
    ComponentWrite *copies = ARENA_NEW(reader->arena, ComponentWrite, (size_t)list->count + 1);
    for (uint32_t i = 0; i < list->count; i++) {
        copies[i] = body_read_component(reader, schema, key, &list->items[i]);
    }
    body->components[body->component_count++] = (ComponentWrite){.schema = schema, .name = key};
    body->has_count = true;
    body->count = list->count;
    body->copies = copies;
}

static void expand_keyword(Reader *reader, Body *body, const Node *map, const Node *key,
                           BodyOf owner)
{
    Expansion expansion =
        extensions_find_keyword(reader, key)->expand(reader, map, node_value_of(key));
    body->invalid |= expansion.invalid;
    if (expansion.children) {
        read_children(reader, body, expansion.children);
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
        body->components[body->component_count++] = body_read_component(reader, schema, key, value);
        return;
    }
    Keyword first = owner == BODY_OF_PREFAB ? KEYWORD_EXTENDS : KEYWORD_WITHOUT;
    for (Keyword keyword = 0; keyword < COUNT_OF(KEYWORDS); keyword++) {
        if (!node_is(key, KEYWORDS[keyword])) {
            continue;
        }
        if (keyword < first || keyword >= first + KEYWORDS_EACH) {
            report_misplaced(reader, key, keyword);
            body->invalid = true;
        } else {
            read_keyword(reader, body, keyword, value);
        }
        return;
    }
    if (extensions_find_keyword(reader, key)) {
        expand_keyword(reader, body, map, key, owner);
        return;
    }
    if (!extensions_report_unused(reader, key)) {
        report_unknown_key(reader, key, KEYWORDS + first);
    }
    body->invalid = true;
}

/* A component indented too little reads as the next prefab, entity or child. */
static bool is_stray_component(Reader *reader, const Node *name, const Node *node)
{
    const Catalog *catalog = &reader->definition->catalog;
    const Schema *schema = name->text[0] < 'a'
                               ? catalog_find(catalog, SCHEMA_COMPONENT, name->text, name->count)
                               : NULL;
    if (schema && node_is_blank(node)) {
        diag_warning(reader->diagnostics, name->place,
                     "%s is a component, and here it names an empty body; indent it under its "
                     "owner, or write {} if you mean that",
                     name->text);
    }
    if (!schema || node->kind != NODE_MAP || node->count == 0 || node->items->text[0] < 'a' ||
        type_find_field(&schema->record, node->items->text, node->items->count) == NOT_FOUND) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        if (node_is(node->items, KEYWORDS[i])) {
            return false;
        }
    }
    reader_error(reader, name->place,
                 "%s is a component; indent it under the prefab or entity that has it", name->text);
    return true;
}

Body *body_read(Reader *reader, const Node *name, const Node *node, BodyOf owner)
{
    Body *body = ARENA_NEW(reader->arena, Body, 1);
    body->place = name->place;
    body->pins = owner == BODY_OF_ENTITY;
    body->invalid = node->kind != NODE_MAP && !node_is_null(node);
    if (node->kind == NODE_SCALAR &&
        definition_find_prefab(reader->definition, node->text, node->count)) {
        reader_error(reader, node->place, "to build on a prefab, write {%s: %s}",
                     owner == BODY_OF_PREFAB ? "extends" : "prefab", node->text);
    } else if (!is_stray_component(reader, name, node) &&
               reader_expect_map(reader, node, name->text)) {
        body->components = ARENA_NEW(reader->arena, ComponentWrite, node->count);
        for (uint32_t i = 0; i < node->count; i++) {
            read_entry(reader, body, node, node_key(node, i), owner);
        }
    }
    return body;
}
