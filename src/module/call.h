/* Functions that scripts call and C implements, over plain values. They return their errors. */
#ifndef MODULE_CALL_H
#define MODULE_CALL_H

#include "module/variant.h"
#include "types/catalog.h"

enum {
    MAX_PARAMETERS = 10,
    MAX_RESULTS = 8,
};

/* A list of these ends with a NULL name. An optional one that is left out is nil. */
typedef struct Parameter {
    const char *name;
    VariantKind kind;
    bool optional;
    const struct Parameter *options;
} Parameter;

typedef struct ModuleCall {
    void *instance;
    const Variant *arguments; /* One for each parameter, already checked. */
    uint32_t argument_count;  /* How many the script gave. */
    bool drawing;             /* A draw system made the call, so the run must not depend on it. */
    Variant results[MAX_RESULTS];
    uint32_t result_count;
    /* For results. It is reset after the call, and jumps out when memory runs out, so allocate from
     * it only with nothing else in hand, and never under C++ frames. */
    Arena *arena;
    Buffer *error;
    /* Runs the VARIANT_ACTION argument. If that fails, so must the function, leaving `error` alone.
     */
    bool (*run_action)(struct ModuleCall *call, const Variant *action);
    void *caller;
} ModuleCall;

typedef enum Effect {
    EFFECT_READS,   /* It changes nothing in the world. */
    EFFECT_UNIFORM, /* That, and its one result is no field's value, so a kernel may call it once
                       for all lanes. It may not use the arena. */
    EFFECT_WRITES,  /* Not for draw systems. */
    EFFECT_DRAWS,   /* For draw systems only. */
    EFFECT_CONSOLE, /* For the console and tests only. */
} Effect;

typedef struct ModuleFunction {
    const char *name; /* "physics.raycast", "world:near", or a bare name for a global. */
    Effect effect;
    Parameter parameters[MAX_PARAMETERS + 1];
    const char *returns; /* As LuaLS writes types, for editors. NULL for nothing. */
    const char *doc;
    bool (*call)(ModuleCall *call);
} ModuleFunction;

/* Sets the call's error and returns false. */
bool call_fail(ModuleCall *call, const char *format, ...) PRINTF_LIKE(2, 3);
bool call_fail_out_of_memory(ModuleCall *call);

/* A result that has a copy of the items. With no keys it is a list. */
Variant call_table(ModuleCall *call, const Variant *items, uint32_t count, const char *const *keys);

/* Adds a result and returns true. */
static inline bool call_return(ModuleCall *call, Variant result)
{
    ASSERT(call->result_count < MAX_RESULTS);
    call->results[call->result_count++] = result;
    return true;
}

#endif
