/* Lists, maps and records as scripts see them. A view refers to the container itself, so changes
 * are in place and an item stays the same item when others move. Storing a view stores a copy. */
#include "instance/link_scope.h"
#include "script/api/handles.h"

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

static const char VIEW_METATABLE = 0;

ContainerProxy *push_empty_view(lua_State *lua, const Type *type, const ProxyOrigin *origin)
{
    Vm *vm = vm_of(lua);
    ContainerProxy *view = lua_newuserdatauv(lua, sizeof *view, 0);
    *view = (ContainerProxy){type, NULL, *origin, vm->views, &vm->views};
    if (view->next) {
        view->next->link = &view->next;
    }
    vm->views = view;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &VIEW_METATABLE);
    lua_setmetatable(lua, -2);
    return view;
}

static void release(ContainerProxy *view)
{
    if (view->type) {
        value_release(view->type, (Value){.container = view->container});
        *view->link = view->next;
        if (view->next) {
            view->next->link = view->link;
        }
        *view = (ContainerProxy){0};
    }
}

void vm_release_views(Vm *vm)
{
    while (vm->views) {
        release(vm->views);
    }
}

static int collect(lua_State *lua)
{
    release(lua_touserdata(lua, 1));
    return 0;
}

ContainerProxy *to_view(lua_State *lua, int index)
{
    ContainerProxy *view = lua_touserdata(lua, index);
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index)) {
        return NULL;
    }
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &VIEW_METATABLE);
    bool is_view = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return is_view ? view : NULL;
}

static ContainerProxy *check_current(lua_State *lua, ContainerProxy *view)
{
    if (!view->type) {
        vm_error(lua, "this was read from the world before a reload; read it again");
    }
    return view;
}

ContainerProxy *check_view_to_change(lua_State *lua, int index)
{
    ContainerProxy *view = check_current(lua, lua_touserdata(lua, index));
    if (view->origin.read_only) {
        vm_error(lua, "%s is read-only here; copy what you need into a table", view->origin.name);
    }
    vm_world_to_change(lua);
    return view;
}

static lua_Integer check_position(lua_State *lua, const ContainerProxy *view, int index)
{
    int is_integer = 0;
    lua_Integer position =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_integer) : 0;
    if (!is_integer) {
        vm_argument_error(lua, index, view->origin.name, "a whole number for an index");
    }
    return position;
}

/* Whether the key at 2 is there. *at is then its place, or else where it would go. */
static bool locate(lua_State *lua, const ContainerProxy *view, uint32_t *at)
{
    if (view->type->kind == KIND_LIST) {
        lua_Integer position = check_position(lua, view, 2);
        *at = position >= 1 && position <= view->container->count + (lua_Integer)1
                  ? (uint32_t)position - 1
                  : NOT_FOUND;
        return *at < view->container->count;
    }
    if (lua_type(lua, 2) != LUA_TSTRING) {
        vm_argument_error(lua, 2, view->origin.name, "a string for a key");
    }
    size_t length;
    const char *key = lua_tolstring(lua, 2, &length);
    if (view->type->kind == KIND_MAP) {
        return container_find_key(view->container, key, length, at);
    }
    *at = type_find_field(view->type, key, length);
    if (*at == NOT_FOUND) {
        explain_unknown_field(view->type, &(FieldPath){.name = view->origin.name}, key,
                              vm_message(vm_of(lua)));
        vm_raise(lua);
    }
    return true;
}

static void push_item(lua_State *lua, const ContainerProxy *view, uint32_t at)
{
    ProxyOrigin origin = view->origin;
    if (view->type->kind == KIND_RECORD) {
        origin.name = view->type->fields[at].name;
    }
    push_value(lua, type_of_item(view->type, at), view->container->items[at], &origin);
}

