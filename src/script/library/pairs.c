/* `pairs`, made to give the same order in every run. Lua's own depends on a hash seed. A loop
 * visits the keys that its table had when it began, less those that have been cleared.
 *
 * Tables with the same keys share a key list, through a weak cache. No script can get at the
 * iterator of a `for` over `pairs(t)`, so that goes by its arguments alone, and is shared too. Any
 * other call of `pairs` gets an iterator of its own. */
#include "script/api/constants.h"
#include "script/api/direct_proxies.h"
#include "script/api/list_loops.h"
#include "script/compiler/bytecode.h"
#include "script/errors.h"
#include "script/library/key_list.h"
#include "script/library/library.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <math.h>

/* The upvalues of an iterator that a script may keep. */
enum {
    KEPT_LIST, /* Nil once it has been used for anything but one pass over its table. */
    KEPT_TABLE,
    KEPT_LAST_KEY, /* Nil at first. After the last it is a NaN, which no key is. */
    KEPT_COUNT,
};

enum {
    CACHE_BITS = 9,
};

static const char ITERATORS = 0;

static uint32_t cache_index(uint64_t hash)
{
    return (uint32_t)((hash ^ hash >> 29) * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS));
}

static LuaCClosure *cached_iterator(const Vm *vm, uint32_t index)
{
    const LuaValue *cell = &vm->library.iterators->array[index];
    return cell->tag == TAG_C_CLOSURE ? cell->c_closure : NULL;
}

static LuaTable *list_of(const LuaCClosure *iterator)
{
    return iterator ? iterator->upvalues[0].table : NULL;
}

/* `earlier` is what the cache had in its place, or NULL. NULL when memory ran out. */
static NOINLINE LuaCClosure *new_iterator(Vm *vm, const LuaTable *table, KeySurvey survey,
                                          const LuaCClosure *earlier)
{
    LuaThread *thread = layout_thread(vm->lua);
    LuaTable *list = key_list_new(vm, table, survey, list_of(earlier));
    if (!list) {
        return NULL;
    }
    LuaValue upvalue = {.table = list, .tag = TAG_TABLE};
    LuaCClosure *iterator = object_new_c_closure(thread, library_pairs_step, &upvalue, 1);
    if (iterator) {
        object_set_item(thread, vm->library.iterators, cache_index(survey.hash),
                        &(LuaValue){.c_closure = iterator, .tag = TAG_C_CLOSURE});
    }
    return iterator;
}

static ALWAYS_INLINE LuaCClosure *find_iterator(Vm *vm, const LuaTable *table, bool may_allocate)
{
    KeySurvey survey = key_list_survey(table);
    LuaCClosure *iterator = cached_iterator(vm, cache_index(survey.hash));
    if (iterator && key_list_matches(list_of(iterator), table, survey)) {
        return iterator;
    }
    return may_allocate ? new_iterator(vm, table, survey, iterator) : NULL;
}

static bool direct_pairs(Vm *vm, LuaValue *call, int count)
{
    if (count < 1) {
        return false;
    }
    if (call[1].tag != TAG_TABLE) {
        if (list_loops_apply_to(vm, proxy_in(vm, &call[1]))) {
            return list_loops_begin_directly(vm, call);
        }
        return direct_proxy_pairs(vm, call, count);
    }
    LuaTable *table = call[1].table;
    if (table->metatable && layout_field(table->metatable, vm->library.pairs_key)) {
        /* A loop's state is as hidden as its iterator, so it may be a constant's real table. */
        const LuaValue *contents = constants_api_contents(table);
        if (!contents) {
            return false;
        }
        table = contents->table;
    }
    LuaCClosure *iterator =
        find_iterator(vm, table, !object_collector_is_due(layout_thread(vm->lua)));
    if (!iterator) {
        return false;
    }
    layout_copy(&call[0], &(LuaValue){.c_closure = iterator, .tag = TAG_C_CLOSURE});
    call[1].table = table;
    call[2].tag = TAG_NIL;
    return true;
}

/* For the table at 1. */
static void push_iterator(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (!vm->knows_layout) {
        key_list_push_new(lua, 1);
        lua_pushcclosure(lua, library_pairs_step, 1);
        return;
    }
    const LuaTable *table = lua_topointer(lua, 1);
    if (!library_push_made(lua, find_iterator(vm, table, true), TAG_C_CLOSURE)) {
        error_check_memory(lua,
                           library_push_made(lua, find_iterator(vm, table, true), TAG_C_CLOSURE));
    }
}

static NOINLINE bool step_by_search(LuaTable *list, LuaValue *call)
{
    int64_t done = layout_is_nil(&call[2]) ? 0 : key_list_locate(list, &call[2]);
    return done >= 0 && key_list_step(list, call[1].table, done, call);
}

static ALWAYS_INLINE bool step_in_place(LuaTable *list, LuaValue *call)
{
    int64_t done = layout_is_nil(&call[2]) ? 0 : list->array[KEY_LIST_DONE].integer;
    if ((layout_is_nil(&call[2]) || key_list_is_at(list, done, &call[2])) &&
        key_list_step_by_hint(list, call[1].table, done, call)) {
        return true;
    }
    return step_by_search(list, call);
}

