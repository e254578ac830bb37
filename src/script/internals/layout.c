/* The self-test of all that layout.h assumes. */
#include "script/internals/layout.h"

#include <lauxlib.h>
#include <string.h>

enum {
    PROBE_KEYS = 12,
    PROBE_ARRAY = 8,
    PROBE_LENGTH = 5,
};

/* It gives `probe` a function with a closed upvalue, an open one, a constant and a child. */
static const char PROBE_CHUNK[] =
    "local closed, probe = 7, ...\n"
    "return function(a, b, ...)\n"
    "  local open = 9\n"
    "  return (probe(function() return closed, open, 0.5, function() end end))\n"
    "end";

static const LuaValue *top_value(const lua_State *lua)
{
    return layout_thread(lua)->top - 1;
}

static bool thread_is_known(lua_State *lua)
{
    const LuaThread *thread = layout_thread(lua);
    uintptr_t before = (uintptr_t)thread->top;
    lua_pushnil(lua);
    uintptr_t after = (uintptr_t)thread->top;
    lua_pop(lua, 1);
    lua_Debug frame;
    /* The main thread and the heap's state are one block. */
    return after - before == sizeof(LuaValue) && (uintptr_t)thread->top == before &&
           (const void *)thread->heap == thread + 1 && lua_getstack(lua, 0, &frame) &&
           (const void *)thread->call == frame.i_ci && thread->stack < thread->top &&
           thread->top < thread->stack_last && thread->to_close == thread->stack &&
           thread->call->function == thread->top - lua_gettop(lua) - 1 &&
           thread->call->top > thread->top && (thread->call->status & CALL_IS_C);
}

static bool values_are_known(lua_State *lua)
{
    static const char long_text[] = "longer than any string that Lua would intern, by some way";
    lua_pushboolean(lua, false);
    lua_pushboolean(lua, true);
    lua_pushlightuserdata(lua, lua);
    lua_pushinteger(lua, INT64_MIN + 1);
    lua_pushnumber(lua, 0.1);
    const char *short_bytes = lua_pushliteral(lua, "xyz");
    const char *long_bytes = lua_pushstring(lua, long_text);
    lua_pushcfunction(lua, lua_gettop);
    const LuaValue *values = top_value(lua) - 7;
    return values[0].tag == TAG_FALSE && values[1].tag == TAG_TRUE && values[2].tag == TAG_HANDLE &&
           values[2].bits == (uintptr_t)lua && values[3].tag == TAG_INTEGER &&
           values[3].integer == INT64_MIN + 1 && values[4].tag == TAG_FLOAT &&
           values[4].real == 0.1 && values[5].tag == TAG_SHORT_STRING &&
           values[5].string->bytes == short_bytes && layout_string_length(&values[5]) == 3 &&
           values[6].tag == TAG_LONG_STRING && values[6].string->bytes == long_bytes &&
           layout_string_length(&values[6]) == strlen(long_text) &&
           values[7].tag == TAG_C_FUNCTION && values[7].c_function == lua_gettop;
}

static ptrdiff_t bytes_in_use(lua_State *lua)
{
    return (ptrdiff_t)lua_gc(lua, LUA_GCCOUNT) * 1024 + lua_gc(lua, LUA_GCCOUNTB);
}

/* Whether the value on top is the newest object, of that size, in the colour of new ones. */
static bool is_newest(lua_State *lua, LuaTag tag, ptrdiff_t bytes_before, size_t size)
{
    const LuaHeap *heap = layout_thread(lua)->heap;
    const LuaValue *value = top_value(lua);
    return value->tag == tag && heap->objects == value->object &&
           value->object->type == (tag % TAG_COLLECTABLE) &&
           value->object->color == (heap->white & COLOR_WHITES) && value->object->color != 0 &&
           heap->total + heap->debt == bytes_before + (ptrdiff_t)size;
}

