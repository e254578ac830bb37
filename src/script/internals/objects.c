#include "script/internals/objects.h"

#include "script/heap.h"

#include <string.h>

enum {
    MOST_PASSED_OBJECTS = 16
};

static ALWAYS_INLINE void *resize(LuaThread *thread, void *block, size_t old_size, size_t new_size)
{
    LuaHeap *heap = thread->heap;
    void *resized = block ? NULL : heap_alloc_ready(heap->allocator, new_size);
    if (!resized) {
        resized = heap->allocate(heap->allocator, block, old_size, new_size);
    }
    if (resized || new_size == 0) {
        heap->debt += (ptrdiff_t)new_size - (ptrdiff_t)old_size;
    }
    return resized;
}

void *object_resize(LuaThread *thread, void *block, size_t old_size, size_t new_size)
{
    return resize(thread, block, old_size, new_size);
}

static ALWAYS_INLINE void *new_object(LuaThread *thread, LuaTag tag, size_t size)
{
    LuaHeap *heap = thread->heap;
    LuaObject *object = resize(thread, NULL, 0, size);
    if (object) {
        object->next_object = heap->objects;
        object->type = (uint8_t)(tag % TAG_COLLECTABLE);
        object->color = heap->white & COLOR_WHITES;
        heap->objects = object;
    }
    return object;
}

LuaTable *object_new_table(LuaThread *thread, const LuaTable *shape)
{
    LuaTable *table = new_object(thread, TAG_TABLE, sizeof *table);
    if (!table) {
        return NULL;
    }
    table->flags = 0;
    table->node_bits = 0;
    table->limit = 0;
    table->array = NULL;
    table->nodes = shape->nodes;
    table->last_free = NULL;
    table->metatable = NULL;
    /* If a part can't be had, the table is still sound as garbage: it owns no nodes yet. */
    if (shape->last_free) {
        uint32_t count = layout_node_count(shape);
        LuaNode *nodes = resize(thread, NULL, 0, count * sizeof *nodes);
        if (!nodes) {
            return NULL;
        }
        for (uint32_t i = 0; i < count; i++) {
            nodes[i] = shape->nodes[i];
        }
        table->node_bits = shape->node_bits;
        table->nodes = nodes;
        table->last_free = nodes + count;
    }
    if (shape->limit > 0 && !object_resize_array(thread, table, shape->limit)) {
        return NULL;
    }
    return table;
}

static ALWAYS_INLINE void put_back(LuaHeap *heap, void *block, size_t size)
{
    if (!heap_put_back(heap->allocator, block, size)) {
        heap->allocate(heap->allocator, block, size, 0);
    }
    heap->debt -= (ptrdiff_t)size;
}

void object_discard_table(LuaThread *thread, LuaTable *table)
{
    LuaHeap *heap = thread->heap;
    LuaObject *newer = NULL;
    LuaObject *object = heap->objects;
    for (int passed = 0; object != (LuaObject *)table; passed++) {
        if (passed == MOST_PASSED_OBJECTS) {
            return;
        }
        newer = object;
        object = object->next_object;
    }
    *(newer ? &newer->next_object : &heap->objects) = table->next_object;
    if (table->last_free) {
        put_back(heap, table->nodes, layout_node_count(table) * sizeof(LuaNode));
    }
    if (table->array) {
        put_back(heap, table->array, layout_array_size(table) * sizeof(LuaValue));
    }
    put_back(heap, table, sizeof *table);
}

static void put_key(LuaNode *node, const LuaString *key)
{
    node->key_tag = TAG_SHORT_STRING;
    node->key = (uintptr_t)key;
}

/* A chain must start at the node that its keys hash to, so those nodes are given out first. */
void object_lay_out_keys(LuaTable *shape, const LuaString *const *keys, uint32_t count)
{
    uint32_t size = layout_node_count(shape);
    ASSERT(count <= size);
    shape->last_free = shape->nodes + size;
    for (uint32_t i = 0; i < size; i++) {
        shape->nodes[i].tag = TAG_EMPTY;
    }
    for (uint32_t i = count; i-- > 0;) {
        put_key(&shape->nodes[keys[i]->hash & (size - 1)], keys[i]);
    }
    LuaNode *spare = shape->last_free;
    for (uint32_t i = 0; i < count; i++) {
        LuaNode *first = &shape->nodes[keys[i]->hash & (size - 1)];
        if (first->key == (uintptr_t)keys[i]) {
            continue;
        }
        do {
            spare--;
        } while (spare->key_tag != TAG_NIL);
        put_key(spare, keys[i]);
        spare->next = first->next == 0 ? 0 : (int32_t)(first + first->next - spare);
        first->next = (int32_t)(spare - first);
    }
}

