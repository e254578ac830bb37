/* Values carry no tag: every operation is given the Type that says what they are.
 *
 * A value owns a reference to its string or container. types/literal.h has the exception. */
#ifndef TYPES_VALUE_H
#define TYPES_VALUE_H

#include "base/buffer.h"
#include "base/string.h"

/* A slot in the low 24 bits and a generation in the next 28. Zero names no entity. */
typedef uint64_t Entity;

typedef struct Container Container;
typedef struct Link Link;
typedef struct LinkResolver LinkResolver;
typedef struct Type Type;

typedef union Value {
    int64_t integer; /* int, i32, bool (0 or 1), enum (an index), color (0xrrggbbaa) */
    double real;     /* float, and f32 already rounded. Only ever the canonical NaN. */
    Entity entity;
    const Link *link;
    String *text; /* string; asset, relative to the scene's folder; prefab, NULL for none */
    Container *container;
} Value;

/* Makes a value that shares no container with the original. On failure *out is empty and safe to
 * release. */
bool value_copy(Memory *memory, const Type *type, Value value, Value *out);

/* A record of the fields' defaults; for other types zero, false, empty, none or white. The
 * resolver may be NULL. */
bool value_default(Memory *memory, const Type *type, const LinkResolver *resolver, Value *out);

Value value_retain(const Type *type, Value value);
void value_release(const Type *type, Value value);

/* Bit for bit, so NaN equals itself and the two zeros differ. */
bool value_equal(const Type *type, Value a, Value b);

/* Whether a number is within its type's `min` and `max`. Other values always are. */
bool value_in_range(const Type *type, Value value);

/* A short form of a value, for messages. */
void value_describe(Buffer *out, const Type *type, Value value);

/* The same, with entities called by other names than their ids. */
typedef struct EntityNamer {
    void (*write)(const void *context, Value entity, Buffer *out);
    const void *context;
} EntityNamer;

void value_describe_naming(Buffer *out, const Type *type, Value value, EntityNamer namer);

#endif
