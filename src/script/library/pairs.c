/* `pairs`, made to give the same order in every run. Lua's own depends on a hash seed. A loop
 * visits the keys that its table had when it began, less those that have been cleared.
 *
 * The iterator's upvalues are a key list and a state. It goes by its arguments, so tables with the
 * same keys share one, through a weak cache. If it is used for anything but the one loop that
 * `pairs` has just checked it for, it becomes `next` for good. */
#include "script/api/direct_proxies.h"
#include "script/compiler/bytecode.h"
#include "script/errors.h"
#include "script/library/key_list.h"
#include "script/library/library.h"
#include "script/sandbox.h"
#include "script/vm.h"

enum {
    UPVALUE_LIST,
    UPVALUE_STATE, /* The table until the first step, and then nil. True once it is `next`. */
    UPVALUE_COUNT,
};

enum {
    CACHE_BITS = 9,
};

static const char ITERATORS = 0;

static int iterate(lua_State *lua);

static uint32_t cache_index(uint64_t hash)
{
    return (uint32_t)((hash ^ hash >> 29) * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS));
}

static LuaCClosure *cached_iterator(const Vm *vm, uint32_t index)
{
    const LuaValue *cell = &vm->library.iterators->array[index];
    if (cell->tag != TAG_C_CLOSURE || cell->c_closure->upvalues[UPVALUE_STATE].tag == TAG_TRUE) {
        return NULL;
    }
    return cell->c_closure;
}

static LuaTable *list_of(const LuaCClosure *iterator)
{
    return iterator ? iterator->upvalues[UPVALUE_LIST].table : NULL;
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
    LuaValue upvalues[] = {{.table = list, .tag = TAG_TABLE}, {.tag = TAG_NIL}};
    LuaCClosure *iterator = object_new_c_closure(thread, iterate, upvalues, UPVALUE_COUNT);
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
    if (count < 1 || call[1].tag != TAG_TABLE) {
        return direct_proxy_pairs(vm, call, count);
    }
    const LuaTable *table = call[1].table;
    if (table->metatable && layout_field(table->metatable, vm->library.pairs_key)) {
        return false;
    }
    LuaCClosure *iterator =
        find_iterator(vm, table, !object_collector_is_due(layout_thread(vm->lua)));
    if (!iterator || object_needs_barrier(iterator, &call[1])) {
        return false;
    }
    layout_copy(&iterator->upvalues[UPVALUE_STATE], &call[1]);
    layout_copy(&call[0], &(LuaValue){.c_closure = iterator, .tag = TAG_C_CLOSURE});
    call[2].tag = TAG_NIL;
    return true;
}

/* For the table at 1. */
static void push_iterator(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (!vm->knows_layout) {
        key_list_push_new(lua, 1);
        lua_pushnil(lua);
        lua_pushcclosure(lua, iterate, UPVALUE_COUNT);
        return;
    }
    const LuaTable *table = lua_topointer(lua, 1);
    if (!library_push_made(lua, find_iterator(vm, table, true), TAG_C_CLOSURE)) {
        error_check_memory(lua,
                           library_push_made(lua, find_iterator(vm, table, true), TAG_C_CLOSURE));
    }
}

/* Around an iterator that a script may keep, so that it also steps when called without its table.
 * Upvalues: that iterator, the table, and the last key, or this function once all are done. */
