/* Lists, maps and records as scripts see them. A proxy refers to the container itself, so changes
 * are in place and an item stays the same item when others move. Storing a proxy stores a copy. */
#include "script/api/proxies.h"

#include "instance/link_scope.h"
#include "script/api/direct_marshal.h"
#include "script/api/direct_proxies.h"
#include "script/api/direct_values.h"
#include "script/api/handles.h"
#include "script/api/marshal.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/internals/objects.h"
#include "script/vm.h"
#include "types/explain.h"

#include <string.h>

typedef enum EditKind {
    EDIT_ASSIGN,
    EDIT_INSERT,
    EDIT_REMOVE,
    EDIT_REORDER,
} EditKind;

typedef struct Edit {
    EditKind kind;
    uint32_t at;
    String *key; /* Of an item that goes into a map. */
    Value item;
    const Value *reordered; /* All the items. */
} Edit;

static const char PROXY_METATABLE = 0;
static const Column UNWATCHED = {0};

static const Column *owning_column(const Vm *vm, const ProxyOrigin *origin)
{
    if (origin->owner == 0) {
        return &UNWATCHED;
    }
    return &handle_binding(vm, origin->owner)->columns[origin->field];
}

Hold *proxy_push_empty(lua_State *lua, const Type *type, const ProxyOrigin *origin)
{
    ContainerProxy *proxy = lua_newuserdatauv(lua, sizeof *proxy, 0);
    *proxy = (ContainerProxy){type, NULL, owning_column(vm_of(lua), origin), *origin};
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &PROXY_METATABLE);
    lua_setmetatable(lua, -2);
    return holds_add(lua, type);
}

void proxy_fill(lua_State *lua, Hold *hold, Container *container)
{
    ((ContainerProxy *)lua_touserdata(lua, -1))->container = hold->container = container;
}

void proxy_detach(ContainerProxy *proxy)
{
    *proxy = (ContainerProxy){.column = &UNWATCHED};
}

ContainerProxy *proxy_remember(Vm *vm, const Type *type, Container *container,
                               const ProxyOrigin *origin)
{
    if (!vm->anchors.strong) {
        return NULL;
    }
    if (!container->proxy && anchors_new_proxy(vm, type, container)) {
        *(ContainerProxy *)container->proxy =
            (ContainerProxy){type, container, owning_column(vm, origin), *origin};
    }
    return container->proxy;
}

void proxy_push(lua_State *lua, const Type *type, Container *container, const ProxyOrigin *origin)
{
    ContainerProxy *proxy = proxy_remember(vm_of(lua), type, container, origin);
    if (!proxy) {
        proxy_fill(lua, proxy_push_empty(lua, type, origin), container);
        container->references++;
        return;
    }
    LuaThread *thread = layout_thread(lua);
    direct_set(thread->top++, TAG_USERDATA, (uintptr_t)proxy_userdata(proxy));
    if (object_collector_is_due(thread)) {
        /* Lua gives the collector its step after making any object. */
        lua_pushliteral(lua, "");
        lua_pop(lua, 1);
    }
}

void proxy_lend(lua_State *lua, const Type *type, Container *container, const ProxyOrigin *origin)
{
    ContainerProxy *proxy = vm_of(lua)->lent_proxy;
    ASSERT(proxy && origin->owner == 0);
    *proxy = (ContainerProxy){type, container, &UNWATCHED, *origin};
    direct_set(layout_thread(lua)->top++, TAG_USERDATA, (uintptr_t)proxy_userdata(proxy));
}

void proxy_end_loan(Vm *vm)
{
    if (vm->lent_proxy) {
        proxy_detach(vm->lent_proxy);
    }
}

ContainerProxy *proxy_at(lua_State *lua, int index)
{
    ContainerProxy *proxy = lua_touserdata(lua, index);
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index)) {
        return NULL;
    }
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &PROXY_METATABLE);
    bool is_proxy = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return is_proxy ? proxy : NULL;
}

static ContainerProxy *check_current(lua_State *lua, ContainerProxy *proxy)
{
    if (!proxy->type) {
        error_raise(lua, "this was read from the world before a reload; read it again");
    }
    return proxy;
}

