#include "scene/renames.h"

#include "scene/read/names.h"

#include <string.h>

void renames_index_prefab(Reader *reader, Prefab *prefab, const Node *declaration)
{
    Definition *definition = reader->definition;
    const Node *node = node_get(declaration, "was");
    prefab->was = name_read_former(reader, node, "'was'");
    for (uint32_t i = 0; i < prefab->was.count; i++) {
        const char *name = prefab->was.names[i];
        const Prefab *present = definition_find_prefab(definition, name, strlen(name));
        const Prefab *rival =
            names_add(&definition->former_prefabs, reader->arena, name, strlen(name), prefab);
        if (present == prefab) {
            reader_error(reader, node->place, "'was' takes the name that it had before this one");
        } else if (present) {
            reader_error(reader, present->place, "the prefab '%s' is now called '%s' (%s:%u)", name,
                         prefab->name, node->place.source->path, node->place.line);
        } else if (rival) {
            reader_error(reader, node->place, "'%s' is already a former name of %s", name,
                         rival->name);
        }
    }
}

static void index_child(Reader *reader, const Blueprint *blueprint, NameTable *table,
                        const ChildInit *child)
{
    for (uint32_t i = 0; i < child->was->count; i++) {
        const char *name = child->was->names[i];
        const ChildInit *present = blueprint_find_child(blueprint, name, strlen(name));
        const ChildInit *rival =
            names_add(table, reader->arena, name, strlen(name), (ChildInit *)child);
        if (present == child) {
            reader_error(reader, child->place, "'was' takes the name that it had before this one");
        } else if (present) {
            reader_error(reader, present->place, "'%s' is now called '%s' (%s:%u)", name,
                         child->name, child->place.source->path, child->place.line);
        } else if (rival) {
            reader_error(reader, child->place, "'%s' is already a former name of '%s'", name,
                         rival->name);
        }
    }
}

void renames_index_children(Reader *reader, Blueprint *blueprint)
{
    NameTable *table = NULL;
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        if (child->was && !table) {
            table = ARENA_NEW(reader->arena, NameTable, 1);
        }
        if (child->was) {
            index_child(reader, blueprint, table, child);
        }
    }
    blueprint->former_children = table;
}
