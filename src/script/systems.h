/* A system that a script has declared. */
#ifndef SCRIPT_SYSTEMS_H
#define SCRIPT_SYSTEMS_H

#include "script/compiler/vector/kernel_cache.h"

/* In the order in which a turn calls them. Handlers come between `added` and `update`. */
typedef enum Callback {
    CALLBACK_WHEN,
    CALLBACK_START,
    CALLBACK_LOADED,
    CALLBACK_REMOVED,
    CALLBACK_ADDED,
    CALLBACK_UPDATE,
    CALLBACK_EACH,
    CALLBACK_COUNT,
} Callback;

typedef struct Handler {
    int function; /* A reference in the registry. */
    bool may_keep_event;
} Handler;

struct ScriptSystem {
    SystemSpec spec;
    Vm *vm;
    int callbacks[CALLBACK_COUNT]; /* References in the registry, or LUA_REFNIL. */
    Handler *handlers;             /* By event index. */
    bool is_loaded;
    KernelSet kernels;
};

/* Before the state is closed, since that holds the systems. */
void systems_free_kernels(Vm *vm);

/* As vm_protect, with errors told as the system's. */
bool systems_protect(const ScriptSystem *system, lua_CFunction body, void *argument);

bool systems_run_turn(void *context, Turn *turn);

/* Reports each unsuitable field that the systems' code writes out for a call, as an error. */
void systems_check_fields(Vm *vm);

#endif
