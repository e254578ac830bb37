/* The references that proxies hold where there are no anchors. A finalizer can't let go of them,
 * since Lua skips one that finds the stack or the memory used up. So a sweep does, once the proxy
 * has left a weak table. */
#ifndef SCRIPT_API_HOLDS_H
#define SCRIPT_API_HOLDS_H

#include "script/script.h"

#include <lua.h>

typedef struct Hold {
    const Type *type; /* NULL if it is free. */
    Container *container;
} Hold;

typedef struct Holds {
    ARRAY(Hold) list;
    uint32_t first_free; /* None before this is. */
    uint32_t sweep_at;   /* The count at which the next sweep is due, */
    size_t sweep_above;  /* or the bytes in use. */
} Holds;

void holds_open(lua_State *lua);

/* For the proxy on top of the stack. The caller gives it its container, before any call to Lua. */
Hold *holds_add(lua_State *lua, const Type *type);

/* Lets go for the proxies that have been collected. Never raises. */
void holds_sweep(lua_State *lua);

/* For when the world goes. Using one of the proxies afterwards is an error. */
void holds_release_all(Vm *vm);

#endif
