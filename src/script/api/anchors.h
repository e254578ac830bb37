/* What the scripts' Vm remembers in the world's own values: a container's proxy, and a string's
 * twin in Lua. Each is anchored, so the collector can't take it while the world may hand it out. An
 * anchor holds a reference to the world's value, and is loosened in a sweep once that is the only
 * one. A proxy made here needs no finalizer: a later sweep sees that it has left a weak table.
 *
 * Only a Vm with `anchors.strong` remembers anything: never a console, whose values would meet the
 * scripts', nor one with an unknown layout. Only anchors_open raises or runs the collector. */
#ifndef SCRIPT_API_ANCHORS_H
#define SCRIPT_API_ANCHORS_H

#include "script/internals/layout.h"
#include "script/script.h"

enum {
    RECENT_STRINGS = 1024,
    KEY_PLACES = 4096,
};

typedef struct Anchor {
    const Type *type; /* A container's. NULL for a string. */
    Value value;
} Anchor;

typedef struct Anchors {
    ARRAY(Anchor) list;
    LuaTable *strong; /* The arrays of these two go with the list. */
    LuaTable *weak;
    uint32_t sweep_at;  /* The count at which the next sweep is due, */
    size_t sweep_above; /* or the bytes in use, since a few containers may be most of them. */
    LuaString *empty_string;
    String *recent[RECENT_STRINGS];  /* Some of the list's, by the hash of their twins. */
    uint32_t key_places[KEY_PLACES]; /* Where keys were last found in large maps: mere guesses. */
} Anchors;

void anchors_open(lua_State *lua);

/* For when the Vm goes, since the next world shares containers and strings. */
void anchors_free(Vm *vm);

/* True if it loosened a proxy, whose container a collection and another sweep may then free. */
bool anchors_sweep(Vm *vm);

/* A new proxy for a container that has none. The caller fills it in. NULL if memory is short. */
LuaUserdata *anchors_new_proxy(Vm *vm, const Type *type, Container *container);

/* It does nothing if memory is short. */
void anchors_add_string(Vm *vm, String *text, LuaString *twin);

/* A new reference to a String with the bytes of that Lua string. False when memory ran out. */
bool anchors_share_string(Vm *vm, const LuaValue *string, String **out);

#endif
