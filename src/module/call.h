/* Functions that scripts call and C implements, over plain values. They return their errors. */
#ifndef MODULE_CALL_H
#define MODULE_CALL_H

#include "ecs/aspect.h"
#include "types/catalog.h"

enum {
    MAX_PARAMETERS = 10,
    MAX_RESULTS = 8,
};

typedef enum DatumKind {
    DATUM_NIL,
    DATUM_BOOL,
    DATUM_INTEGER,
    DATUM_NUMBER, /* As a parameter: a finite one, and an integer is converted. */
    DATUM_STRING,
    DATUM_ENTITY, /* As a parameter: a living one. */
    DATUM_COLOR,  /* A parameter only: a string, given as 0xrrggbbaa in `integer`. */
    DATUM_ASPECT, /* A parameter only. */
    DATUM_ACTION, /* A parameter only: a Lua function, to be run during the call. */
    DATUM_TABLE,  /* As a parameter: options, whose items are in the order of its `options`. */
    DATUM_ANY,    /* A parameter only: any of those up to an entity, as it is. */
} DatumKind;

typedef struct Datum {
    DatumKind kind;
    uint32_t count; /* A string's bytes, or a table's items. */
    union {
        int64_t integer; /* Or a bool. */
        double number;
        const char *string;
        Entity entity;
        const Aspect *aspect;
        const struct Datum *items;
    };
    const char *const *keys; /* For a table that is returned and isn't a list. */
} Datum;

/* A list of these ends with a NULL name. An optional one that is left out is nil. */
typedef struct Parameter {
    const char *name;
    DatumKind kind;
    bool optional;
    const struct Parameter *options;
} Parameter;

typedef struct ModuleCall {
    void *instance;
    const Datum *arguments;  /* One for each parameter, already checked. */
    uint32_t argument_count; /* How many the script gave. */
    bool drawing;            /* A draw system made the call, so the run must not depend on it. */
    Datum results[MAX_RESULTS];
    uint32_t result_count;
    /* For results. It is reset after the call, and jumps out when memory runs out, so allocate from
     * it only with nothing else in hand, and never under C++ frames. */
    Arena *arena;
    Buffer *error;
    /* Runs the DATUM_ACTION argument. If that fails, so must the function, leaving `error` alone.
     */
    bool (*run_action)(struct ModuleCall *call, const Datum *action);
    void *caller;
} ModuleCall;

typedef enum Conduct {
    CONDUCT_LOOKS,   /* It changes nothing in the world. */
    CONDUCT_STEADY,  /* That, and its one result is no field's value, so a kernel may call it once
                        for all lanes. */
    CONDUCT_CHANGES, /* Not for draw systems. It calls store_touch for each entity that it writes
                        to. */
    CONDUCT_DRAWS,   /* For draw systems only. */
    CONDUCT_CONSOLE, /* For the console and tests only. */
} Conduct;

typedef struct ModuleFunction {
    const char *name; /* "physics.raycast", "world:near", or a bare name for a global. */
    Conduct conduct;
    Parameter parameters[MAX_PARAMETERS + 1];
    const char *returns; /* As LuaLS writes types, for editors. NULL for nothing. */
    const char *doc;
    bool (*call)(ModuleCall *call);
} ModuleFunction;

/* Sets the call's error and returns false. */
bool call_fail(ModuleCall *call, const char *format, ...) PRINTF_LIKE(2, 3);
bool call_fail_out_of_memory(ModuleCall *call);

/* Adds a result and returns true. */
static inline bool call_return(ModuleCall *call, Datum result)
{
    call->results[call->result_count++] = result;
    return true;
}

static inline Datum datum_number(double number)
{
    return (Datum){.kind = DATUM_NUMBER, .number = number};
}

static inline Datum datum_bool(bool value)
{
    return (Datum){.kind = DATUM_BOOL, .integer = value};
}

/* Nil for none. */
static inline Datum datum_entity(Entity entity)
{
    return (Datum){.kind = entity != 0 ? DATUM_ENTITY : DATUM_NIL, .entity = entity};
}

#endif