ContainerProxy *proxy_check_writable(lua_State *lua, int index)
{
    ASSERT(proxy_at(lua, index));
    ContainerProxy *proxy = check_current(lua, lua_touserdata(lua, index));
    if (proxy->origin.read_only) {
        error_raise(lua, "%s is read-only here; copy what you need into a table",
                    proxy->origin.name);
    }
    vm_world_to_change(lua);
    return proxy;
}

static lua_Integer check_position(lua_State *lua, const ContainerProxy *proxy, int index)
{
    int is_integer = 0;
    lua_Integer position =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_integer) : 0;
    if (!is_integer) {
        argument_error(lua, index, proxy->origin.name, "a whole number for an index");
    }
    return position;
}

/* Whether the key at 2 is there. *at is then its place, or else where it would go. */
static bool locate(lua_State *lua, const ContainerProxy *proxy, uint32_t *at)
{
    if (proxy->type->kind == KIND_LIST) {
        lua_Integer position = check_position(lua, proxy, 2);
        *at = position >= 1 && position <= proxy->container->count + (lua_Integer)1
                  ? (uint32_t)position - 1
                  : NOT_FOUND;
        return *at < proxy->container->count;
    }
    if (lua_type(lua, 2) != LUA_TSTRING) {
        argument_error(lua, 2, proxy->origin.name, "a string for a key");
    }
    size_t length;
    const char *key = lua_tolstring(lua, 2, &length);
    if (proxy->type->kind == KIND_MAP) {
        return container_find_key(proxy->container, key, length, at);
    }
    *at = type_find_field(proxy->type, key, length);
    if (*at == NOT_FOUND) {
        explain_unknown_field(proxy->type, &(FieldPath){.name = proxy->origin.name}, key,
                              error_message(vm_of(lua)));
        error_raise_message(lua);
    }
    return true;
}

/* For a key at 2 that the map lacks: raises if it is one that the map could never have. */
static void check_absent_key(lua_State *lua, const ContainerProxy *proxy)
{
    if (!marshal_check_key(vm_of(lua), 2, proxy->type, &(FieldPath){.name = proxy->origin.name})) {
        error_raise_message(lua);
    }
}

static void push_item(lua_State *lua, const ContainerProxy *proxy, uint32_t at)
{
    ProxyOrigin origin = proxy_origin_of_item(proxy, at);
    marshal_to_lua(lua, type_of_item(proxy->type, at), proxy->container->items[at], &origin);
}

static int index_proxy(lua_State *lua)
{
    if (direct_try_index(lua)) {
        return 1;
    }
    const ContainerProxy *proxy = check_current(lua, lua_touserdata(lua, 1));
    uint32_t at;
    if (locate(lua, proxy, &at)) {
        push_item(lua, proxy, at);
    } else {
        check_absent_key(lua, proxy);
        lua_pushnil(lua);
    }
    return 1;
}

static Value check_item(lua_State *lua, const ContainerProxy *proxy, uint32_t at, int index)
{
    Vm *vm = vm_of(lua);
    LinkScope scope;
    ConvertOptions options = {.resolver = link_scope_init(&scope, vm->instance, RESOURCE_SLOT)};
    FieldPath field_path = {&(FieldPath){.name = proxy->origin.name},
                            proxy->type->kind == KIND_LIST ? NULL : lua_tostring(lua, 2), at + 1};
    Value item;
    if (!marshal_from_lua(vm, index, type_of_item(proxy->type, at), NULL, &options, &field_path,
                          &item)) {
        error_raise_message(lua);
    }
    return item;
}

/* Every change to a container is made here, so that the store learns of each. Takes over the edit's
 * key and item, even if it raises. */
