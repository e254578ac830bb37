#include "scene/read/containers.h"

#include "scene/formulas/formula.h"
#include "scene/read/field_write.h"
#include "scene/read/literals.h"
#include "scene/read/value.h"
#include "yaml/syntax_errors.h"

/* Each item has draws of its own. */
static Value read_item(Reader *reader, const Type *type, const Node *node, Value base,
                       const FieldPath *field_path)
{
    uint64_t key = reader->site.key;
    if (reader->site.scope) {
        reader->site.key = field_path->name ? hash_string(key, field_path->name)
                                            : hash_word(key, (uint64_t)field_path->position);
    }
    Value value = read_value(reader, type, node, base, field_path);
    reader->site.key = key;
    return value;
}

Value containers_read_list(Reader *reader, const Type *type, const Node *node,
                           const FieldPath *field_path)
{
    Container *list = literal_container(reader, KIND_LIST, node->count);
    Value blank = literal_default(reader, type->of);
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *item = &node->items[i];
        list->items[i] =
            read_item(reader, type->of, item, blank, &(FieldPath){field_path, NULL, i + 1});
        if (formula_stands_for(reader, type->of, item) && formula_is_cut(item)) {
            list->count = i + 1;
            break;
        }
    }
    return (Value){.container = list};
}

/* A key's draws stay its own through a rename. */
static const char *oldest_name_of_key(const Reader *reader, const Type *keys, const Node *key)
{
    if (keys && keys->kind == KIND_PREFAB) {
        const Prefab *prefab = definition_find_prefab(reader->definition, key->text, key->count);
        return prefab ? former_names_oldest(prefab->was, key->text) : key->text;
    }
    uint32_t index =
        keys && keys->values_were ? type_find_enum_value(keys, key->text, key->count) : NOT_FOUND;
    return index != NOT_FOUND ? former_names_oldest(keys->values_were[index], key->text)
                              : key->text;
}

static Value read_entry(Reader *reader, const Type *type, const Node *key, Value base,
                        const FieldPath *field_path)
{
    const Node *value = node_value_of(key);
    const char *hint = node_is_blank(value) ? syntax_hint_for_key(key, value) : "";
    if (*hint) {
        reader_error(reader, key->place, "'%s' has no value%s", key->text, hint);
        return base;
    }
    uint64_t outer_key = reader->site.key;
    if (reader->site.scope) {
        reader->site.key = hash_string(outer_key, oldest_name_of_key(reader, type->keys, key));
    }
    Value item = read_value(reader, type->of, value, base, &(FieldPath){field_path, key->text, 0});
    reader->site.key = outer_key;
    return item;
}

Value containers_read_map(Reader *reader, const Type *type, const Node *node, const Container *over,
                          const FieldPath *field_path)
{
    Container *map = literal_container(reader, KIND_MAP, node->count);
    Value blank = literal_default(reader, type->of);
    map->count = 0;
    for (uint32_t i = 0; i < node->count; i = field_write_next_pair(reader, type->of, node, i)) {
        const Node *key = node_key(node, i);
        uint32_t at;
        bool merges = over && container_find_key(over, key->text, key->count, &at);
        map->keys[map->count] = literal_of_key(reader, type, key, field_path);
        map->items[map->count++] =
            read_entry(reader, type, key, merges ? over->items[at] : blank, field_path);
    }
    literal_sort_map(reader, map);
    return (Value){.container = map};
}

Value containers_read_record(Reader *reader, const Type *type, const Node *node, Value base,
                             const FieldPath *field_path)
{
    Container *record = literal_copy_record(reader, base);
    FieldEntry entry;
    for (uint32_t at = 0; field_write_next_entry(reader, type, node, &at, field_path, &entry);) {
        const Field *field = &type->fields[entry.field];
        record->items[entry.field] =
            field_write_apply(reader, field, entry.op, entry.value, record->items[entry.field],
                              &(FieldPath){field_path, field->name, 0});
    }
    return (Value){.container = record};
}

static const Node *find_kind_name(Reader *reader, const Type *type, const Node *node,
                                  const FieldPath *field_path)
{
    if (node->kind == NODE_SCALAR) {
        return node;
    }
    const Node *named = node_get(node, "kind");
    if (node->count == 1 && !named) {
        return node_key(node, 0);
    }
    buffer_format(reader_message_about(reader, field_path),
                  " takes one kind with its fields inside it, as in {%s: {...}}",
                  named && named->kind == NODE_SCALAR ? named->text : type->fields[0].name);
    reader_report(reader, node->place);
    return NULL;
}

Value containers_read_variant(Reader *reader, const Type *type, const Node *node, Value base,
                              const FieldPath *field_path)
{
    if (node_is_null(node)) {
        return literal_default(reader, type);
    }
    const Node *name = find_kind_name(reader, type, node, field_path);
    uint32_t index = name ? type_find_field(type, name->text, name->count) : NOT_FOUND;
    if (name && index == NOT_FOUND) {
        explain_unknown_enum_value(type, field_path, name->text, reader_message(reader));
        buffer_add(&reader->message, syntax_hint_for_name(name));
        reader_report(reader, name->place);
    }
    if (index == NOT_FOUND) {
        return base;
    }
    const Field *kind = &type->fields[index];
    Value record = literal_base_of_kind(reader, type, base, index);
    if (name == node || node_is_null(node_value_of(name))) {
        return record;
    }
    uint64_t key = reader->site.key;
    reader->site.key = hash_string(key, former_names_oldest(kind->was, kind->name));
    record = read_value(reader, kind->type, node_value_of(name), record,
                        &(FieldPath){field_path, kind->name, 0});
    reader->site.key = key;
    return record;
}