bool object_resize_array(LuaThread *thread, LuaTable *table, uint32_t size)
{
    uint32_t old_size = layout_array_size(table);
    LuaValue *array = resize(thread, table->array, old_size * sizeof *array, size * sizeof *array);
    if (!array && size > 0) {
        return false;
    }
    for (uint32_t i = old_size; i < size; i++) {
        array[i].tag = TAG_EMPTY;
    }
    table->array = array;
    table->limit = size;
    table->flags &= (uint8_t)~TABLE_LIMIT_IS_HINT;
    return true;
}

void object_set_item(LuaThread *thread, LuaTable *table, uint32_t index, const LuaValue *value)
{
    ASSERT(index < table->limit);
    if (!object_needs_barrier(table, value)) {
        layout_copy(&table->array[index], value);
        return;
    }
    LuaValue stack[] = {{.table = table, .tag = TAG_TABLE}, *value};
    LuaValue *top = thread->top;
    thread->top = stack + COUNT_OF(stack);
    lua_rawseti((lua_State *)thread, -2, (lua_Integer)index + 1);
    thread->top = top;
}

LuaValue *object_find_integer(LuaTable *table, int64_t key)
{
    uint64_t index = (uint64_t)key - 1;
    if (index < table->limit) {
        return &table->array[index];
    }
    if (index < layout_array_size(table)) {
        /* Lua moves its hint here too, and which border `#` finds among holes depends on it. */
        table->limit = (uint32_t)key;
        return &table->array[index];
    }
    return (LuaValue *)layout_find_node(table, TAG_INTEGER, (uint64_t)key);
}

LuaValue object_get(LuaThread *thread, LuaTable *table, const LuaValue *key)
{
    LuaValue stack[] = {{.table = table, .tag = TAG_TABLE}, *key};
    LuaValue *top = thread->top;
    thread->top = stack + COUNT_OF(stack);
    lua_rawget((lua_State *)thread, -2);
    thread->top = top;
    return stack[1];
}

bool object_replace(LuaThread *thread, LuaTable *table, const LuaValue *key, const LuaValue *value)
{
    if (object_get(thread, table, key).tag == TAG_NIL) {
        return false;
    }
    LuaValue stack[] = {{.table = table, .tag = TAG_TABLE}, *key, *value};
    LuaValue *top = thread->top;
    thread->top = stack + COUNT_OF(stack);
    lua_rawset((lua_State *)thread, -3);
    thread->top = top;
    return true;
}

int64_t object_table_length(LuaThread *thread, LuaTable *table)
{
    LuaValue stack = {.table = table, .tag = TAG_TABLE};
    LuaValue *top = thread->top;
    thread->top = &stack + 1;
    lua_Unsigned length = lua_rawlen((lua_State *)thread, -1);
    thread->top = top;
    return (int64_t)length;
}

static LuaUpvalue *open_upvalue(LuaThread *thread, LuaValue *value)
{
    LuaUpvalue **link = &thread->open_upvalues;
    while (*link && (*link)->value > value) {
        link = &(*link)->open.next;
    }
    LuaUpvalue *lower = *link;
    if (lower && lower->value == value) {
        return lower;
    }
    LuaUpvalue *upvalue = new_object(thread, TAG_UPVALUE, sizeof *upvalue);
    if (!upvalue) {
        return NULL;
    }
    upvalue->padding = 0;
    upvalue->value = value;
    upvalue->open.next = lower;
    upvalue->open.link = link;
    if (lower) {
        lower->open.link = &upvalue->open.next;
    }
    *link = upvalue;
    return upvalue;
}

LuaClosure *object_new_bare_closure(LuaThread *thread, const LuaProto *proto)
{
    size_t count = (size_t)proto->capture_count;
    LuaClosure *closure =
        new_object(thread, TAG_LUA_CLOSURE, sizeof *closure + count * sizeof(LuaUpvalue *));
    if (!closure) {
        return NULL;
    }
    closure->upvalue_count = (uint8_t)count;
    closure->proto = (LuaProto *)proto;
    for (size_t i = 0; i < count; i++) {
        closure->upvalues[i] = NULL;
    }
    return closure;
}

