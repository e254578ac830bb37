/* `next`, in the order of `pairs`. It keeps a key list for each table that it is going through,
 * with the last key that it gave and where it was called from. Any call but one with that key from
 * that place looks at the table anew, so a loop that was left leaves nothing stale. */
#include "script/errors.h"
#include "script/library/key_list.h"
#include "script/library/library.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

static const char TRAVERSALS = 0;
static const char WEAK_VALUES = 0;

static LuaValue *find_traversal(const Vm *vm, const LuaValue *table)
{
    LuaValue *list = (LuaValue *)layout_find_node(vm->library.traversals, TAG_TABLE, table->bits);
    return list && list->tag == TAG_TABLE ? list : NULL;
}

/* The first step alone, since the others must know their caller. */
static bool direct_next(Vm *vm, LuaValue *call, int count)
{
    if (count < 1 || call[1].tag != TAG_TABLE || (count > 1 && !layout_is_nil(&call[2]))) {
        return false;
    }
    LuaValue *traversal = find_traversal(vm, &call[1]);
    if (traversal) {
        traversal->tag = TAG_EMPTY;
    }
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

/* A step that goes on with a traversal, other than its last. */
static bool continue_in_place(Vm *vm, LuaValue *call, int count)
{
    const LuaValue *list =
        count > 1 && call[1].tag == TAG_TABLE ? find_traversal(vm, call + 1) : NULL;
    if (!list || list->table->array[KEY_LIST_CALLER].integer != caller_of(vm->lua)) {
        return false;
    }
    int64_t done = list->table->array[KEY_LIST_DONE].integer;
    LuaValue pair[2];
    if (!key_list_is_at(list->table, done, &call[2]) ||
        !key_list_step(list->table, call[1].table, done, pair) || layout_is_nil(&pair[0])) {
        return false;
    }
    layout_copy(&call[0], &pair[0]);
    layout_copy(&call[1], &pair[1]);
    return true;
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
    lua_Integer caller = caller_of(lua);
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
    if (direct_call_try(lua, continue_in_place, 2) || direct_call_try(lua, direct_next, 2)) {
        return library_count_results(lua);
    }
    lua_settop(lua, AT_KEY);
    if (lua_isuserdata(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        return next_of_container(lua);
    }
    luaL_checktype(lua, AT_TABLE, LUA_TTABLE);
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
        lua_pushnil(lua);
        set_traversal(lua);
    }
    return count;
}

const DirectCall NEXT_DIRECT_CALLS[] = {
    {library_next, direct_next, 2, DIRECT_RESULTS_VARY},
    {0},
};

void library_open_next(lua_State *lua)
{
    vm_of(lua)->library.traversals = library_register_weak_table(lua, &TRAVERSALS, "k", 0);
    library_push_weak_metatable(lua, "v");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &WEAK_VALUES);
    sandbox_wrap(lua, LUA_GNAME, "next", library_next);
}
