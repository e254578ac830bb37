/* What scripts hold in place of a list, a map or a record. Docs and messages say "view". */
#ifndef SCRIPT_API_PROXIES_H
#define SCRIPT_API_PROXIES_H

#include "script/api/direct_calls.h"
#include "script/vm.h"

/* Where a container was read from. */
typedef struct ProxyOrigin {
    const char *name; /* What messages call it. It must live as long as the definition. */
    uint64_t owner;   /* The handle of the component or resource that holds it, or zero. */
    uint32_t field;   /* The owner's field that it is in, at whatever depth. */
    bool read_only;
} ProxyOrigin;

/* A script's reference to a list, a map or a record. */
struct ContainerProxy {
    const Type *type; /* NULL once the world that it was in is gone. */
    Container *container;
    const Column *column; /* The owner's, or else one that no one watches. */
    ProxyOrigin origin;
};

static inline ContainerProxy *proxy_of(LuaUserdata *userdata)
{
    return (ContainerProxy *)userdata->bytes;
}

static inline LuaUserdata *proxy_userdata(ContainerProxy *proxy)
{
    return (LuaUserdata *)((char *)proxy - offsetof(LuaUserdata, bytes));
}

/* NULL unless the value is a proxy whose world is still there. */
static inline ContainerProxy *proxy_in(const Vm *vm, const LuaValue *value)
{
    /* A userdata with user values has its metatable in the same place. */
    if (value->tag != TAG_USERDATA || value->userdata->metatable != vm->proxy_metatable) {
        return NULL;
    }
    return proxy_of(value->userdata)->type ? proxy_of(value->userdata) : NULL;
}

static inline ProxyOrigin proxy_origin_of_item(const ContainerProxy *proxy, uint32_t at)
{
    ProxyOrigin origin = proxy->origin;
    if (proxy->type->kind == KIND_RECORD) {
        origin.name = proxy->type->fields[at].name;
    }
    return origin;
}

extern const DirectCall PROXY_DIRECT_CALLS[];

void proxy_open(lua_State *lua);

/* The one proxy that the Vm has for the container, made if need be. NULL if the Vm remembers none,
 * or memory is short. Never raises or runs the collector. */
ContainerProxy *proxy_remember(Vm *vm, const Type *type, Container *container,
                               const ProxyOrigin *origin);

/* Scripts get the same one for a container each time. A console gets a new one. */
void proxy_push(lua_State *lua, const Type *type, Container *container, const ProxyOrigin *origin);

/* Pushes the Vm's one `lent_proxy`, for a function that won't keep it. It holds no reference, so
 * the loan must be ended before the container goes. */
void proxy_lend(lua_State *lua, const Type *type, Container *container, const ProxyOrigin *origin);
void proxy_end_loan(Vm *vm);

/* Pushes a proxy that has no container yet, so that one made afterwards can't be lost. The second
 * function gives it that, and the caller's reference. */
Hold *proxy_push_empty(lua_State *lua, const Type *type, const ProxyOrigin *origin);
void proxy_fill(lua_State *lua, Hold *hold, Container *container);

/* NULL if the value isn't a proxy. Never raises. */
ContainerProxy *proxy_at(lua_State *lua, int index);

/* The value must be a proxy. Raises if its container may not be changed now. */
ContainerProxy *proxy_check_writable(lua_State *lua, int index);

/* Using it afterwards is an error. */
void proxy_detach(ContainerProxy *proxy);

/* table.insert and table.remove for a proxy, which keep the identity of the items that shift. */
int proxy_insert(lua_State *lua);
int proxy_remove(lua_State *lua);

/* The iterator that `pairs` gives, whose upvalue is the proxy. */
int proxy_next_item(lua_State *lua);

/* Reorders the list at 1. `positions` has each item's old position, from 1, in the new order. */
void proxy_permute(lua_State *lua, const uint32_t *positions, size_t count);

#endif
