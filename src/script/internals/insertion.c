/* A table's nodes are a scatter table whose chains run through it. A chain starts at the node that
 * its keys hash to, so a key that has only borrowed that node is moved out of the way. */
#include "script/internals/insertion.h"

#include "script/internals/objects.h"

enum {
    LARGEST_PART = 1 << 26,
    ARRAY_BITS = 29, /* No array of twice the keys that two such parts have needs more. */
};

typedef struct Sizes {
    uint32_t array;
    uint32_t node_keys;
} Sizes;

/* How many integer keys there are up to each power of two, and above the one before. */
typedef struct Census {
    uint32_t by_bits[ARRAY_BITS + 1];
    uint32_t integers;
    uint32_t total;
} Census;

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

static void count_key(Census *census, uint8_t tag, uint64_t key)
{
    census->total++;
    if (tag == TAG_INTEGER && key - 1 < 1U << ARRAY_BITS) {
        census->by_bits[63 - clz64(2 * key - 1)]++;
        census->integers++;
    }
}

/* Lua gives the array the largest size that would be more than half full. */
static Sizes choose_sizes(const Census *census)
{
    Sizes sizes = {0, census->total};
    uint32_t within = 0;
    for (uint32_t bits = 0; census->integers > (1U << bits) / 2; bits++) {
        within += census->by_bits[bits];
        if (within > (1U << bits) / 2) {
            sizes = (Sizes){1U << bits, census->total - within};
        }
    }
    return sizes;
}

/* With room for the new key. False if the array would shrink, the table would lose all its nodes,
 * or one of its keys can't be hashed here. */
static bool plan_sizes(const LuaTable *table, uint64_t key, uint8_t tag, Sizes *sizes)
{
    uint32_t array_size = layout_array_size(table);
    uint32_t node_count = layout_node_count(table);
    if (array_size >= LARGEST_PART || node_count >= LARGEST_PART) {
        return false;
    }
    Census census = {.total = 0};
    count_key(&census, tag, key);
    for (const LuaNode *node = table->nodes; node < table->nodes + node_count; node++) {
        if (has_value(node) && !insertion_takes(node->key_tag)) {
            return false;
        }
        if (has_value(node)) {
            count_key(&census, node->key_tag, node->key);
        }
    }
    for (uint32_t i = 0; i < array_size; i++) {
        if (!layout_is_nil(&table->array[i])) {
            count_key(&census, TAG_INTEGER, i + 1);
        }
    }
    *sizes = choose_sizes(&census);
    return sizes->array >= array_size && sizes->node_keys > 0;
}

/* The table has room for the key, and lacks it. */
static LuaValue *new_cell(LuaTable *table, uint64_t key, uint8_t tag)
{
    if (tag == TAG_INTEGER && key - 1 < table->limit) {
        return &table->array[key - 1];
    }
    return (LuaValue *)add_node(table, key, tag);
}

static bool rehash(LuaThread *thread, LuaTable *table, Sizes sizes)
{
    uint8_t bits = (uint8_t)(63 - clz64(2 * (uint64_t)sizes.node_keys - 1));
    size_t size = (size_t)1 << bits;
    LuaNode *nodes = object_resize(thread, NULL, 0, size * sizeof *nodes);
    if (!nodes) {
        return false;
    }
    if (sizes.array != layout_array_size(table) &&
        !object_resize_array(thread, table, sizes.array)) {
        object_resize(thread, nodes, size * sizeof *nodes, 0);
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        nodes[i] = (LuaNode){.tag = TAG_EMPTY};
    }
    LuaNode *old = table->nodes;
    size_t old_size = table->last_free ? layout_node_count(table) : 0;
    table->limit = sizes.array;
    table->flags &= (uint8_t)~TABLE_LIMIT_IS_HINT;
    table->nodes = nodes;
    table->node_bits = bits;
    table->last_free = nodes + size;
    for (size_t i = 0; i < old_size; i++) {
        if (has_value(&old[i])) {
            layout_copy(new_cell(table, old[i].key, old[i].key_tag), (LuaValue *)&old[i]);
        }
    }
    if (old_size > 0) {
        object_resize(thread, old, old_size * sizeof *old, 0);
    }
    return true;
}

LuaValue *insertion_cell(LuaThread *thread, LuaTable *table, uint64_t key, uint8_t tag)
{
    ASSERT(insertion_takes(tag));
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
    if (has_value(rival) && !insertion_takes(rival->key_tag)) {
        return NULL;
    }
    cell = table->last_free ? (LuaValue *)add_node(table, key, tag) : NULL;
    if (cell) {
        return cell;
    }
    Sizes sizes;
    if (!plan_sizes(table, key, tag, &sizes) || !rehash(thread, table, sizes)) {
        return NULL;
    }
    return new_cell(table, key, tag);
}

LuaValue *insertion_only_field(LuaThread *thread, LuaTable *table, const LuaString *name)
{
    ASSERT(!table->last_free);
    if (!rehash(thread, table, (Sizes){layout_array_size(table), 1})) {
        return NULL;
    }
    return (LuaValue *)add_node(table, (uintptr_t)name, TAG_SHORT_STRING);
}
