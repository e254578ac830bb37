/* An argument or a result of a module's function: a tess_value, with a few more kinds. */
#ifndef MODULE_VARIANT_H
#define MODULE_VARIANT_H

#include "ecs/aspect.h"
#include "tessera/entities.h"
#include "types/value.h"
#include <stddef.h>

typedef enum VariantKind {
    VARIANT_NIL = TESS_NIL,
    VARIANT_BOOL = TESS_BOOL,
    VARIANT_INTEGER = TESS_INT,
    VARIANT_NUMBER = TESS_FLOAT, /* As a parameter: a finite one, and an integer is converted. */
    VARIANT_STRING = TESS_STRING,
    VARIANT_ENTITY = TESS_ENTITY, /* As a parameter: a living one. */
    VARIANT_COLOR,    /* A parameter only: a string, given as 0xrrggbbaa in `integer`. */
    VARIANT_ASPECT,   /* A parameter only. */
    VARIANT_ACTION,   /* A parameter only: a Lua function, to be run during the call. */
    VARIANT_TABLE,    /* As a parameter: options, whose items are in the order of its `options`. */
    VARIANT_ANY,      /* A parameter only: any of those up to an entity, as it is. */
    VARIANT_ENTITIES, /* A result only: a list of `count` of them. */
    VARIANT_POINTS,   /* A parameter only: `count` points, with a finite x and y for each. */
    VARIANT_STRINGS,  /* A parameter only: a list of strings, or one alone, as `items`. */
} VariantKind;

typedef union Variant {
    struct {
        VariantKind kind;
        uint32_t count; /* A string's bytes, or a table's items. */
        union {
            int64_t integer;
            bool boolean;
            double number;
            const char *string;
            Entity entity;
            const Entity *entities;
            const double *coordinates;
            const Aspect *aspect;
            const union Variant *items;
        };
        const char *const *keys; /* For a table that is returned and isn't a list. */
    };
    tess_value host; /* The same, for the kinds up to an entity. */
} Variant;

_Static_assert(offsetof(Variant, count) == offsetof(tess_value, length) &&
                   offsetof(Variant, integer) == offsetof(tess_value, integer),
               "a Variant starts with a tess_value");

static inline Variant variant_integer(int64_t integer)
{
    return (Variant){.kind = VARIANT_INTEGER, .integer = integer};
}

static inline Variant variant_number(double number)
{
    return (Variant){.kind = VARIANT_NUMBER, .number = number};
}

static inline Variant variant_bool(bool value)
{
    return (Variant){.kind = VARIANT_BOOL, .boolean = value};
}

/* Nil for none. */
static inline Variant variant_entity(Entity entity)
{
    return (Variant){.kind = entity != 0 ? VARIANT_ENTITY : VARIANT_NIL, .entity = entity};
}

#endif
