#include "scene/extension.h"

#include <stdio.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration can't take them */
#define EACH_NAMED(Item, item, list)                                                               \
    for (const Item *item = (list); (item) && (item)->name; (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static const Extension *extension_named(const Reader *reader, const char *name)
{
    for (const Extension *const *each = reader->extensions; each && *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            return *each;
        }
    }
    return NULL;
}

static void take_in(Reader *reader, const Extension *extension)
{
    ASSERT(extension);
    if (definition_uses(reader->definition, extension)) {
        return;
    }
    ARENA_PUSH(reader->arena, reader->definition->extensions, extension);
    for (const char *const *name = extension->brings_in; name && *name; name++) {
        take_in(reader, extension_named(reader, *name));
    }
}

static void read_use(Reader *reader, Arena *scratch, const Node *name)
{
    ARRAY(const char *) names = {0};
    for (const Extension *const *each = reader->extensions; each && *each; each++) {
        ARENA_PUSH(scratch, names, (*each)->name);
    }
    uint32_t index = reader_word_among(reader, name, "module", names.items, names.count);
    if (index == NOT_FOUND) {
        reader->definition->incomplete = true;
        return;
    }
    if (reader->extensions[index]->unavailable) {
        reader_error(reader, name->place, "%s", reader->extensions[index]->unavailable);
    }
    take_in(reader, reader->extensions[index]);
}

NodeList extensions_take_in(Reader *reader, Arena *scratch, const NodeList *documents)
{
    for (uint32_t i = 0; i < documents->count; i++) {
        const Node *section = node_get(documents->items[i], "use");
        if (!section) {
            continue;
        }
        NodeSpan names = reader_items(reader, section, "'use'");
        for (uint32_t j = 0; j < names.count; j++) {
            read_use(reader, scratch, &names.items[j]);
        }
    }
    /* In the runtime's order, so that the order of `use` changes nothing. */
    NodeList own = {0};
    for (const Extension *const *each = reader->extensions; each && *each; each++) {
        if ((*each)->yaml && definition_uses(reader->definition, *each)) {
            Source *source = ARENA_NEW(reader->arena, Source, 1);
            *source = (Source){arena_format(reader->arena, "<%s>", (*each)->name), (*each)->yaml,
                               strlen((*each)->yaml), true, .format = 1};
            Node *document = ARENA_NEW(reader->arena, Node, 1);
            /* Only memory can fail here, and a module's keywords count on its components. */
            arena_require(scratch, reader_parse(reader, source, source->text, document));
            ARENA_PUSH(scratch, own, document);
        }
    }
    return own;
}

static bool has_section(const Extension *extension, const Node *name)
{
    EACH_NAMED (ExtensionSection, section, extension->sections) {
        if (node_is(name, section->name)) {
            return true;
        }
    }
    return false;
}

static const ExtensionKeyword *keyword_of(const Extension *extension, const Node *name)
{
    EACH_NAMED (ExtensionKeyword, keyword, extension->keywords) {
        if (node_is(name, keyword->name)) {
            return keyword;
        }
    }
    return NULL;
}

bool extensions_have_section(const Reader *reader, const Node *name)
{
    for (uint32_t i = 0; i < reader->definition->extensions.count; i++) {
        if (has_section(reader->definition->extensions.items[i], name)) {
            return true;
        }
    }
    return false;
}

static void read_section(Reader *reader, Arena *scratch, const ExtensionSection *section,
                         const NodeList *documents)
{
    NodeList found = {0};
    for (uint32_t i = 0; i < documents->count; i++) {
        const Node *contents = node_get(documents->items[i], section->name);
        if (contents) {
            ARENA_PUSH(scratch, found, contents);
        }
    }
    void *result = (void *)section->read(reader, found.items, found.count);
    names_add(&reader->definition->sections, reader->arena, section->name, strlen(section->name),
              result);
}

void extensions_read_sections(Reader *reader, Arena *scratch, const NodeList *documents)
{
    for (uint32_t i = 0; i < reader->definition->extensions.count; i++) {
        EACH_NAMED (ExtensionSection, section, reader->definition->extensions.items[i]->sections) {
            read_section(reader, scratch, section, documents);
        }
    }
}

const ExtensionKeyword *extensions_find_keyword(const Reader *reader, const Node *name)
{
    const ExtensionKeyword *keyword = NULL;
    for (uint32_t i = 0; !keyword && i < reader->definition->extensions.count; i++) {
        keyword = keyword_of(reader->definition->extensions.items[i], name);
    }
    return keyword;
}

void extensions_offer_keywords(const Reader *reader, Suggestion *suggestion)
{
    for (uint32_t i = 0; i < reader->definition->extensions.count; i++) {
        const ExtensionKeyword *keyword = reader->definition->extensions.items[i]->keywords;
        for (; keyword && keyword->name; keyword++) {
            suggestion_offer(suggestion, keyword->name);
        }
    }
}

void extensions_check(Reader *reader, const Blueprint *blueprint)
{
    for (uint32_t i = 0; i < reader->definition->extensions.count; i++) {
        const Extension *extension = reader->definition->extensions.items[i];
        if (extension->check) {
            extension->check(reader, blueprint);
        }
    }
}

/* The modules' own YAML has each declared name at the start of a line, indented once. */
static bool declares(const Extension *extension, const Node *name)
{
    char line[MAX_NAME_BYTES + 8];
    snprintf(line, sizeof line, "\n  %.*s:", (int)MAX_NAME_BYTES, name->text);
    return extension->yaml && strstr(extension->yaml, line);
}

bool extensions_report_unused(Reader *reader, const Node *name)
{
    for (const Extension *const *each = reader->extensions; each && *each; each++) {
        if (!definition_uses(reader->definition, *each) && !reader->definition->incomplete &&
            (declares(*each, name) || has_section(*each, name) || keyword_of(*each, name))) {
            reader_error(reader, name->place,
                         "'%s' isn't declared; for the built-in one, add 'use: [%s]'", name->text,
                         (*each)->name);
            return true;
        }
    }
    return false;
}