static bool heap_is_known(lua_State *lua)
{
    const LuaHeap *heap = layout_thread(lua)->heap;
    void *allocator;
    if (heap->allocate != lua_getallocf(lua, &allocator) || heap->allocator != allocator) {
        return false;
    }
    ptrdiff_t before = bytes_in_use(lua);
    ptrdiff_t debt = heap->debt;
    lua_newtable(lua);
    if (!is_newest(lua, TAG_TABLE, before, sizeof(LuaTable)) || heap->debt == debt) {
        return false;
    }
    const LuaTable *table = top_value(lua)->table;
    before = bytes_in_use(lua);
    const void *bytes = lua_newuserdatauv(lua, 3, 0);
    const LuaUserdata *userdata = top_value(lua)->userdata;
    if (!is_newest(lua, TAG_USERDATA, before, sizeof *userdata + 3) || userdata->bytes != bytes ||
        userdata->user_values != 0) {
        return false;
    }
    lua_pushvalue(lua, -2);
    lua_setmetatable(lua, -2);
    before = bytes_in_use(lua);
    lua_pushcclosure(lua, lua_gettop, 1);
    const LuaValue *closure = top_value(lua);
    return userdata->metatable == table && userdata->size == 3 &&
           is_newest(lua, TAG_C_CLOSURE, before, sizeof(LuaCClosure) + sizeof(LuaValue)) &&
           closure->c_closure->upvalue_count == 1 && closure->c_closure->function == lua_gettop &&
           closure->c_closure->upvalues[0].userdata == userdata;
}

static bool counts_all_interned(const LuaHeap *heap)
{
    int count = 0;
    for (int i = 0; i < heap->chain_count; i++) {
        for (const LuaString *string = heap->interned[i]; string; string = string->next_interned) {
            count++;
        }
    }
    return count == heap->interned_count;
}

static bool strings_are_known(lua_State *lua)
{
    static const char text[] = "\xff the probe's own text, which nothing else has";
    _Static_assert(sizeof text > LONGEST_SHORT_STRING + 1, "it makes a long string too");
    const LuaHeap *heap = layout_thread(lua)->heap;
    ptrdiff_t before = bytes_in_use(lua);
    lua_pushlstring(lua, text, LONGEST_SHORT_STRING + 1);
    const LuaString *string = top_value(lua)->string;
    if (!is_newest(lua, TAG_LONG_STRING, before, sizeof *string + LONGEST_SHORT_STRING + 2) ||
        string->hash != heap->seed || string->extra != 0) {
        return false;
    }
    int count = heap->interned_count;
    int chains = heap->chain_count;
    before = bytes_in_use(lua);
    lua_pushlstring(lua, text, LONGEST_SHORT_STRING);
    string = top_value(lua)->string;
    before += (ptrdiff_t)sizeof *heap->interned * (heap->chain_count - chains);
    return is_newest(lua, TAG_SHORT_STRING, before, sizeof *string + LONGEST_SHORT_STRING + 1) &&
           string->extra == 0 && heap->interned_count == count + 1 &&
           popcount64((uint64_t)heap->chain_count) == 1 &&
           string->hash == layout_hash_bytes(heap, text, LONGEST_SHORT_STRING) &&
           *layout_string_chain(heap, string->hash) == string && counts_all_interned(heap);
}

