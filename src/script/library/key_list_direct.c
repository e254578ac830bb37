/* Key lists in place. Whether a node has a value is close to random, so the passes over all of a
 * table's nodes don't branch on it. */
#include "script/library/key_list.h"

#include "script/vm.h"

#include <string.h>

enum {
    /* Merging searches the earlier keys for each new one, so it pays only for a few. */
    LEAST_KEPT_PER_NEW = 4,
    /* With fewer keys, sorting them all is as quick as updating an earlier list. */
    LEAST_UPDATED = 32,
    MOST_HASHED = 48, /* Cells and nodes. */
};

static bool has_value(const LuaNode *node)
{
    return !layout_is_nil((const LuaValue *)node);
}

/* These are added up, so it mustn't be linear. */
static uint64_t hash_key(uint64_t bits)
{
    return (bits ^ bits >> 32) * (bits | 1) + bits;
}

/* Distinct keys that are all from 1 to their count are just those. */
static ALWAYS_INLINE bool is_sequence(const LuaTable *table, uint32_t array_size, uint32_t count,
                                      uint32_t in_array)
{
    for (const LuaNode *node = table->nodes; in_array < count; node++) {
        if (has_value(node) && (node->key_tag != TAG_INTEGER || node->key - 1 >= count)) {
            return false;
        }
        in_array += has_value(node);
    }
    for (uint32_t i = count; i < array_size; i++) {
        if (!layout_is_nil(&table->array[i])) {
            return false;
        }
    }
    return true;
}

static ALWAYS_INLINE KeySurvey survey_keys(const LuaTable *table, uint32_t array_size, bool hashes)
{
    uint32_t in_array = 0;
    uint32_t in_nodes = 0;
    uint64_t hash = hashes ? 0 : (uintptr_t)table;
    for (uint32_t i = 0; i < array_size; i++) {
        bool is_used = !layout_is_nil(&table->array[i]);
        in_array += is_used;
        hash += hashes ? hash_key(i + 1) & -(uint64_t)is_used : 0;
    }
    const LuaNode *end = table->nodes + layout_node_count(table);
    for (const LuaNode *node = table->nodes; node < end; node++) {
        in_nodes += has_value(node);
        hash += hashes ? hash_key(node->key) & -(uint64_t)has_value(node) : 0;
    }
    uint32_t count = in_array + in_nodes;
    return (KeySurvey){count, is_sequence(table, array_size, count, in_array), hash};
}

KeySurvey key_list_survey(const LuaTable *table)
{
    uint32_t array_size = layout_array_size(table);
    if (array_size + layout_node_count(table) > MOST_HASHED) {
        return survey_keys(table, array_size, false);
    }
    return survey_keys(table, array_size, true);
}

/* Where the table has a value for the key: an offset in its array, or past that, among its nodes.
 * Otherwise -1, as for a key that can't be found in place. */
static ALWAYS_INLINE int64_t find_place(const LuaTable *table, uint32_t array_size, KeyCell *key)
{
    if (key->tag == TAG_INTEGER && key->bits - 1 < array_size) {
        return layout_is_nil(&table->array[key->bits - 1]) ? -1 : (int64_t)key->bits - 1;
    }
    const LuaNode *node = key_list_find_node(table, key);
    return node && has_value(node) ? array_size + (node - table->nodes) : -1;
}

static NOINLINE bool has_all(const LuaTable *table, KeyCell *keys, uint32_t count)
{
    uint32_t array_size = layout_array_size(table);
    for (uint32_t i = 0; i < count; i++) {
        if (find_place(table, array_size, &keys[i]) < 0) {
            return false;
        }
    }
    return true;
}

bool key_list_matches(LuaTable *list, const LuaTable *table, KeySurvey survey)
{
    if (list->array[KEY_LIST_COUNT].integer != survey.count ||
        list->array[KEY_LIST_IS_SEQUENCE].integer != survey.is_sequence) {
        return false;
    }
    KeyCell *keys = key_list_cells(list);
    uint32_t listed = survey.is_sequence ? 0 : survey.count;
    uint32_t i = 0;
    while (i < listed && key_list_hinted_value(table, &keys[i])) {
        i++;
    }
    return i == listed || has_all(table, keys + i, listed - i);
}

/* Copies those of the earlier keys that the table still has, and marks their places with all ones.
 */
static uint32_t keep_keys(const LuaTable *table, LuaTable *earlier, KeyCell *out, uint8_t *is_kept)
{
    /* A copy, which the stores below can't be taken to change. */
    const LuaTable copy = *table;
    uint32_t array_size = layout_array_size(table);
    KeyCell *keys = key_list_cells(earlier);
    uint32_t kept = 0;
    for (int64_t i = 0, count = earlier->array[KEY_LIST_COUNT].integer; i < count; i++) {
        key_list_prefetch(&copy, &keys[i], count - i);
        int64_t place = find_place(&copy, array_size, &keys[i]);
        if (place >= 0) {
            is_kept[place] = UINT8_MAX;
            out[kept++] = keys[i];
        }
    }
    return kept;
}

