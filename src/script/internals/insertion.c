/* A table's nodes are a scatter table whose chains run through it. A chain starts at the node that
 * its keys hash to, so a key that has only borrowed that node is moved out of the way. */
#include "script/internals/insertion.h"

#include "script/internals/objects.h"

enum {
    LARGEST_PART = 1 << 26
};

/* If the table is a list that fills its array, and the key is the next. */
static LuaValue *append(LuaThread *thread, LuaTable *table, uint64_t key)
{
    uint32_t size = layout_array_size(table);
    if (table->last_free || key != (uint64_t)size + 1 || size >= LARGEST_PART) {
        return NULL;
    }
    for (uint32_t i = 0; i < size; i++) {
        if (layout_is_nil(&table->array[i])) {
            return NULL;
        }
    }
    uint32_t grown = size == 0 ? 1 : 2U << (63 - clz64(size));
    return object_resize_array(thread, table, grown) ? &table->array[size] : NULL;
}

static bool is_hashed_here(uint8_t tag)
{
    return tag == TAG_SHORT_STRING || tag == TAG_INTEGER || tag == TAG_HANDLE || tag == TAG_TABLE ||
           tag == TAG_LUA_CLOSURE;
}

static bool has_value(const LuaNode *node)
{
    return !layout_is_nil((const LuaValue *)node);
}

static LuaNode *take_free_node(LuaTable *table)
{
    while (table->last_free > table->nodes) {
        if ((--table->last_free)->key_tag == TAG_NIL) {
            return table->last_free;
        }
    }
    return NULL;
}

/* Makes `to` lead where `from` does. */
static void copy_link(LuaNode *to, const LuaNode *from)
{
    to->next = from->next == 0 ? 0 : (int32_t)(from + from->next - to);
}

/* NULL if no node is free. The table has nodes of its own. */
static LuaNode *add_node(LuaTable *table, uint64_t key, uint8_t tag)
{
    LuaNode *node = layout_main_node(table, tag, key);
    if (has_value(node)) {
        LuaNode *spare = take_free_node(table);
        if (!spare) {
            return NULL;
        }
        LuaNode *before = layout_main_node(table, node->key_tag, node->key);
        if (before == node) {
            copy_link(spare, node);
            node->next = (int32_t)(spare - node);
            node = spare;
        } else {
            while (before + before->next != node) {
                before += before->next;
            }
            before->next = (int32_t)(spare - before);
            *spare = *node;
            copy_link(spare, node);
            node->next = 0;
            node->tag = TAG_EMPTY;
        }
    }
    node->key = key;
    node->key_tag = tag;
    return node;
}

/* Lua moves integers to the array if they would fill more than half of it. */
static bool may_go_in_array(uint8_t tag, uint64_t key, uint32_t key_count)
{
    return tag == TAG_INTEGER && key - 1 < 2 * (uint64_t)key_count;
}

/* How many keys the nodes have, with the new one; or zero if the array may be concerned. */
static uint32_t count_for_nodes_alone(const LuaTable *table, uint64_t key, uint8_t tag)
{
    uint32_t size = layout_node_count(table);
    if (table->limit > 0 || size >= LARGEST_PART || may_go_in_array(tag, key, size + 1)) {
        return 0;
    }
    uint32_t count = 1;
    for (const LuaNode *node = table->nodes; node < table->nodes + size; node++) {
        if (has_value(node) && (!is_hashed_here(node->key_tag) ||
                                may_go_in_array(node->key_tag, node->key, size + 1))) {
            return 0;
        }
        count += has_value(node);
    }
    return count;
}

static bool rehash(LuaThread *thread, LuaTable *table, uint32_t key_count)
{
    uint8_t bits = key_count == 1 ? 0 : (uint8_t)(64 - clz64(key_count - 1));
    size_t size = (size_t)1 << bits;
    LuaNode *nodes = object_resize(thread, NULL, 0, size * sizeof *nodes);
    if (!nodes) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        nodes[i] = (LuaNode){.tag = TAG_EMPTY};
    }
    LuaNode *old = table->nodes;
    size_t old_size = table->last_free ? layout_node_count(table) : 0;
    table->nodes = nodes;
    table->node_bits = bits;
    table->last_free = nodes + size;
    for (size_t i = 0; i < old_size; i++) {
        if (has_value(&old[i])) {
            layout_copy((LuaValue *)add_node(table, old[i].key, old[i].key_tag),
                        (LuaValue *)&old[i]);
        }
    }
    if (old_size > 0) {
        object_resize(thread, old, old_size * sizeof *old, 0);
    }
    return true;
}

LuaValue *insertion_cell(LuaThread *thread, LuaTable *table, uint64_t key, uint8_t tag)
{
    ASSERT(is_hashed_here(tag));
    LuaValue *cell = tag == TAG_INTEGER ? append(thread, table, key) : NULL;
    if (!cell) {
        cell = tag == TAG_INTEGER ? object_find_integer(table, (int64_t)key)
                                  : (LuaValue *)layout_find_node(table, tag, key);
    }
    table->flags &= TABLE_LIMIT_IS_HINT;
    if (cell) {
        return cell;
    }
    const LuaNode *rival = layout_main_node(table, tag, key);
    if (has_value(rival) && !is_hashed_here(rival->key_tag)) {
        return NULL;
    }
    cell = table->last_free ? (LuaValue *)add_node(table, key, tag) : NULL;
    if (cell) {
        return cell;
    }
    uint32_t key_count = count_for_nodes_alone(table, key, tag);
    if (key_count == 0 || !rehash(thread, table, key_count)) {
        return NULL;
    }
    return (LuaValue *)add_node(table, key, tag);
}

LuaValue *insertion_only_field(LuaThread *thread, LuaTable *table, const LuaString *name)
{
    ASSERT(!table->last_free);
    if (!rehash(thread, table, 1)) {
        return NULL;
    }
    return (LuaValue *)add_node(table, (uintptr_t)name, TAG_SHORT_STRING);
}
