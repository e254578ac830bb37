/* A key list is a Lua table that has another table's keys, as they were once, in their order. Its
 * array starts with the cells below. The keys follow, unless they are just 1 to the count.
 *
 * Lists are made and walked in place where Lua's layout is known, and else through Lua's API. */
#ifndef SCRIPT_LIBRARY_KEY_LIST_H
#define SCRIPT_LIBRARY_KEY_LIST_H

#include "script/internals/objects.h"
#include "script/library/keys.h"
#include "script/script.h"

/* Offsets in the array, of integers. */
enum {
    KEY_LIST_COUNT,
    KEY_LIST_IS_SEQUENCE,
    KEY_LIST_DONE,   /* How many keys the last step left behind it: a hint for the next one. */
    KEY_LIST_CALLER, /* For the list's owner to use. */
    KEY_LIST_KEYS,
};

enum {
    KEY_LIST_MOST_SCANNED = 32,
    KEY_LIST_PREFETCHED = 24,
};

/* Through Lua's API. `list` and `table` are positive indices or pseudo-indices. */

void key_list_push_new(lua_State *lua, int table);
lua_Integer key_list_get(lua_State *lua, int list, int cell);
void key_list_set(lua_State *lua, int list, int cell, lua_Integer value);

/* Whether the key at that index is the last of the list's first `done`. */
bool key_list_ends_with(lua_State *lua, int list, lua_Integer done, int key);

/* How many of the keys are at most the one at that index. */
lua_Integer key_list_search(lua_State *lua, int list, int key);

/* Pushes the first key after `done` that the table still has, and its value; or else nil. Returns
 * how many values it pushed. */
int key_list_push_pair(lua_State *lua, int list, int table, lua_Integer done);

/* In place, under the rules of objects.h. */

typedef struct KeySurvey {
    uint32_t count;
    bool is_sequence;
    uint64_t hash; /* Of a small table's set of keys, or of a large one's address. */
} KeySurvey;

KeySurvey key_list_survey(const LuaTable *table);

/* True only if the list has just the keys of the table that was surveyed. */
bool key_list_matches(LuaTable *list, const LuaTable *table, KeySurvey survey);

/* `earlier` is NULL, or a list that may have most of the keys in order already. NULL when memory
 * ran out. */
LuaTable *key_list_new(const Vm *vm, const LuaTable *table, KeySurvey survey, LuaTable *earlier);

static inline KeyCell *key_list_cells(const LuaTable *list)
{
    return (KeyCell *)list->array + KEY_LIST_KEYS;
}

/* In the order of their keys, a large table's nodes are all over memory. */
static ALWAYS_INLINE void key_list_prefetch(const LuaTable *table, const KeyCell *key, int64_t left)
{
    if (left > KEY_LIST_PREFETCHED) {
        PREFETCH(&table->nodes[key[KEY_LIST_PREFETCHED].node & (layout_node_count(table) - 1)].tag);
    }
}

/* The key's value, if that isn't nil and needs no search. Otherwise NULL. */
static inline const LuaValue *key_list_hinted_value(const LuaTable *table, const KeyCell *key)
{
    const LuaValue *value;
    if (key->bits - 1 < table->limit && key->tag == TAG_INTEGER) {
        value = &table->array[key->bits - 1];
    } else {
        const LuaNode *node = &table->nodes[key->node & (layout_node_count(table) - 1)];
        if (node->key != key->bits || node->key_tag != key->tag) {
            return NULL;
        }
        value = (const LuaValue *)node;
    }
    return layout_is_nil(value) ? NULL : value;
}

/* The key's node, or NULL if it has none or it can't be found in place. */
static inline LuaNode *key_list_find_node(const LuaTable *table, KeyCell *key)
{
    LuaNode *node = &table->nodes[key->node & (layout_node_count(table) - 1)];
    if (node->key == key->bits && node->key_tag == key->tag) {
        return node;
    }
    node = layout_can_find(key->tag) ? layout_find_node(table, key->tag, key->bits) : NULL;
    if (node) {
        key->node = (uint32_t)(node - table->nodes);
    }
    return node;
}