static void gather_keys(const LuaTable *table, KeyCell *out, uint32_t count)
{
    uint32_t array_size = layout_array_size(table);
    const KeyCell *end = out + count;
    for (uint32_t i = 0; i < array_size && out < end; i++) {
        *out = (KeyCell){.bits = i + 1, .tag = TAG_INTEGER};
        out += !layout_is_nil(&table->array[i]);
    }
    const LuaNode *node = table->nodes;
    for (uint32_t i = 0; out < end; i++, node++) {
        *out = (KeyCell){.bits = node->key, .tag = node->key_tag, .node = i};
        out += has_value(node);
    }
}

/* Copies the `count` keys that aren't marked. They are few, so here a branch is foreseen. */
static void gather_new_keys(const LuaTable *table, const uint8_t *is_kept, KeyCell *out,
                            uint32_t count)
{
    uint32_t array_size = layout_array_size(table);
    const KeyCell *end = out + count;
    for (uint32_t i = 0; i < array_size && out < end; i++) {
        if (table->array[i].tag & ~is_kept[i] & TAG_TYPE_MASK) {
            *out++ = (KeyCell){.bits = i + 1, .tag = TAG_INTEGER};
        }
    }
    is_kept += array_size;
    const LuaNode *nodes = table->nodes;
    for (uint32_t i = 0; out < end; i++) {
        while (!(nodes[i].tag & ~is_kept[i] & TAG_TYPE_MASK)) {
            i++;
        }
        *out++ = (KeyCell){.bits = nodes[i].key, .tag = nodes[i].key_tag, .node = i};
    }
}

/* Both runs are in order, and `keys` has room for the two. */
static void merge_keys(KeyCell *keys, uint32_t count, const KeyCell *added, uint32_t added_count)
{
    for (; added_count > 0; added_count--) {
        const KeyCell *key = &added[added_count - 1];
        uint32_t low = 0;
        for (uint32_t high = count; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (key_cell_is_less(&keys[middle], key)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        memmove(&keys[low + added_count], &keys[low], (count - low) * sizeof *keys);
        keys[low + added_count - 1] = *key;
        count = low;
    }
}

static bool fill_from_earlier(Memory *memory, const LuaTable *table, LuaTable *earlier,
                              KeyCell *keys, uint32_t count)
{
    uint8_t *is_kept = mem_zeroed(
        memory, (size_t)layout_array_size(table) + layout_node_count(table), sizeof *is_kept);
    if (!is_kept) {
        return false;
    }
    uint32_t kept = keep_keys(table, earlier, keys, is_kept);
    uint32_t added_count = count - kept;
    if (added_count > kept / LEAST_KEPT_PER_NEW) {
        mem_free(is_kept);
        gather_keys(table, keys, count);
        return key_cells_sort(memory, keys, count);
    }
    gather_new_keys(table, is_kept, keys + kept, added_count);
    mem_free(is_kept);
    KeyCell *added = mem_duplicate(memory, keys + kept, added_count * sizeof *added);
    bool is_sorted = added && key_cells_sort(memory, added, added_count);
    if (is_sorted) {
        merge_keys(keys, kept, added, added_count);
    }
    mem_free(added);
    return is_sorted;
}

LuaTable *key_list_new(const Vm *vm, const LuaTable *table, KeySurvey survey, LuaTable *earlier)
{
    Memory *memory = vm->config->memory;
    uint32_t listed = survey.is_sequence ? 0 : survey.count;
    /* The cache of iterators has no nodes either. */
    LuaTable shape = {.nodes = vm->library.iterators->nodes, .limit = KEY_LIST_KEYS + listed};
    LuaTable *list = object_new_table(layout_thread(vm->lua), &shape);
    if (!list) {
        return NULL;
    }
    for (int i = 0; i < KEY_LIST_KEYS; i++) {
        list->array[i] = (LuaValue){.tag = TAG_INTEGER};
    }
    list->array[KEY_LIST_COUNT].integer = survey.count;
    list->array[KEY_LIST_IS_SEQUENCE].integer = survey.is_sequence;
    KeyCell *keys = key_list_cells(list);
    if (listed >= LEAST_UPDATED && earlier && !earlier->array[KEY_LIST_IS_SEQUENCE].integer) {
        return fill_from_earlier(memory, table, earlier, keys, listed) ? list : NULL;
    }
    gather_keys(table, keys, listed);
    return key_cells_sort(memory, keys, listed) ? list : NULL;
}