static int index_view(lua_State *lua)
{
    const ContainerProxy *view = check_current(lua, lua_touserdata(lua, 1));
    uint32_t at;
    if (locate(lua, view, &at)) {
        push_item(lua, view, at);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static Value check_item(lua_State *lua, const ContainerProxy *view, uint32_t at, int index)
{
    Vm *vm = vm_of(lua);
    LinkScope scope;
    ConvertOptions options = {.resolver = link_scope_init(&scope, vm->instance, RESOURCE_SLOT)};
    FieldPath field_path = {&(FieldPath){.name = view->origin.name},
                            view->type->kind == KIND_LIST ? NULL : lua_tostring(lua, 2), at + 1};
    Value item;
    if (!take_value(vm, index, type_of_item(view->type, at), NULL, &options, &field_path, &item)) {
        vm_raise(lua);
    }
    return item;
}

/* A proxy may outlive its owner, and then changes only a container that the world has let go. */
static void note_write(const Vm *vm, const ProxyOrigin *origin)
{
    if (origin->owner == 0) {
        return;
    }
    const SchemaBinding *binding = binding_of(vm, origin->owner);
    if (handle_is_present(vm, binding, origin->owner)) {
        uint32_t slot = entity_slot(origin->owner);
        store_note_write(vm->store, binding->pool, origin->field, slot,
                         pool_row(binding->pool, slot));
    }
}

/* Every change to a container is made here, so that the store learns of each. Takes over the edit's
 * key and item, even if it raises. */
static void apply_edit(lua_State *lua, const ContainerProxy *view, Edit edit)
{
    ASSERT(view->type && !view->origin.read_only);
    Container *container = view->container;
    switch (edit.kind) {
    case EDIT_ASSIGN:
        value_release(type_of_item(view->type, edit.at), container->items[edit.at]);
        container->items[edit.at] = edit.item;
        break;
    case EDIT_INSERT:
        if (!container_insert(container, edit.at, edit.key, edit.item)) {
            string_release(edit.key);
            value_release(view->type->of, edit.item);
            vm_raise_out_of_memory(lua);
        }
        break;
    case EDIT_REMOVE:
        value_release(view->type->of, container_take(container, edit.at));
        break;
    case EDIT_REORDER:
        for (uint32_t i = 0; i < container->count; i++) {
            container->items[i] = edit.reordered[i];
        }
        break;
    }
    note_write(vm_of(lua), &view->origin);
}

static void insert_item(lua_State *lua, const ContainerProxy *view, uint32_t at, int index)
{
    Edit edit = {.kind = EDIT_INSERT, .at = at, .item = check_item(lua, view, at, index)};
    if (view->type->kind == KIND_MAP) {
        size_t length;
        const char *name = lua_tolstring(lua, 2, &length);
        if (!string_create(vm_of(lua)->host->memory, name, length, &edit.key)) {
            value_release(view->type->of, edit.item);
            vm_raise_out_of_memory(lua);
        }
    }
    apply_edit(lua, view, edit);
}

static bool takes_nil(const Type *type)
{
    return type->kind == KIND_ENTITY || type->kind == KIND_PREFAB;
}

static int assign_to_view(lua_State *lua)
{
    const ContainerProxy *view = check_view_to_change(lua, 1);
    TypeKind kind = view->type->kind;
    uint32_t at;
    bool present = locate(lua, view, &at);
    bool removes =
        lua_isnil(lua, 3) &&
        (kind == KIND_MAP || (kind == KIND_LIST && (!present || at + 1 == view->container->count)));
    if (removes && present) {
        apply_edit(lua, view, (Edit){.kind = EDIT_REMOVE, .at = at});
    } else if (present && kind == KIND_LIST && lua_isnil(lua, 3) && !takes_nil(view->type->of)) {
        vm_error(lua, "%s[%u] = nil would leave a gap; use table.remove", view->origin.name,
                 at + 1);
    } else if (present) {
        apply_edit(lua, view,
                   (Edit){.kind = EDIT_ASSIGN, .at = at, .item = check_item(lua, view, at, 3)});
    } else if (!removes && at == NOT_FOUND) {
        vm_error(lua, "%s[%lld] would leave a gap: the list has %u items", view->origin.name,
                 lua_tointeger(lua, 2), view->container->count);
    } else if (!removes) {
        insert_item(lua, view, at, 3);
    }
    return 0;
}

static const ContainerProxy *check_list(lua_State *lua, const char *function)
{
    const ContainerProxy *view = check_view_to_change(lua, 1);
    if (view->type->kind != KIND_LIST) {
        vm_argument_error(lua, 1, function, "a list");
    }
    return view;
}

int view_insert(lua_State *lua)
{
    const ContainerProxy *view = check_list(lua, "table.insert");
    lua_Integer end = view->container->count + (lua_Integer)1;
    int arguments = lua_gettop(lua);
    if (arguments != 2 && arguments != 3) {
        vm_error(lua, "table.insert takes a list, an optional position and a value");
    }
    lua_Integer position = arguments == 3 ? check_position(lua, view, 2) : end;
    luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
    insert_item(lua, view, (uint32_t)position - 1, arguments);
    return 0;
}

int view_remove(lua_State *lua)
{
    const ContainerProxy *view = check_list(lua, "table.remove");
    lua_Integer count = view->container->count;
    lua_Integer position = lua_isnoneornil(lua, 2) ? count : check_position(lua, view, 2);
    luaL_argcheck(lua, position == count || (position >= 1 && position <= count + 1), 2,
                  "position out of bounds");
    if (position < 1 || position > count) {
        lua_pushnil(lua);
        return 1;
    }
    push_item(lua, view, (uint32_t)position - 1);
    apply_edit(lua, view, (Edit){.kind = EDIT_REMOVE, .at = (uint32_t)position - 1});
    return 1;
}

/* Moves the items themselves, so that proxies of them stay proxies of the list's items. */
void permute_view(lua_State *lua, const uint32_t *positions, size_t count)
{
    const ContainerProxy *view = check_view_to_change(lua, 1);
    if (view->container->count != count) {
        vm_error(lua, "the list changed while it was being sorted");
    }
    Value *reordered = lua_newuserdatauv(lua, count * sizeof(Value), 0);
    for (size_t i = 0; i < count; i++) {
        reordered[i] = view->container->items[positions[i] - 1];
    }
    apply_edit(lua, view, (Edit){.kind = EDIT_REORDER, .reordered = reordered});
}

static int view_length(lua_State *lua)
{
    lua_pushinteger(lua, check_current(lua, lua_touserdata(lua, 1))->container->count);
    return 1;
}

/* A map goes on from where its last key is or was, so keys may be removed along the way. */
static int next_item(lua_State *lua)
{
    const ContainerProxy *view = check_current(lua, lua_touserdata(lua, lua_upvalueindex(1)));
    uint32_t at = 0;
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) {
        bool present = locate(lua, view, &at);
        at += present;
    }
    if (at >= view->container->count) {
        return 0;
    }
    if (view->type->kind == KIND_LIST) {
        lua_pushinteger(lua, at + 1);
    } else if (view->type->kind == KIND_MAP) {
        lua_pushlstring(lua, string_bytes(view->container->keys[at]),
                        string_length(view->container->keys[at]));
    } else {
        lua_pushstring(lua, view->type->fields[at].name);
    }
    push_item(lua, view, at);
    return 2;
}

static int view_pairs(lua_State *lua)
{
    lua_settop(lua, 1);
    lua_pushcclosure(lua, next_item, 1);
    return 1;
}

static int views_equal(lua_State *lua)
{
    const ContainerProxy *a = to_view(lua, 1);
    const ContainerProxy *b = to_view(lua, 2);
    lua_pushboolean(lua, a && b && a->container && a->container == b->container);
    return 1;
}

static int view_to_string(lua_State *lua)
{
    const ContainerProxy *view = check_current(lua, lua_touserdata(lua, 1));
    Buffer *text = &vm_of(lua)->text;
    buffer_clear(text);
    value_describe(text, view->type, (Value){.container = view->container});
    return push_text(lua, text);
}

void open_views(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"__index", index_view}, {"__newindex", assign_to_view},
                                         {"__len", view_length},  {"__pairs", view_pairs},
                                         {"__eq", views_equal},   {"__tostring", view_to_string},
                                         {"__gc", collect},       {NULL, NULL}};
    new_hidden_metatable(lua, "container", functions);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &VIEW_METATABLE);
}
