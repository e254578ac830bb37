/* What scripts hold in place of a list, a map or a record. Docs and messages say "view". */
#ifndef SCRIPT_API_PROXIES_H
#define SCRIPT_API_PROXIES_H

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
    ContainerProxy *next;
    ContainerProxy **link;
};

static inline ContainerProxy *proxy_of(LuaUserdata *userdata)
{
    return (ContainerProxy *)userdata->bytes;
}

static inline LuaUserdata *proxy_userdata(ContainerProxy *proxy)
{
    return (LuaUserdata *)((char *)proxy - offsetof(LuaUserdata, bytes));
}

void proxy_open(lua_State *lua);

/* Scripts get the same one for a container each time. A console gets a new one. */
void proxy_push(lua_State *lua, const Type *type, Container *container, const ProxyOrigin *origin);

/* Pushes a proxy that has no container yet, so that one made afterwards can't be lost. */
ContainerProxy *proxy_push_empty(lua_State *lua, const Type *type, const ProxyOrigin *origin);

/* NULL if the value isn't a proxy. Never raises. */
ContainerProxy *proxy_at(lua_State *lua, int index);

/* The value must be a proxy. Raises if its container may not be changed now. */
ContainerProxy *proxy_check_writable(lua_State *lua, int index);

/* For when the world goes. Using one afterwards is an error. */
void proxy_release_all(Vm *vm);

/* table.insert and table.remove for a proxy, which keep the identity of the items that shift. */
int proxy_insert(lua_State *lua);
int proxy_remove(lua_State *lua);

/* Reorders the list at 1. `positions` has each item's old position, from 1, in the new order. */
void proxy_permute(lua_State *lua, const uint32_t *positions, size_t count);

#endif
