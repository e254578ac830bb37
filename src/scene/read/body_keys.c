#include "scene/read/body_keys.h"

#include "scene/extension.h"
#include "yaml/syntax_errors.h"

#include <string.h>

static const char *const KEYWORDS[KEYWORD_NONE] = {"extends",  "abstract", "params", "without",
                                                   "children", "enabled",  "with",   "was",
                                                   "prefab",   "count"};

Keyword body_keys_find(const Node *key)
{
    Keyword keyword = 0;
    while (keyword < KEYWORD_NONE && !node_is(key, KEYWORDS[keyword])) {
        keyword++;
    }
    return keyword;
}

bool body_keys_check_suits(Reader *reader, const Node *key, Keyword keyword, BodyOf owner)
{
    static const char *const advice[] = {
        [KEYWORD_EXTENDS] = "'extends' is for prefabs; an entity or a child says 'prefab'",
        [KEYWORD_ABSTRACT] = "only a prefab can be abstract",
        [KEYWORD_PARAMS] =
            "only a prefab declares 'params'; an entity or a child gives them values in 'with'",
        [KEYWORD_PREFAB] = "'prefab' is for entities and children; a prefab says 'extends'",
        [KEYWORD_COUNT] = "'count' is for entities and children, not for a prefab itself",
    };
    bool suits = owner == BODY_OF_PREFAB ? keyword < KEYWORD_PREFAB : keyword >= KEYWORD_WITHOUT;
    if (!suits) {
        reader_error(reader, key->place, "%s", advice[keyword]);
    }
    return suits;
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

static void explain_unknown_key(Reader *reader, const Node *key, BodyOf owner)
{
    const char *const *keywords = KEYWORDS + (owner == BODY_OF_PREFAB ? 0 : KEYWORD_WITHOUT);
    size_t keyword_count =
        owner == BODY_OF_PREFAB ? KEYWORD_PREFAB : KEYWORD_NONE - KEYWORD_WITHOUT;
    const Catalog *catalog = &reader->definition->catalog;
    Buffer *message = &reader->message;
    bool capital = key->text[0] >= 'A' && key->text[0] <= 'Z';
    Suggestion suggestion = suggestion_for(key->text);
    suggestion_offer_all(&suggestion, keywords, keyword_count);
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
    const Schema *holder = schema_with_field(catalog, key);
    buffer_format(message, "unknown key '%s'", key->text);
    if (names_find(&reader->definition->param_names, key->text, key->count)) {
        buffer_format(message, "; a parameter is given as 'with: {%s: ...}'", key->text);
    } else if (holder && !(suggestion.nearest && suggestion.distance == 0)) {
        buffer_format(message, "; if it is the field of %s, indent it under '%s:'", holder->name,
                      holder->name);
    } else if (suggestion.nearest) {
        buffer_add(message, suggestion_hint(&suggestion));
    } else {
        buffer_add(message, "; a body holds components, which start with a capital, and ");
        for (size_t i = 0; i < keyword_count; i++) {
            buffer_format(message, "%s%s", keywords[i], i + 2 == keyword_count ? " and " : "");
            buffer_add(message, i + 2 < keyword_count ? ", " : "");
        }
    }
}

void body_keys_report_unknown(Reader *reader, const Node *key, BodyOf owner)
{
    const char *hint = syntax_hint_for_key(key, node_value_of(key));
    Buffer *message = reader_message(reader);
    if (*hint) {
        buffer_format(message, "unknown key '%s'%s", key->text, hint);
    } else if (reader->definition->incomplete) {
        return;
    } else if (reader_wants_errors(reader)) {
        explain_unknown_key(reader, key, owner);
    }
    reader_report(reader, key->place);
}

bool body_keys_report_stray_component(Reader *reader, const Node *name, const Node *node)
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
    if (body_keys_find(node->items) != KEYWORD_NONE) {
        return false;
    }
    reader_error(reader, name->place,
                 "%s is a component; indent it under the prefab or entity that has it", name->text);
    return true;
}