static bool array_is_known(lua_State *lua)
{
    lua_createtable(lua, PROBE_ARRAY, 0);
    const LuaTable *table = top_value(lua)->table;
    lua_newtable(lua);
    const LuaTable *metatable = top_value(lua)->table;
    lua_setmetatable(lua, -2);
    if (table->limit != PROBE_ARRAY || table->metatable != metatable || table->node_bits != 0 ||
        table->last_free || table->nodes != metatable->nodes) {
        return false;
    }
    /* Setting a key of the metatable makes Lua forget which metamethods it lacks. */
    lua_getmetatable(lua, -1);
    lua_pushboolean(lua, true);
    lua_setfield(lua, -2, "x");
    lua_pop(lua, 1);
    bool forgot = metatable->flags == 0;
    for (int i = 1; i <= PROBE_LENGTH; i++) {
        lua_pushinteger(lua, -i);
        lua_seti(lua, -2, i);
    }
    bool lacks_newindex = metatable->flags == TABLE_LACKS_NEWINDEX;
    bool lacks_eq = !lua_compare(lua, -1, LUA_REGISTRYINDEX, LUA_OPEQ) &&
                    metatable->flags == (TABLE_LACKS_NEWINDEX | TABLE_LACKS_EQ);
    /* Finding the length leaves it in `limit`, as a hint for the next time. */
    return forgot && lacks_newindex && lacks_eq && luaL_len(lua, -1) == PROBE_LENGTH &&
           (metatable->flags & TABLE_LACKS_LEN) && table->limit == PROBE_LENGTH &&
           layout_array_size(table) == PROBE_ARRAY && table->array[1].integer == -2 &&
           table->array[PROBE_LENGTH].tag == TAG_EMPTY;
}

static void push_probe_key(lua_State *lua, int i)
{
    uint64_t spread = (uint64_t)(i + 1) * 0x9e3779b97f4a7c15U;
    if (i % 4 == 0) {
        lua_pushfstring(lua, "key %d", i);
    } else if (i % 4 == 1) {
        lua_pushinteger(lua, (lua_Integer)(spread >> (i - 1) * 5));
    } else if (i % 4 == 2) {
        lua_pushlightuserdata(lua, (void *)(uintptr_t)spread);
    } else {
        lua_newtable(lua);
    }
}

static bool nodes_are_known(lua_State *lua)
{
    ptrdiff_t before = bytes_in_use(lua);
    lua_createtable(lua, 0, PROBE_KEYS);
    const LuaTable *table = top_value(lua)->table;
    size_t count = layout_node_count(table);
    if (count != 16 || table->last_free != table->nodes + count ||
        !is_newest(lua, TAG_TABLE, before, sizeof *table + count * sizeof(LuaNode)) ||
        table->nodes[1].tag != TAG_EMPTY || table->nodes[1].key_tag != TAG_NIL) {
        return false;
    }
    LuaValue keys[PROBE_KEYS];
    for (int i = 0; i < PROBE_KEYS; i++) {
        push_probe_key(lua, i);
        keys[i] = *top_value(lua);
        lua_pushinteger(lua, i);
        lua_rawset(lua, -3);
    }
    for (int i = 0; i < PROBE_KEYS; i++) {
        const LuaNode *node = layout_find_node(table, keys[i].tag, keys[i].bits);
        if (!node || node->tag != TAG_INTEGER || node->bits != (uint64_t)i) {
            return false;
        }
    }
    return true;
}

static bool closure_is_known(lua_State *lua, const LuaClosure *closure)
{
    const LuaThread *thread = layout_thread(lua);
    if (closure->upvalue_count != 2 || closure->upvalues[0] != lua_upvalueid(lua, 1, 1) ||
        closure->upvalues[1] != lua_upvalueid(lua, 1, 2)) {
        return false;
    }
    const LuaUpvalue *closed = closure->upvalues[0];
    const LuaUpvalue *open = closure->upvalues[1];
    const LuaProto *proto = closure->proto;
    return closed->value == &closed->closed && closed->closed.integer == 7 &&
           open->type == TAG_UPVALUE && thread->open_upvalues == open && !open->open.next &&
           open->open.link == &thread->open_upvalues &&
           open->value == thread->call->previous->function + 3 &&
           (const char *)thread->heap->objects == (const char *)open &&
           proto->parameter_count == 0 && !proto->is_vararg && proto->register_count == 4 &&
           proto->capture_count == 2 && proto->constant_count == 1 && proto->child_count == 1 &&
           proto->first_line == 4 && proto->last_line == 4 && proto->constants[0].real == 0.5 &&
           !proto->captures[0].is_register && proto->captures[1].is_register &&
           proto->captures[1].index == 2 && proto->children[0]->first_line == 4;
}

