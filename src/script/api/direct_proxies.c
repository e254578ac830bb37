#include "script/api/direct_proxies.h"

#include "instance/link_scope.h"
#include "script/api/direct_marshal.h"
#include "script/api/direct_values.h"
#include "script/internals/objects.h"

enum {
    FEW_KEYS = 8
};

static uint32_t *key_place(Vm *vm, const Container *map, const LuaString *name)
{
    return &vm->anchors.key_places[(name->hash ^ api_names_hash(map)) % KEY_PLACES];
}

static NOINLINE uint32_t search_for_key(Vm *vm, const Container *map, const LuaValue *key)
{
    uint32_t at;
    if (!container_find_key(map, key->string->bytes, layout_string_length(key), &at)) {
        return NOT_FOUND;
    }
    String *found = map->keys[at];
    if (vm->anchors.strong && key->tag == TAG_SHORT_STRING && found && !found->interned) {
        anchors_add_string(vm, found, key->string);
    }
    *key_place(vm, map, key->string) = at;
    return at;
}

/* The key is a string. Keys that have twins in Lua compare by address. */
static inline uint32_t find_key(Vm *vm, const Container *map, const LuaValue *key)
{
    if (map->count > FEW_KEYS) {
        uint32_t at = *key_place(vm, map, key->string);
        if (at < map->count && map->keys[at] && map->keys[at]->interned == key->string) {
            return at;
        }
        return search_for_key(vm, map, key);
    }
    /* A console's strings are no key's twins. */
    bool all_have_twins = vm->anchors.strong != NULL;
    for (uint32_t at = 0; at < map->count; at++) {
        const void *twin = map->keys[at] ? map->keys[at]->interned : NULL;
        if (twin == key->string) {
            return at;
        }
        all_have_twins &= twin != NULL;
    }
    return all_have_twins ? NOT_FOUND : search_for_key(vm, map, key);
}

/* False for a key that is wrong or unusual. One that is merely absent gives NOT_FOUND. */
static ALWAYS_INLINE bool locate(Vm *vm, const ContainerProxy *proxy, const LuaValue *key,
                                 uint32_t *at)
{
    if (proxy->type->kind == KIND_LIST) {
        *at = key->bits - 1 < proxy->container->count ? (uint32_t)key->bits - 1 : NOT_FOUND;
        return key->tag == TAG_INTEGER;
    }
    if ((key->tag & TAG_TYPE_MASK) != LUA_TSTRING) {
        return false;
    }
    if (proxy->type->kind == KIND_MAP) {
        *at = find_key(vm, proxy->container, key);
        return *at != NOT_FOUND || !proxy->type->keys;
    }
    *at = api_names_find_in_type(api_names_of_type(&vm->type_names, proxy->type), key->string);
    return *at != NOT_FOUND;
}

static NOINLINE bool new_item_proxy(Vm *vm, const ContainerProxy *proxy, uint32_t at, LuaValue *out)
{
    ProxyOrigin origin = proxy_origin_of_item(proxy, at);
    return direct_new_proxy(vm, type_of_item(proxy->type, at), proxy->container->items[at], &origin,
                            out);
}

static ALWAYS_INLINE bool load_item(Vm *vm, const ContainerProxy *proxy, uint32_t at, LuaValue *out)
{
    if (direct_to_lua(vm, type_of_item(proxy->type, at), proxy->container->items[at], out)) {
        return true;
    }
    return new_item_proxy(vm, proxy, at, out);
}

bool direct_proxy_index(Vm *vm, const ContainerProxy *proxy, const LuaValue *key, LuaValue *out)
{
    uint32_t at;
    if (!locate(vm, proxy, key, &at)) {
        return false;
    }
    if (at == NOT_FOUND) {
        out->tag = TAG_NIL;
        return true;
    }
    return load_item(vm, proxy, at, out);
}

static bool is_writable(const Vm *vm, const ContainerProxy *proxy)
{
    return !proxy->origin.read_only && vm_may_change_at_once(vm);
}

static bool convert_item(Vm *vm, const LuaValue *value, const Type *type, Value *out)
{
    if (direct_number_from_lua(type->kind, value, out)) {
        return true;
    }
    LinkScope scope;
    ConvertOptions options = {.resolver = link_scope_init(&scope, vm->instance, RESOURCE_SLOT)};
    return direct_from_lua(vm, value, type, NULL, &options, out);
}

/* Most edits have no one to tell, and finding the owner's row is the dearest part of them. */
static inline void note_edit(Vm *vm, const ContainerProxy *proxy)
{
    if (proxy->column->written || vm->store->watch.span != 0) {
        direct_note_edit(vm, proxy);
    }
}

static inline bool replace_item(Vm *vm, const ContainerProxy *proxy, uint32_t at,
                                const LuaValue *value)
{
    const Type *type = type_of_item(proxy->type, at);
    Value item;
    if (!convert_item(vm, value, type, &item)) {
        return false;
    }
    if (kind_owns_memory(type->kind)) {
        value_release(type, proxy->container->items[at]);
    }
    proxy->container->items[at] = item;
    note_edit(vm, proxy);
    return true;
}

/* Takes over the key, which is a map's only. */
static bool insert_item(Vm *vm, const ContainerProxy *proxy, uint32_t at, String *key,
                        const LuaValue *value)
{
    Value item;
    if (!convert_item(vm, value, proxy->type->of, &item)) {
        string_release(key);
        return false;
    }
    if (!container_insert(proxy->container, at, key, item)) {
        string_release(key);
        value_release(proxy->type->of, item);
        return false;
    }
    note_edit(vm, proxy);
    return true;
}

