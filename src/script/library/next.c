/* `next`, in the order of `pairs`. It keeps a key list for each table that it is going through,
 * with the last key that it gave and where it was called from. Any call but one with that key from
 * that place looks at the table anew, so a loop that was left leaves nothing stale. */
#include "script/api/constants.h"
#include "script/errors.h"
#include "script/library/key_list.h"
#include "script/library/library.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

#define NO_CALLER LUA_MININTEGER

static const char TRAVERSALS = 0;
static const char WEAK_VALUES = 0;

static LuaValue *find_traversal(const Vm *vm, const LuaValue *table)
{
    LuaValue *list = (LuaValue *)layout_find_node(vm->library.traversals, TAG_TABLE, table->bits);
    return list && list->tag == TAG_TABLE ? list : NULL;
}

/* The list stays, in case the next traversal finds the same keys. */
static void end_traversal(const Vm *vm, const LuaValue *table)
{
    const LuaValue *list = find_traversal(vm, table);
    if (list) {
        list->table->array[KEY_LIST_CALLER].integer = NO_CALLER;
    }
}

static bool start_in_place(const Vm *vm, LuaValue *call)
{
    end_traversal(vm, &call[1]);
    const LuaTable *table = call[1].table;
    KeyCell least = {.tag = TAG_NIL};
    const LuaValue *value = NULL;
    for (uint32_t i = 0, size = layout_array_size(table); i < size && !value; i++) {
        if (!layout_is_nil(&table->array[i])) {
            least = (KeyCell){.bits = i + 1, .tag = TAG_INTEGER};
            value = &table->array[i];
        }
    }
    for (uint32_t i = 0, size = layout_node_count(table); i < size; i++) {
        const LuaNode *node = &table->nodes[i];
        KeyCell key = {.bits = node->key, .tag = node->key_tag};
        if (!layout_is_nil((const LuaValue *)node) && (!value || key_cell_is_less(&key, &least))) {
            least = key;
            value = (const LuaValue *)node;
        }
    }
    call[0].bits = least.bits;
    call[0].tag = least.tag;
    library_copy_item(&call[1], value);
    return true;
}

/* As resume_traversal, if the table's list will do. Otherwise -1. */
static int64_t resume_in_place(const Vm *vm, LuaTable *list, const LuaValue *call)
{
    LuaValue *header = list->array;
    if (header[KEY_LIST_CALLER].integer == vm->library.caller &&
        key_list_is_at(list, header[KEY_LIST_DONE].integer, &call[2])) {
        return header[KEY_LIST_DONE].integer;
    }
    if (header[KEY_LIST_CALLER].integer != NO_CALLER ||
        !key_list_matches(list, call[1].table, key_list_survey(call[1].table))) {
        return -1;
    }
    return key_list_locate(list, &call[2]);
}

static bool is_plain_table(const LuaValue *value)
{
    return value->tag == TAG_TABLE && !constants_api_may_be_read_only(value->table);
}

static bool direct_next(Vm *vm, LuaValue *call, int count)
{
    if (count < 1 || !is_plain_table(&call[1])) {
        return false;
    }
    if (count == 1 || layout_is_nil(&call[2])) {
        return start_in_place(vm, call);
    }
    const LuaValue *traversal = find_traversal(vm, &call[1]);
    if (!traversal) {
        return false;
    }
    LuaTable *list = traversal->table;
    LuaTable *table = call[1].table;
    int64_t done = resume_in_place(vm, list, call);
    if (done < 0 || !(key_list_step_by_hint(list, table, done, call) ||
                      key_list_step(list, table, done, call))) {
        return false;
    }
    list->array[KEY_LIST_CALLER].integer = layout_is_nil(call) ? NO_CALLER : vm->library.caller;
    return true;
}

static bool has_any_key(const LuaTable *table)
{
    for (uint32_t i = 0, size = layout_array_size(table); i < size; i++) {
        if (!layout_is_nil(&table->array[i])) {
            return true;
        }
    }
    for (uint32_t i = 0, size = layout_node_count(table); i < size; i++) {
        if (!layout_is_nil((const LuaValue *)&table->nodes[i])) {
            return true;
        }
    }
    return false;
}

/* Any key tests as the least one does, unless that may be `false`. */
static bool direct_next_to_test(Vm *vm, LuaValue *call, int count)
{
    ASSERT(count == 1);
    if (!is_plain_table(&call[1]) ||
        object_get(layout_thread(vm->lua), call[1].table, &(LuaValue){.tag = TAG_FALSE}).tag !=
            TAG_NIL) {
        return direct_next(vm, call, count);
    }
    end_traversal(vm, &call[1]);
    call->tag = has_any_key(call[1].table) ? TAG_TRUE : TAG_NIL;
    return true;
}

