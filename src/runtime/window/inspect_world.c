/* The inspector's lists of the world's entities and of the scene's constants. */
#include "ecs/enabled.h"
#include "instance/entity_paths.h"
#include "runtime/window/inspector.h"
#include "scene/formulas/constants.h"
#include "scene/formulas/formula.h"

#include <ctype.h>
#include <string.h>

enum {
    MOST_LISTED = 500,
    MOST_ROWS = 5000,
};

static bool contains(const char *text, const char *word, size_t length)
{
    for (size_t left = strlen(text); left >= length; left--, text++) {
        size_t same = 0;
        while (same < length &&
               tolower((unsigned char)text[same]) == tolower((unsigned char)word[same])) {
            same++;
        }
        if (same == length) {
            return true;
        }
    }
    return false;
}

static bool has_word(const Instance *instance, uint32_t slot, const char *description,
                     const char *word, size_t length)
{
    if (contains(description, word, length)) {
        return true;
    }
    const Blueprint *blueprint = instance_origin(instance, slot)->blueprint;
    for (const Ancestors *at = blueprint ? blueprint->ancestors : NULL; at; at = at->earlier) {
        if (contains(at->prefab->name, word, length)) {
            return true;
        }
    }
    const Store *store = &instance->ecs.store;
    for (const Pool *pool = NULL; (pool = store_next_component(store, slot, pool));) {
        if (contains(pool->schema->name, word, length)) {
            return true;
        }
    }
    return false;
}

static bool matches(const Instance *instance, uint32_t slot, const char *description,
                    const char *search)
{
    for (const char *word = search + strspn(search, " "); *word != '\0';) {
        size_t length = strcspn(word, " ");
        if (!has_word(instance, slot, description, word, length)) {
            return false;
        }
        word += length + strspn(word + length, " ");
    }
    return true;
}

static void add_entity(const Instance *instance, uint32_t slot, const char *description,
                       TextTable *out)
{
    const Store *store = &instance->ecs.store;
    const char *prefab = instance_origin(instance, slot)->prefab;
    Row row = {.style = STYLE_LINK, .link = store_entity(store, slot)};
    buffer_add(text_table_add_row(out, row), description);
    buffer_add(text_table_next_cell(out), enabled_is_hidden(store, slot) ? "disabled" : "");
    buffer_add(text_table_next_cell(out), prefab && entity_path_name(instance, slot) ? prefab : "");
}

void inspector_list_entities(const Instance *instance, const char *search, TextTable *out)
{
    const Store *store = &instance->ecs.store;
    text_table_begin(out, instance->memory);
    buffer_add(text_table_add_row(out, (Row){.style = STYLE_HEADING, .action = 1}), "Search");
    buffer_add(text_table_next_cell(out), search);
    buffer_add(text_table_next_cell(out), search[0] == '\0' ? "name, prefab or component" : "");
    Buffer description = {.memory = instance->memory};
    uint32_t found = 0;
    for (uint32_t slot = 1; slot < store->entities.slots.count && found <= MOST_LISTED; slot++) {
        Entity entity = store_entity(store, slot);
        if (!store_alive(store, entity)) {
            continue;
        }
        buffer_clear(&description);
        entity_path_describe(instance, entity, &description);
        if (matches(instance, slot, buffer_string(&description), search) && found++ < MOST_LISTED) {
            add_entity(instance, slot, buffer_string(&description), out);
        }
    }
    if (found == 0 || found > MOST_LISTED) {
        buffer_add(text_table_add_row(out, (Row){0}),
                   found == 0 ? "No entity matches" : "and more, which a search would find");
    }
    buffer_free(&description);
}

static void add_datum(Datum datum, Buffer *text)
{
    if (datum.kind < DATUM_LIST) {
        datum_describe(datum, text);
    } else {
        buffer_format(text, "%u item%s", datum.count, datum.count == 1 ? "" : "s");
    }
}

static void add_items(Datum datum, uint32_t depth, TextTable *out)
{
    for (uint32_t i = 0; datum.kind >= DATUM_LIST && i < datum.count; i++) {
        Buffer *name = text_table_add_row(out, (Row){.depth = depth});
        if (i == MOST_LISTED || out->rows.count > MOST_ROWS) {
            buffer_add(name, "and more");
            return;
        }
        Datum item = datum.kind == DATUM_MAP ? *datum_value(datum, i) : datum.items[i];
        if (datum.kind == DATUM_MAP) {
            buffer_add(name, datum_key(datum, i)->text);
        } else {
            buffer_format(name, "[%u]", i + 1);
        }
        add_datum(item, text_table_next_cell(out));
        add_items(item, depth + 1, out);
    }
}

void inspector_list_constants(const Instance *instance, TextTable *out)
{
    const Definition *definition = instance->definition;
    text_table_begin(out, instance->memory);
    buffer_add(text_table_add_row(out, (Row){.style = STYLE_HEADING}),
               definition->constants.count > 0 ? "Constants" : "The scene has no constants");
    text_table_next_cell(out);
    buffer_add(text_table_next_cell(out),
               definition->constants.count > 0 ? "edit these in the files" : "");
    for (uint32_t i = 0; i < definition->constants.count && out->rows.count <= MOST_ROWS; i++) {
        const Constant *constant = definition->constants.items[i];
        const Node *latest = constant->nodes.items[constant->nodes.count - 1];
        buffer_add(text_table_add_row(out, (Row){0}), constant->name);
        add_datum(constant->value, text_table_next_cell(out));
        Buffer *note = text_table_next_cell(out);
        if (formula_starts(latest)) {
            node_write_briefly(latest, note);
            buffer_add(note, "  ");
        }
        keep_write_place(node_key_of(latest)->place, note);
        add_items(constant->value, 1, out);
    }
}