LuaClosure *object_new_closure(LuaThread *thread, const LuaProto *proto, LuaValue *parent)
{
    LuaClosure *closure = object_new_bare_closure(thread, proto);
    if (!closure) {
        return NULL;
    }
    bool is_whole = true;
    for (int i = 0; i < proto->capture_count; i++) {
        LuaCapture capture = proto->captures[i];
        closure->upvalues[i] = capture.is_register
                                   ? open_upvalue(thread, parent + 1 + capture.index)
                                   : parent->closure->upvalues[capture.index];
        is_whole &= closure->upvalues[i] != NULL;
    }
    return is_whole ? closure : NULL;
}

static LuaString *new_string(LuaThread *thread, LuaTag tag, const char *bytes, size_t length)
{
    if (object_collector_is_due(thread)) {
        return NULL;
    }
    LuaString *string = new_object(thread, tag, sizeof *string + length + 1);
    if (string) {
        string->extra = 0;
        memcpy(string->bytes, bytes, length);
        string->bytes[length] = '\0';
    }
    return string;
}

static LuaString *intern(LuaThread *thread, const char *bytes, size_t length)
{
    LuaHeap *heap = thread->heap;
    uint32_t hash = layout_hash_bytes(heap, bytes, length);
    LuaString **chain = layout_string_chain(heap, hash);
    for (LuaString *found = *chain; found; found = found->next_interned) {
        if (found->hash == hash && found->short_length == length &&
            memcmp(found->bytes, bytes, length) == 0) {
            /* One that is garbage, and has yet to be swept, is in use again. */
            if (found->color & ~heap->white & COLOR_WHITES) {
                found->color ^= COLOR_WHITES;
            }
            return found;
        }
    }
    if (heap->interned_count >= heap->chain_count) {
        return NULL; /* Lua will add chains. */
    }
    LuaString *string = new_string(thread, TAG_SHORT_STRING, bytes, length);
    if (string) {
        string->short_length = (uint8_t)length;
        string->hash = hash;
        string->next_interned = *chain;
        *chain = string;
        heap->interned_count++;
    }
    return string;
}

static LuaString *new_long_string(LuaThread *thread, const char *bytes, size_t length)
{
    LuaString *string = new_string(thread, TAG_LONG_STRING, bytes, length);
    if (string) {
        string->short_length = UINT8_MAX;
        string->hash = thread->heap->seed;
        string->long_length = length;
    }
    return string;
}

bool object_make_string(LuaThread *thread, const char *bytes, size_t length, LuaValue *out)
{
    bool is_short = length <= LONGEST_SHORT_STRING;
    LuaString *string =
        is_short ? intern(thread, bytes, length) : new_long_string(thread, bytes, length);
    if (!string) {
        return false;
    }
    out->string = string;
    out->tag = is_short ? TAG_SHORT_STRING : TAG_LONG_STRING;
    return true;
}

LuaUserdata *object_new_userdata(LuaThread *thread, size_t size)
{
    LuaUserdata *userdata = new_object(thread, TAG_USERDATA, sizeof *userdata + size);
    if (userdata) {
        userdata->user_values = 0;
        userdata->size = size;
        userdata->metatable = NULL;
    }
    return userdata;
}

LuaCClosure *object_new_c_closure(LuaThread *thread, lua_CFunction function,
                                  const LuaValue *upvalues, uint8_t count)
{
    LuaCClosure *closure =
        new_object(thread, TAG_C_CLOSURE, sizeof *closure + count * sizeof *upvalues);
    if (!closure) {
        return NULL;
    }
    closure->upvalue_count = count;
    closure->function = function;
    for (uint8_t i = 0; i < count; i++) {
        layout_copy(&closure->upvalues[i], &upvalues[i]);
    }
    return closure;
}

void object_close_upvalues(LuaThread *thread, LuaValue *level)
{
    ASSERT(thread->to_close < level);
    /* Lua's own closing has the collector's barriers. It also clears the cell. */
    LuaValue kept = *level;
    lua_closeslot((lua_State *)thread, (int)(level - thread->call->function));
    layout_copy(level, &kept);
}

bool object_reserve_call(LuaThread *thread)
{
    if (thread->call->next) {
        return true;
    }
    LuaCall *call = resize(thread, NULL, 0, sizeof *call);
    if (!call) {
        return false;
    }
    *call = (LuaCall){.previous = thread->call};
    thread->call->next = call;
    thread->call_count++;
    return true;
}