/* The upvalue is the depth of C calls outside the chunk. */
static int probe(lua_State *lua)
{
    const LuaThread *thread = layout_thread(lua);
    const LuaCall *caller = thread->call->previous;
    lua_Debug frame;
    bool known = lua_getstack(lua, 1, &frame) && (const void *)caller == frame.i_ci &&
                 caller->next == thread->call && thread->call->wanted == 1 &&
                 caller->status == CALL_IS_FRESH && caller->extra_arguments == 3 &&
                 thread->c_calls == lua_tointeger(lua, lua_upvalueindex(1)) + 1 &&
                 caller->function->tag == TAG_LUA_CLOSURE &&
                 top_value(lua)->tag == TAG_LUA_CLOSURE &&
                 closure_is_known(lua, top_value(lua)->closure);
    if (known) {
        const LuaProto *proto = caller->function->closure->proto;
        uint16_t calls = 0;
        const LuaCall *first = caller;
        while (first->previous) {
            first = first->previous;
        }
        for (const LuaCall *call = first->next; call; call = call->next) {
            calls++;
        }
        known = proto->is_vararg && proto->parameter_count == 2 && calls == thread->call_count &&
                caller->top == caller->function + 1 + proto->register_count &&
                caller->next_instruction > proto->code &&
                caller->next_instruction < proto->code + proto->code_count &&
                proto->variable_count == 3 && proto->variables[2].first == 2 &&
                proto->variables[2].end == proto->code_count;
    }
    lua_pushboolean(lua, known);
    return 1;
}

static bool calls_are_known(lua_State *lua)
{
    if (luaL_loadstring(lua, PROBE_CHUNK) != LUA_OK) {
        lua_error(lua);
    }
    lua_pushinteger(lua, layout_thread(lua)->c_calls);
    lua_pushcclosure(lua, probe, 1);
    lua_call(lua, 1, 1);
    lua_settop(lua, lua_gettop(lua) + 5);
    lua_call(lua, 5, 1);
    return lua_toboolean(lua, -1);
}

/* A protected call lends its record to a compiled function, and takes it back whatever the
 * collector has done meanwhile. The calls before this check have left spare ones. */
static bool spare_call_is_kept(lua_State *lua)
{
    const LuaCall *call = layout_thread(lua)->call;
    const LuaCall *first = call->next;
    lua_gc(lua, LUA_GCCOLLECT);
    lua_gc(lua, LUA_GCCOLLECT);
    return first && call->next == first;
}

/* What survives a generational collection stays black. */
static bool colors_are_known(lua_State *lua)
{
    lua_newtable(lua);
    const LuaObject *survivor = top_value(lua)->object;
    lua_gc(lua, LUA_GCGEN, 0, 0);
    bool was_black = (survivor->color & (COLOR_BLACK | COLOR_WHITES)) == COLOR_BLACK;
    lua_gc(lua, LUA_GCINC, 0, 0, 0);
    return was_black && (survivor->color & COLOR_WHITES) != 0;
}

bool layout_is_known(lua_State *lua)
{
    static bool (*const checks[])(lua_State *) = {
        thread_is_known, values_are_known, heap_is_known,      strings_are_known, array_is_known,
        nodes_are_known, calls_are_known,  spare_call_is_kept, colors_are_known,
    };
    int top = lua_gettop(lua);
    bool known = true;
    /* The checks count bytes, so nothing may be freed meanwhile. */
    lua_gc(lua, LUA_GCSTOP);
    for (size_t i = 0; known && i < COUNT_OF(checks); i++) {
        known = checks[i](lua);
        lua_settop(lua, top);
    }
    lua_gc(lua, LUA_GCRESTART);
    return known;
}