static bool direct_step(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    (void)count;
    ASSERT(count == 2 && call[1].tag == TAG_TABLE);
    return step_in_place(list_of(call->c_closure), call);
}

/* How many of the list's keys are done, with the one at 2 as the last. -1 if it lacks that. */
static lua_Integer locate_step(lua_State *lua, int list)
{
    if (lua_isnil(lua, 2)) {
        return 0;
    }
    lua_Integer done = key_list_get(lua, list, KEY_LIST_DONE);
    if (key_list_ends_with(lua, list, done, 2)) {
        return done;
    }
    done = key_list_search(lua, list, 2);
    return key_list_ends_with(lua, list, done, 2) ? done : -1;
}

int library_pairs_step(lua_State *lua)
{
    if (direct_call_try(lua, direct_step, 2)) {
        return library_count_results(lua);
    }
    lua_Integer done = locate_step(lua, lua_upvalueindex(1));
    ASSERT(done >= 0);
    return key_list_push_pair(lua, lua_upvalueindex(1), 1, done);
}

/* A step of the pass that the iterator was made for, with the table given. */
static bool direct_kept_step(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    LuaCClosure *iterator = call->c_closure;
    LuaValue *kept = iterator->upvalues;
    if (count < 2 || call[1].tag != TAG_TABLE || call[1].table != kept[KEPT_TABLE].table ||
        kept[KEPT_LIST].tag != TAG_TABLE ||
        layout_is_nil(&call[2]) != layout_is_nil(&kept[KEPT_LAST_KEY]) ||
        !step_in_place(kept[KEPT_LIST].table, call)) {
        return false;
    }
    /* It needs no barrier, since the list has the key too. */
    layout_copy(&kept[KEPT_LAST_KEY],
                layout_is_nil(call) ? &(LuaValue){.real = NAN, .tag = TAG_FLOAT} : call);
    return true;
}

/* Pushes a key and its value, or nil, and returns how many. */
static int push_kept_pair(lua_State *lua)
{
    int list = lua_upvalueindex(KEPT_LIST + 1);
    bool is_first = lua_isnil(lua, lua_upvalueindex(KEPT_LAST_KEY + 1));
    if (lua_istable(lua, list) && lua_rawequal(lua, 1, lua_upvalueindex(KEPT_TABLE + 1)) &&
        lua_isnil(lua, 2) == is_first) {
        lua_Integer done = locate_step(lua, list);
        if (done >= 0) {
            return key_list_push_pair(lua, list, 1, done);
        }
    }
    lua_pushnil(lua);
    lua_replace(lua, list);
    lua_pushcfunction(lua, library_next);
    lua_insert(lua, 1);
    lua_call(lua, 2, LUA_MULTRET);
    return lua_gettop(lua);
}

/* It works as `next` does, and also steps when it is called without its table. */
static int kept_step(lua_State *lua)
{
    if (direct_call_try(lua, direct_kept_step, 2)) {
        return library_count_results(lua);
    }
    int last = lua_upvalueindex(KEPT_LAST_KEY + 1);
    lua_settop(lua, 2);
    if (!lua_istable(lua, 1)) {
        if (!lua_rawequal(lua, last, last)) {
            lua_pushnil(lua);
            return 1;
        }
        lua_copy(lua, lua_upvalueindex(KEPT_TABLE + 1), 1);
        lua_copy(lua, last, 2);
    }
    int count = push_kept_pair(lua);
    if (count == 2) {
        lua_copy(lua, -2, last);
    } else {
        lua_pushnumber(lua, NAN);
        lua_replace(lua, last);
    }
    return count;
}

static bool is_called_by_loop(lua_State *lua)
{
    if (!vm_of(lua)->knows_layout) {
        return false;
    }
    const LuaCall *call = layout_thread(lua)->call;
    return !(call->previous->status & CALL_IS_C) &&
           bytecode_call_starts_loop(call->wanted, call->previous->next_instruction);
}

static int ordered_pairs(lua_State *lua)
{
    bool starts_loop = is_called_by_loop(lua);
    if (starts_loop && direct_call_try(lua, direct_pairs, 3)) {
        return 3;
    }
    if (starts_loop) {
        constants_api_unwrap(lua, 1);
    }
    if (!lua_isnoneornil(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pop(lua, 1);
        return sandbox_call_original(lua);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    push_iterator(lua);
    if (!starts_loop) {
        lua_getupvalue(lua, -1, 1);
        lua_pushvalue(lua, 1);
        lua_pushnil(lua);
        lua_pushcclosure(lua, kept_step, KEPT_COUNT);
    }
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

const DirectCall PAIRS_DIRECT_CALLS[] = {
    {ordered_pairs, direct_pairs, 3, DIRECT_ONLY_STARTS_LOOP},
    {library_pairs_step, direct_step, 2, DIRECT_RESULTS_VARY},
    {kept_step, direct_kept_step, 2, DIRECT_RESULTS_VARY},
    {0},
};

void library_open_pairs(lua_State *lua)
{
    Library *library = &vm_of(lua)->library;
    library->iterators = library_register_weak_table(lua, &ITERATORS, "v", 1 << CACHE_BITS);
    sandbox_wrap(lua, LUA_GNAME, "pairs", ordered_pairs);
}
