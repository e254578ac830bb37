/* What the scripts' Vm remembers in the world's own values: a container's proxy, and a string's
 * twin in Lua. Each is anchored, so the collector can't take it while the world may hand it out. An
 * anchor holds a reference to the world's value, and goes in a sweep once that is the only one.
 *
 * Only a Vm with `anchors.table` remembers anything: never a console, whose values would meet the
 * scripts', nor one with an unknown layout. Only anchors_open raises or runs the collector. */
#ifndef SCRIPT_API_ANCHORS_H
#define SCRIPT_API_ANCHORS_H

#include "script/internals/layout.h"
#include "script/script.h"

enum {
    RECENT_STRINGS = 1024
};

typedef struct Anchors {
    LuaTable *table;       /* Its array has a value for each of `texts`. */
    ARRAY(String *) texts; /* NULL where the value is a proxy. */
    uint32_t sweep_at;     /* The count at which the next sweep is due, */
    size_t sweep_above;    /* or the bytes in use, since a few containers may be most of them. */
    String *recent[RECENT_STRINGS]; /* Some of `texts`, by the hash of their twins. */
} Anchors;

void anchors_open(lua_State *lua);

/* For when the Vm goes, since the next world shares the strings. */
void anchors_free(Vm *vm);

/* Lets go of all that the world has. True if there was any. */
bool anchors_sweep(Vm *vm);

/* These do nothing if memory is short. The proxy is its container's first. */
void anchors_add_proxy(Vm *vm, LuaUserdata *proxy);
void anchors_add_string(Vm *vm, String *text, LuaString *twin);

/* A new reference to a String with the bytes of that Lua string. False when memory ran out. */
bool anchors_share_string(Vm *vm, const LuaValue *string, String **out);

#endif
