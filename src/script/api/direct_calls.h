/* Direct paths to C functions, for compiled code. One does what its function would in the common
 * case, in place on Lua's stack. It never raises, calls Lua or runs the collector, and it can't use
 * Lua's top or frames, which aren't up to date. Only for a state whose layout is known. */
#ifndef SCRIPT_API_DIRECT_CALLS_H
#define SCRIPT_API_DIRECT_CALLS_H

#include "script/internals/layout.h"
#include "script/script.h"

typedef enum DirectEffect {
    DIRECT_CHANGES_STRUCTURE = 1, /* It may destroy an entity, or remove a component. */
    DIRECT_CHANGES_FIELDS = 2,    /* It may set a table's string keys, or resize a table. */
    DIRECT_RESULTS_VARY = 4,      /* It pads with nils where its function returns fewer. */
    DIRECT_ONLY_STARTS_LOOP = 8,  /* It is only for the call after a generic for's `in`. */
    DIRECT_NEEDS_CALLER = 16, /* The Library's `caller` must be the next instruction's address. */
    DIRECT_MAKES_TEXT = 32,   /* That is slow enough to be shown by `explain` and in profiles. */
    DIRECT_SETS_TOP = 64, /* It pads with nils too, but puts the thread's top at the true end. */
    DIRECT_KEEPS_NO_TABLE = 128, /* It only reads the tables that it is given. */
} DirectEffect;

/* A list of these ends with a NULL function. */
typedef struct DirectCall {
    lua_CFunction function; /* Bare, or that of a closure. */
    /* `call` is the function's cell, and `count` arguments follow it. It returns false, having
     * changed nothing that shows, to leave the call to the function. Otherwise the results replace
     * the function and what follows it. There is room for eight. */
    bool (*direct)(Vm *vm, LuaValue *call, int count);
    int result_count;
    unsigned effects;
} DirectCall;

/* Lets the running C function take its direct path. If true, it returns `result_count`. */
bool direct_call_try(lua_State *lua, bool (*direct)(Vm *vm, LuaValue *call, int count),
                     int result_count);

/* NULL if the function has none. */
const DirectCall *direct_call_find(const Vm *vm, lua_CFunction function);

#endif