static void apply_edit(lua_State *lua, const ContainerProxy *proxy, Edit edit)
{
    ASSERT(proxy->type && !proxy->origin.read_only);
    Container *container = proxy->container;
    switch (edit.kind) {
    case EDIT_ASSIGN:
        value_release(type_of_item(proxy->type, edit.at), container->items[edit.at]);
        container->items[edit.at] = edit.item;
        break;
    case EDIT_INSERT:
        if (!container_insert(container, edit.at, edit.key, edit.item)) {
            string_release(edit.key);
            value_release(proxy->type->of, edit.item);
            error_raise_out_of_memory(lua);
        }
        break;
    case EDIT_REMOVE:
        value_release(proxy->type->of, container_take(container, edit.at));
        break;
    case EDIT_REORDER:
        for (uint32_t i = 0; i < container->count; i++) {
            container->items[i] = edit.reordered[i];
        }
        break;
    }
    direct_note_edit(vm_of(lua), proxy);
}

static void insert_item(lua_State *lua, const ContainerProxy *proxy, uint32_t at, int index)
{
    Edit edit = {.kind = EDIT_INSERT, .at = at, .item = check_item(lua, proxy, at, index)};
    if (proxy->type->kind == KIND_MAP) {
        if (!marshal_share_string(vm_of(lua), 2, &edit.key)) {
            value_release(proxy->type->of, edit.item);
            error_raise_out_of_memory(lua);
        }
    }
    apply_edit(lua, proxy, edit);
}

static int assign_to_proxy(lua_State *lua)
{
    if (direct_try_assign(lua)) {
        return 0;
    }
    const ContainerProxy *proxy = proxy_check_writable(lua, 1);
    TypeKind kind = proxy->type->kind;
    uint32_t at;
    bool present = locate(lua, proxy, &at);
    if (!present) {
        check_absent_key(lua, proxy);
    }
    bool removes = lua_isnil(lua, 3) &&
                   (kind == KIND_MAP ||
                    (kind == KIND_LIST && (!present || at + 1 == proxy->container->count)));
    if (removes && present) {
        apply_edit(lua, proxy, (Edit){.kind = EDIT_REMOVE, .at = at});
    } else if (present && kind == KIND_LIST && lua_isnil(lua, 3) &&
               !kind_takes_nil(proxy->type->of->kind)) {
        error_raise(lua, "%s[%u] = nil would leave a gap; use table.remove", proxy->origin.name,
                    at + 1);
    } else if (present) {
        apply_edit(lua, proxy,
                   (Edit){.kind = EDIT_ASSIGN, .at = at, .item = check_item(lua, proxy, at, 3)});
    } else if (!removes && at == NOT_FOUND) {
        error_raise(lua, "%s[%lld] would leave a gap: the list has %u items", proxy->origin.name,
                    lua_tointeger(lua, 2), proxy->container->count);
    } else if (!removes) {
        insert_item(lua, proxy, at, 3);
    }
    return 0;
}

static const ContainerProxy *check_list(lua_State *lua, const char *function)
{
    const ContainerProxy *proxy = proxy_check_writable(lua, 1);
    if (proxy->type->kind != KIND_LIST) {
        argument_error(lua, 1, function, "a list");
    }
    return proxy;
}

int proxy_insert(lua_State *lua)
{
    if (direct_call_try(lua, direct_proxy_insert, 0)) {
        return 0;
    }
    const ContainerProxy *proxy = check_list(lua, "table.insert");
    lua_Integer end = proxy->container->count + (lua_Integer)1;
    int arguments = lua_gettop(lua);
    if (arguments != 2 && arguments != 3) {
        error_raise(lua, "table.insert takes a list, an optional position and a value");
    }
    lua_Integer position = arguments == 3 ? check_position(lua, proxy, 2) : end;
    luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
    insert_item(lua, proxy, (uint32_t)position - 1, arguments);
    return 0;
}

int proxy_remove(lua_State *lua)
{
    if (direct_call_try(lua, direct_proxy_remove, 1)) {
        return 1;
    }
    const ContainerProxy *proxy = check_list(lua, "table.remove");
    lua_Integer count = proxy->container->count;
    lua_Integer position = lua_isnoneornil(lua, 2) ? count : check_position(lua, proxy, 2);
    luaL_argcheck(lua, position == count || (position >= 1 && position <= count + 1), 2,
                  "position out of bounds");
    if (position < 1 || position > count) {
        lua_pushnil(lua);
        return 1;
    }
    push_item(lua, proxy, (uint32_t)position - 1);
    apply_edit(lua, proxy, (Edit){.kind = EDIT_REMOVE, .at = (uint32_t)position - 1});
    return 1;
}