/* Stands for the place that the running function was called from. */
static lua_Integer caller_of(lua_State *lua)
{
    if (vm_of(lua)->knows_layout) {
        const LuaCall *caller = layout_thread(lua)->call->previous;
        return caller->status & CALL_IS_C ? 0 : (lua_Integer)(uintptr_t)caller->next_instruction;
    }
    lua_Debug frame;
    lua_getstack(lua, 0, &frame);
    lua_getinfo(lua, "n", &frame);
    bool is_for_loop = strcmp(frame.namewhat, "for iterator") == 0;
    if (!lua_getstack(lua, 1, &frame)) {
        return 0;
    }
    lua_getinfo(lua, "l", &frame);
    return 2 * (lua_Integer)frame.currentline + is_for_loop;
}

/* The stack of the functions below. */
enum {
    AT_TABLE = 1,
    AT_KEY,
    AT_TRAVERSALS,
    AT_LIST,
};

static int first_pair(lua_State *lua)
{
    SortKey least = {0};
    for (lua_pushnil(lua); lua_next(lua, AT_TABLE); lua_pop(lua, 1)) {
        SortKey key = key_at(lua, -2);
        if (lua_isnil(lua, AT_KEY) || key_compare(&key, &least) < 0) {
            least = key;
            lua_copy(lua, -2, AT_KEY);
        }
    }
    lua_pushvalue(lua, AT_KEY);
    lua_pushvalue(lua, AT_KEY);
    return lua_rawget(lua, AT_TABLE) == LUA_TNIL ? 1 : 2;
}

/* Pops the list, or nil. */
static void set_traversal(lua_State *lua)
{
    lua_pushvalue(lua, AT_TABLE);
    lua_insert(lua, -2);
    lua_rawset(lua, AT_TRAVERSALS);
}

/* Pushes a list of the table's present keys. False if the one that it had will do. */
static bool push_new_list(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (!vm->knows_layout) {
        key_list_push_new(lua, AT_TABLE);
        return true;
    }
    const LuaTable *table = lua_topointer(lua, AT_TABLE);
    LuaTable *earlier = (LuaTable *)lua_topointer(lua, AT_LIST);
    KeySurvey survey = key_list_survey(table);
    if (earlier && key_list_matches(earlier, table, survey)) {
        return false;
    }
    if (!library_push_made(lua, key_list_new(vm, table, survey, earlier), TAG_TABLE)) {
        LuaTable *list = key_list_new(vm, table, key_list_survey(table), NULL);
        error_check_memory(lua, library_push_made(lua, list, TAG_TABLE));
    }
    return true;
}

/* Returns how many keys are done. The list is weak, since a traversal may be abandoned, and so it
 * can only be searched before the collector has run again. */
static lua_Integer resume_traversal(lua_State *lua)
{
    lua_Integer caller = vm_of(lua)->library.caller;
    if (lua_istable(lua, AT_LIST) && key_list_get(lua, AT_LIST, KEY_LIST_CALLER) == caller) {
        lua_Integer done = key_list_get(lua, AT_LIST, KEY_LIST_DONE);
        if (key_list_ends_with(lua, AT_LIST, done, AT_KEY)) {
            return done;
        }
    }
    if (push_new_list(lua)) {
        lua_replace(lua, AT_LIST);
    }
    lua_Integer done = key_list_search(lua, AT_LIST, AT_KEY);
    key_list_set(lua, AT_LIST, KEY_LIST_CALLER, caller);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &WEAK_VALUES);
    lua_setmetatable(lua, AT_LIST);
    lua_pushvalue(lua, AT_LIST);
    set_traversal(lua);
    return done;
}

static int next_of_container(lua_State *lua)
{
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 2);
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 2);
    return lua_isnil(lua, -2) ? 1 : 2;
}

int library_next(lua_State *lua)
{
    vm_of(lua)->library.caller = caller_of(lua);
    if (direct_call_try(lua, direct_next, 2)) {
        return library_count_results(lua);
    }
    lua_settop(lua, AT_KEY);
    if (lua_isuserdata(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        return next_of_container(lua);
    }
    luaL_checktype(lua, AT_TABLE, LUA_TTABLE);
    constants_api_unwrap(lua, AT_TABLE);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &TRAVERSALS);
    if (lua_isnil(lua, AT_KEY)) {
        lua_pushnil(lua);
        set_traversal(lua);
        return first_pair(lua);
    }
    lua_pushvalue(lua, AT_TABLE);
    lua_rawget(lua, AT_TRAVERSALS);
    int count = key_list_push_pair(lua, AT_LIST, AT_TABLE, resume_traversal(lua));
    if (count == 1) {
        key_list_set(lua, AT_LIST, KEY_LIST_CALLER, NO_CALLER);
    }
    return count;
}

const DirectCall NEXT_DIRECT_CALLS[] = {
    {library_next, direct_next, 2, DIRECT_RESULTS_VARY | DIRECT_NEEDS_CALLER},
    {0},
};

const DirectCall NEXT_TO_TEST = {library_next, direct_next_to_test, 1, 0};

void library_open_next(lua_State *lua)
{
    vm_of(lua)->library.traversals = library_register_weak_table(lua, &TRAVERSALS, "k", 0);
    library_push_weak_metatable(lua, "v");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &WEAK_VALUES);
    sandbox_wrap(lua, LUA_GNAME, "next", library_next);
}
