#include "script/api/list_loops.h"

#include "script/api/direct_marshal.h"
#include "script/errors.h"
#include "script/internals/objects.h"
#include "script/sandbox.h"

enum {
    UPVALUE_LIST = 1,
    UPVALUE_LOOP,
    UPVALUE_KEPT, /* Proxies of the items that are containers, so that no address is reused. */
};

typedef struct ListLoop {
    uint32_t count;
    uint32_t passed;
    uint32_t next_at;    /* Where the next item is, if nothing has moved. */
    uint32_t last_count; /* The list's at the last step. */
    Value items[];
} ListLoop;

bool list_loops_apply_to(const Vm *vm, const ContainerProxy *proxy)
{
    if (!proxy || !proxy->type || proxy->type->kind != KIND_LIST || !proxy->type->holds_entities ||
        proxy->origin.owner == 0) {
        return false;
    }
    const Schema *schema = handle_binding(vm, proxy->origin.owner)->schema;
    return schema->record.fields[proxy->origin.field].on_target_destroyed == LINK_REMOVE_ITEM;
}

/* An item is an entity or a container, so its bits tell which it is. One entity may be listed
 * several times, and its nth place then stands for its nth place now. */
static uint32_t search(const ListLoop *loop, const Container *list, uint32_t item)
{
    int64_t bits = loop->items[item].integer;
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < item; i++) {
        earlier += loop->items[i].integer == bits;
    }
    uint32_t found = NOT_FOUND;
    for (uint32_t at = 0; at < list->count; at++) {
        if (list->items[at].integer == bits) {
            found = at;
            if (earlier-- == 0) {
                break;
            }
        }
    }
    return found;
}

/* The place of the next item that is still there, or NOT_FOUND. It moves the loop up to that. */
static uint32_t find_next(const Vm *vm, const ContainerProxy *proxy, ListLoop *loop)
{
    const Container *list = proxy->container;
    for (; loop->passed < loop->count; loop->passed++) {
        Value item = loop->items[loop->passed];
        if (proxy->type->of->kind == KIND_ENTITY && !store_alive(vm->store, item.entity)) {
            continue;
        }
        uint32_t at = loop->next_at;
        if (list->count != loop->last_count || at >= list->count ||
            list->items[at].integer != item.integer) {
            at = search(loop, list, loop->passed);
        }
        if (at != NOT_FOUND) {
            return at;
        }
    }
    return NOT_FOUND;
}

static void pass(ListLoop *loop, const Container *list, uint32_t at)
{
    loop->passed++;
    loop->next_at = at + 1;
    loop->last_count = list->count;
}

static bool direct_step(Vm *vm, LuaValue *call, int count)
{
    (void)count;
    const LuaValue *upvalues = call->c_closure->upvalues;
    const ContainerProxy *proxy = proxy_in(vm, &upvalues[UPVALUE_LIST - 1]);
    ListLoop *loop = (ListLoop *)upvalues[UPVALUE_LOOP - 1].userdata->bytes;
    if (!proxy || !proxy->type) {
        return false;
    }
    uint32_t at = find_next(vm, proxy, loop);
    if (at == NOT_FOUND) {
        call[0].tag = call[1].tag = TAG_NIL;
        return true;
    }
    LuaValue item = {0};
    if (!direct_to_lua(vm, proxy->type->of, proxy->container->items[at], &item)) {
        return false;
    }
    pass(loop, proxy->container, at);
    direct_set(&call[0], TAG_INTEGER, at + 1);
    layout_copy(&call[1], &item);
    return true;
}

static int step(lua_State *lua)
{
    const ContainerProxy *proxy = lua_touserdata(lua, lua_upvalueindex(UPVALUE_LIST));
    ListLoop *loop = lua_touserdata(lua, lua_upvalueindex(UPVALUE_LOOP));
    if (!proxy->type) {
        error_raise(lua, "this was read from the world before a reload; read it again");
    }
    uint32_t at = find_next(vm_of(lua), proxy, loop);
    if (at == NOT_FOUND) {
        return 0;
    }
    pass(loop, proxy->container, at);
    lua_pushinteger(lua, at + 1);
    lua_geti(lua, lua_upvalueindex(UPVALUE_LIST), at + 1);
    return 2;
}