/* Moves the items themselves, so that proxies of them stay proxies of the list's items. */
void proxy_permute(lua_State *lua, const uint32_t *positions, size_t count)
{
    const ContainerProxy *proxy = proxy_check_writable(lua, 1);
    if (proxy->container->count != count) {
        error_raise(lua, "the list changed while it was being sorted");
    }
    Value *reordered = lua_newuserdatauv(lua, count * sizeof(Value), 0);
    for (size_t i = 0; i < count; i++) {
        reordered[i] = proxy->container->items[positions[i] - 1];
    }
    apply_edit(lua, proxy, (Edit){.kind = EDIT_REORDER, .reordered = reordered});
}

static int proxy_length(lua_State *lua)
{
    lua_pushinteger(lua, check_current(lua, lua_touserdata(lua, 1))->container->count);
    return 1;
}

/* A map goes on from where its last key is or was, so keys may be removed along the way. */
int proxy_next_item(lua_State *lua)
{
    if (direct_call_try(lua, direct_proxy_step, 2)) {
        return layout_is_nil(layout_thread(lua)->top - 2) ? 0 : 2;
    }
    const ContainerProxy *proxy = check_current(lua, lua_touserdata(lua, lua_upvalueindex(1)));
    uint32_t at = 0;
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) {
        bool present = locate(lua, proxy, &at);
        at += present;
    }
    if (proxy->type->kind == KIND_MAP) {
        size_t length;
        const char *key = lua_tolstring(lua, 2, &length);
        at = container_next_key(proxy->container, key, length);
    }
    if (at >= proxy->container->count) {
        return 0;
    }
    if (proxy->type->kind == KIND_LIST) {
        lua_pushinteger(lua, at + 1);
    } else if (proxy->type->kind == KIND_MAP) {
        marshal_push_string(lua, proxy->container->keys[at]);
    } else {
        lua_pushstring(lua, proxy->type->fields[at].name);
    }
    push_item(lua, proxy, at);
    return 2;
}

static int proxy_pairs(lua_State *lua)
{
    lua_settop(lua, 1);
    lua_pushcclosure(lua, proxy_next_item, 1);
    return 1;
}

static int proxies_equal(lua_State *lua)
{
    const ContainerProxy *a = proxy_at(lua, 1);
    const ContainerProxy *b = proxy_at(lua, 2);
    lua_pushboolean(lua, a && b && a->container && a->container == b->container);
    return 1;
}

static int proxy_to_string(lua_State *lua)
{
    const ContainerProxy *proxy = check_current(lua, lua_touserdata(lua, 1));
    Buffer *text = &vm_of(lua)->text;
    buffer_clear(text);
    value_describe(text, proxy->type, (Value){.container = proxy->container});
    return vm_push_text(lua, text);
}

const DirectCall PROXY_DIRECT_CALLS[] = {
    {proxy_next_item, direct_proxy_step, 2, DIRECT_RESULTS_VARY},
    {0},
};

void proxy_open(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"__index", index_proxy},
                                         {"__newindex", assign_to_proxy},
                                         {"__len", proxy_length},
                                         {"__pairs", proxy_pairs},
                                         {"__eq", proxies_equal},
                                         {"__tostring", proxy_to_string},
                                         {NULL, NULL}};
    vm_new_metatable(lua, "container", functions);
    Vm *vm = vm_of(lua);
    vm->proxy_metatable = lua_topointer(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &PROXY_METATABLE);
    holds_open(lua);
    if (vm->anchors.strong) {
        vm->lent_proxy = vm_allocate(lua, sizeof(ContainerProxy));
        proxy_userdata(vm->lent_proxy)->metatable = (LuaTable *)vm->proxy_metatable;
        proxy_end_loan(vm);
    }
}