static bool insert_entry(Vm *vm, const ContainerProxy *proxy, const LuaValue *name,
                         const LuaValue *value)
{
    String *key;
    uint32_t at;
    if (!anchors_share_string(vm, name, &key)) {
        return false;
    }
    container_find_key(proxy->container, string_bytes(key), string_length(key), &at);
    return insert_item(vm, proxy, at, key, value);
}

static void remove_item(Vm *vm, const ContainerProxy *proxy, uint32_t at)
{
    value_release(proxy->type->of, container_take(proxy->container, at));
    note_edit(vm, proxy);
}

bool direct_proxy_assign(Vm *vm, const ContainerProxy *proxy, const LuaValue *key,
                         const LuaValue *value)
{
    uint32_t at;
    if (!is_writable(vm, proxy) || !locate(vm, proxy, key, &at)) {
        return false;
    }
    TypeKind kind = proxy->type->kind;
    uint32_t count = proxy->container->count;
    if (at == NOT_FOUND) {
        if (layout_is_nil(value)) {
            return true;
        }
        if (kind == KIND_MAP) {
            return insert_entry(vm, proxy, key, value);
        }
        return key->bits - 1 == count && insert_item(vm, proxy, count, NULL, value);
    }
    if (layout_is_nil(value) && (kind == KIND_MAP || (kind == KIND_LIST && at + 1 == count))) {
        remove_item(vm, proxy, at);
        return true;
    }
    return replace_item(vm, proxy, at, value);
}

static const ContainerProxy *writable_list(const Vm *vm, const LuaValue *call, int count)
{
    const ContainerProxy *proxy = count > 0 ? proxy_in(vm, &call[1]) : NULL;
    return proxy && proxy->type->kind == KIND_LIST && is_writable(vm, proxy) ? proxy : NULL;
}

bool direct_proxy_insert(Vm *vm, LuaValue *call, int count)
{
    const ContainerProxy *proxy = writable_list(vm, call, count);
    if (!proxy) {
        return false;
    }
    uint32_t at = proxy->container->count;
    if (count == 3 && call[2].tag == TAG_INTEGER && call[2].bits - 1 <= at) {
        at = (uint32_t)call[2].bits - 1;
    } else if (count != 2) {
        return false;
    }
    return insert_item(vm, proxy, at, NULL, &call[count]);
}

bool direct_proxy_remove(Vm *vm, LuaValue *call, int count)
{
    const ContainerProxy *proxy = writable_list(vm, call, count);
    if (!proxy) {
        return false;
    }
    uint32_t length = proxy->container->count;
    if (count == 1 && length == 0) {
        call->tag = TAG_NIL;
        return true;
    }
    uint32_t at = length - 1;
    if (count > 1 && (!locate(vm, proxy, &call[2], &at) || at == NOT_FOUND)) {
        return false;
    }
    if (!load_item(vm, proxy, at, call)) {
        return false;
    }
    remove_item(vm, proxy, at);
    return true;
}

bool direct_proxy_pairs(Vm *vm, LuaValue *call, int count)
{
    LuaThread *thread = layout_thread(vm->lua);
    if (count < 1 || !proxy_in(vm, &call[1]) || object_collector_is_due(thread)) {
        return false;
    }
    LuaCClosure *iterator = object_new_c_closure(thread, proxy_next_item, &call[1], 1);
    if (!iterator) {
        return false;
    }
    direct_set(call, TAG_C_CLOSURE, (uintptr_t)iterator);
    call[1].tag = call[2].tag = TAG_NIL;
    return true;
}

/* A map goes on from where its last key is or was, so keys may be removed along the way. */
static bool locate_next(Vm *vm, const ContainerProxy *proxy, const LuaValue *key, uint32_t *at)
{
    const Container *container = proxy->container;
    if (layout_is_nil(key)) {
        *at = container->is_unsorted ? container_next_key(container, NULL, 0) : 0;
        return true;
    }
    if (!locate(vm, proxy, key, at)) {
        return false;
    }
    if (*at != NOT_FOUND && !container->is_unsorted) {
        ++*at;
    } else if (proxy->type->kind == KIND_MAP) {
        *at = container_next_key(container, key->string->bytes, layout_string_length(key));
    }
    return true;
}

static bool load_key(Vm *vm, const ContainerProxy *proxy, uint32_t at, LuaValue *out)
{
    if (proxy->type->kind == KIND_LIST) {
        direct_set(out, TAG_INTEGER, at + 1);
        return true;
    }
    if (proxy->type->kind == KIND_RECORD) {
        const void *const *names = api_names_of_type(&vm->type_names, proxy->type)->interned;
        direct_set(out, TAG_SHORT_STRING, names ? (uintptr_t)names[at] : 0);
        return names != NULL;
    }
    if (!direct_string_to_lua(vm, proxy->container->keys[at], out)) {
        return false;
    }
    if (proxy->container->count > FEW_KEYS) {
        *key_place(vm, proxy->container, out->string) = at;
    }
    return true;
}

/* The key and the item after `key` go to out[0] and out[1], or two nils at the end. */
static bool load_next(Vm *vm, const ContainerProxy *proxy, const LuaValue *key, LuaValue *out)
{
    uint32_t at;
    LuaValue next_key;
    if (!locate_next(vm, proxy, key, &at)) {
        return false;
    }
    if (at >= proxy->container->count) {
        out[0].tag = out[1].tag = TAG_NIL;
        return true;
    }
    if (!load_key(vm, proxy, at, &next_key) || !load_item(vm, proxy, at, &out[1])) {
        return false;
    }
    layout_copy(&out[0], &next_key);
    return true;
}

bool direct_proxy_step(Vm *vm, LuaValue *call, int count)
{
    const ContainerProxy *proxy = proxy_in(vm, &call->c_closure->upvalues[0]);
    return proxy && count >= 2 && load_next(vm, proxy, &call[2], call);
}