/* As key_list_ends_with, but it may fail for an equal key of other bits. */
static inline bool key_list_is_at(const LuaTable *list, int64_t done, const LuaValue *key)
{
    if (done == 0) {
        return false;
    }
    if (list->array[KEY_LIST_IS_SEQUENCE].integer) {
        return key->tag == TAG_INTEGER && key->integer == done;
    }
    const KeyCell *cell = key_list_cells(list) + done - 1;
    return cell->bits == key->bits && cell->tag == key->tag;
}

/* How many keys there are up to that one, or -1 if that takes key_list_search. The hint is wrong
 * when loops that share the list are nested. */
static inline int64_t key_list_locate(const LuaTable *list, const LuaValue *key)
{
    int64_t done = list->array[KEY_LIST_DONE].integer;
    if (key_list_is_at(list, done, key)) {
        return done;
    }
    int64_t count = list->array[KEY_LIST_COUNT].integer;
    if (list->array[KEY_LIST_IS_SEQUENCE].integer) {
        return key->tag == TAG_INTEGER && key->bits - 1 < (uint64_t)count ? key->integer : -1;
    }
    for (done = 1; done <= count && done <= KEY_LIST_MOST_SCANNED; done++) {
        if (key_list_is_at(list, done, key)) {
            return done;
        }
    }
    return -1;
}

/* The commonest case of key_list_step, which needs no call. */
static ALWAYS_INLINE bool key_list_step_by_hint(LuaTable *list, const LuaTable *table, int64_t done,
                                                LuaValue *pair)
{
    LuaValue *header = list->array;
    if (done == header[KEY_LIST_COUNT].integer) {
        pair[0].tag = pair[1].tag = TAG_NIL;
        return true;
    }
    KeyCell key = {.bits = (uint64_t)done + 1, .tag = TAG_INTEGER};
    if (!header[KEY_LIST_IS_SEQUENCE].integer) {
        key = key_list_cells(list)[done];
        key_list_prefetch(table, key_list_cells(list) + done,
                          header[KEY_LIST_COUNT].integer - done);
    }
    const LuaValue *value = key_list_hinted_value(table, &key);
    if (!value) {
        return false;
    }
    header[KEY_LIST_DONE].integer = done + 1;
    layout_copy(&pair[1], value);
    pair[0].bits = key.bits;
    pair[0].tag = key.tag;
    return true;
}

/* As key_list_push_pair, into two cells. False, with nothing done, leaves the step to that. */
static ALWAYS_INLINE bool key_list_step(LuaTable *list, LuaTable *table, int64_t done,
                                        LuaValue *pair)
{
    LuaValue *header = list->array;
    for (; done < header[KEY_LIST_COUNT].integer; done++) {
        KeyCell index = {.bits = (uint64_t)done + 1, .tag = TAG_INTEGER};
        KeyCell *key = header[KEY_LIST_IS_SEQUENCE].integer ? &index : key_list_cells(list) + done;
        const LuaValue *value;
        if (key->tag == TAG_INTEGER && key->bits - 1 < layout_array_size(table)) {
            value = key->bits <= table->limit ? &table->array[key->bits - 1]
                                              : object_find_integer(table, (int64_t)key->bits);
        } else {
            value = (const LuaValue *)key_list_find_node(table, key);
        }
        if (value && !layout_is_nil(value)) {
            header[KEY_LIST_DONE].integer = done + 1;
            pair[0].bits = key->bits;
            pair[0].tag = key->tag;
            layout_copy(&pair[1], value);
            return true;
        }
        if (!value && !layout_can_find(key->tag)) {
            return false;
        }
    }
    pair[0].tag = pair[1].tag = TAG_NIL;
    return true;
}

#endif