static int iterate_kept(lua_State *lua)
{
    int last = lua_upvalueindex(3);
    lua_settop(lua, 2);
    if (!lua_istable(lua, 1)) {
        if (lua_tocfunction(lua, last) == iterate_kept) {
            lua_pushnil(lua);
            return 1;
        }
        lua_copy(lua, lua_upvalueindex(2), 1);
        lua_copy(lua, last, 2);
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 2, 2);
    if (lua_isnil(lua, 1)) {
        lua_pushcfunction(lua, iterate_kept);
        lua_replace(lua, last);
        return 1;
    }
    lua_copy(lua, 1, last);
    return 2;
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
    if (!lua_isnoneornil(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pop(lua, 1);
        return sandbox_call_original(lua);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    push_iterator(lua);
    lua_pushvalue(lua, 1);
    lua_setupvalue(lua, -2, UPVALUE_STATE + 1);
    if (!starts_loop) {
        lua_pushvalue(lua, 1);
        lua_pushnil(lua);
        lua_pushcclosure(lua, iterate_kept, 3);
    }
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

static NOINLINE bool step_by_search(LuaValue *call)
{
    LuaTable *list = call->c_closure->upvalues[UPVALUE_LIST].table;
    LuaValue *state = &call->c_closure->upvalues[UPVALUE_STATE];
    int64_t done = -1;
    if (layout_is_nil(&call[2])) {
        done = state->tag == TAG_TABLE && state->table == call[1].table ? 0 : -1;
    } else if (state->tag == TAG_NIL) {
        done = key_list_locate(list, &call[2]);
    }
    if (done < 0 || !key_list_step(list, call[1].table, done, call)) {
        return false;
    }
    state->tag = TAG_NIL;
    return true;
}

static bool direct_iterate(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count < 2 || call[1].tag != TAG_TABLE) {
        return false;
    }
    LuaTable *list = call->c_closure->upvalues[UPVALUE_LIST].table;
    LuaValue *state = &call->c_closure->upvalues[UPVALUE_STATE];
    if (state->tag == TAG_NIL) {
        int64_t done = list->array[KEY_LIST_DONE].integer;
        if (key_list_is_at(list, done, &call[2]) &&
            key_list_step_by_hint(list, call[1].table, done, call)) {
            return true;
        }
    } else if (state->tag == TAG_TABLE && state->table == call[1].table &&
               layout_is_nil(&call[2]) && key_list_step_by_hint(list, call[1].table, 0, call)) {
        state->tag = TAG_NIL;
        return true;
    }
    return step_by_search(call);
}

/* How many of the iterator's keys are done, or -1 if the call is no step of its loop. */
static lua_Integer locate_step(lua_State *lua, int list, int state)
{
    if (!lua_istable(lua, 1)) {
        return -1;
    }
    if (lua_isnil(lua, 2)) {
        return lua_rawequal(lua, state, 1) ? 0 : -1;
    }
    if (!lua_isnil(lua, state)) {
        return -1;
    }
    lua_Integer done = key_list_get(lua, list, KEY_LIST_DONE);
    if (key_list_ends_with(lua, list, done, 2)) {
        return done;
    }
    done = key_list_search(lua, list, 2);
    return key_list_ends_with(lua, list, done, 2) ? done : -1;
}

static int iterate(lua_State *lua)
{
    if (direct_call_try(lua, direct_iterate, 2)) {
        return library_count_results(lua);
    }
    int list = lua_upvalueindex(UPVALUE_LIST + 1);
    int state = lua_upvalueindex(UPVALUE_STATE + 1);
    lua_settop(lua, 2);
    lua_Integer done = locate_step(lua, list, state);
    if (done < 0) {
        lua_pushboolean(lua, true);
        lua_replace(lua, state);
        return library_next(lua);
    }
    lua_pushnil(lua);
    lua_replace(lua, state);
    return key_list_push_pair(lua, list, 1, done);
}

const DirectCall PAIRS_DIRECT_CALLS[] = {
    {ordered_pairs, direct_pairs, 3, DIRECT_ONLY_STARTS_LOOP},
    {iterate, direct_iterate, 2, DIRECT_RESULTS_VARY},
    {0},
};

void library_open_pairs(lua_State *lua)
{
    Library *library = &vm_of(lua)->library;
    library->iterators = library_register_weak_table(lua, &ITERATORS, "v", 1 << CACHE_BITS);
    sandbox_wrap(lua, LUA_GNAME, "pairs", ordered_pairs);
}