static size_t size_for(const Container *list)
{
    return sizeof(ListLoop) + list->count * sizeof(Value);
}

static void start(ListLoop *loop, const Container *list)
{
    *loop = (ListLoop){.count = list->count, .last_count = list->count};
    for (uint32_t i = 0; i < loop->count; i++) {
        loop->items[i] = list->items[i];
    }
}

bool list_loops_begin_directly(Vm *vm, LuaValue *call)
{
    const ContainerProxy *proxy = proxy_in(vm, &call[1]);
    LuaThread *thread = layout_thread(vm->lua);
    if (kind_is_container(proxy->type->of->kind) || object_collector_is_due(thread)) {
        return false;
    }
    LuaUserdata *loop = object_new_userdata(thread, size_for(proxy->container));
    if (!loop) {
        return false;
    }
    start((ListLoop *)loop->bytes, proxy->container);
    LuaValue upvalues[] = {call[1], {.userdata = loop, .tag = TAG_USERDATA}};
    LuaCClosure *iterator = object_new_c_closure(thread, step, upvalues, COUNT_OF(upvalues));
    if (!iterator) {
        return false;
    }
    direct_set(&call[0], TAG_C_CLOSURE, (uintptr_t)iterator);
    call[1].tag = call[2].tag = TAG_NIL;
    return true;
}

/* Returns the iterator for the proxy at 1, and two nils. */
static int begin_loop(lua_State *lua)
{
    const ContainerProxy *proxy = lua_touserdata(lua, 1);
    const Container *list = proxy->container;
    lua_settop(lua, 1);
    ListLoop *loop = lua_newuserdatauv(lua, size_for(list), 0);
    start(loop, list);
    if (kind_is_container(proxy->type->of->kind)) {
        lua_createtable(lua, (int)loop->count, 0);
        for (uint32_t i = 1; i <= loop->count; i++) {
            lua_geti(lua, 1, i);
            lua_rawseti(lua, UPVALUE_KEPT, i);
        }
    }
    lua_pushcclosure(lua, step, lua_gettop(lua));
    lua_settop(lua, 3);
    return 3;
}

/* For anything else it does as Lua's does. Its upvalue is Lua's iterator. */
static bool direct_ipairs(Vm *vm, LuaValue *call, int count)
{
    if (count < 1) {
        return false;
    }
    if (call[1].tag != TAG_TABLE && list_loops_apply_to(vm, proxy_in(vm, &call[1]))) {
        return list_loops_begin_directly(vm, call);
    }
    layout_copy(&call[0], &call->c_closure->upvalues[0]);
    direct_set(&call[2], TAG_INTEGER, 0);
    return true;
}

static int ipairs(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (list_loops_apply_to(vm_of(lua), proxy_at(lua, 1))) {
        return begin_loop(lua);
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

/* Its upvalue is the proxies' own `__pairs`. */
static int pairs_of_proxy(lua_State *lua)
{
    if (list_loops_apply_to(vm_of(lua), lua_touserdata(lua, 1))) {
        return begin_loop(lua);
    }
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

const DirectCall LIST_LOOP_DIRECT_CALLS[] = {
    {ipairs, direct_ipairs, 3, 0},
    {step, direct_step, 2, DIRECT_RESULTS_VARY},
    {0},
};

static bool removes_items(const Catalog *catalog, SchemaKind kind)
{
    for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
        const Type *record = &catalog->schemas[kind].items[i]->record;
        for (uint32_t j = 0; j < record->count; j++) {
            if (record->fields[j].on_target_destroyed == LINK_REMOVE_ITEM) {
                return true;
            }
        }
    }
    return false;
}

void list_loops_open(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    if (!vm->is_console && !removes_items(&vm->definition->catalog, SCHEMA_COMPONENT) &&
        !removes_items(&vm->definition->catalog, SCHEMA_RESOURCE)) {
        return;
    }
    lua_getglobal(lua, "ipairs");
    lua_newtable(lua);
    lua_call(lua, 1, 1);
    lua_pushcclosure(lua, ipairs, 1);
    sandbox_set_global(lua, "ipairs");
    luaL_getmetatable(lua, "container");
    lua_getfield(lua, -1, "__pairs");
    lua_pushcclosure(lua, pairs_of_proxy, 1);
    lua_setfield(lua, -2, "__pairs");
    lua_pop(lua, 1);
}
