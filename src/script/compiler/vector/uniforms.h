/* The values that a kernel reads and that are the same for every lane: upvalues, tables' fields,
 * resources, a fixed entity's fields. Each has a source that can be followed again without running
 * any script. A kernel takes numbers, booleans and entities as inputs, and is made for the *shape*
 * of the rest: this function, this string, some table. If a shape changes, another kernel is
 * needed. */
#ifndef SCRIPT_COMPILER_VECTOR_UNIFORMS_H
#define SCRIPT_COMPILER_VECTOR_UNIFORMS_H

#include "kernel/runner.h"
#include "script/vm.h"

enum {
    MAX_UNIFORMS = 400,
    MAX_UNIFORM_OPERANDS = 4,
};

typedef enum UniformSource {
    UNIFORM_CONSTANT,
    UNIFORM_UPVALUE, /* Of a function. */
    UNIFORM_FIELD,   /* Of a table or a handle, by a key. */
    UNIFORM_CALL,    /* Of one of our functions that only looks. */
} UniformSource;

typedef enum Shape {
    SHAPE_UNKNOWN, /* Only a script could work it out, or trying raises an error. */
    SHAPE_NIL,
    SHAPE_BOOLEAN,
    SHAPE_INTEGER,
    SHAPE_FLOAT,
    SHAPE_STRING,
    SHAPE_FUNCTION,
    SHAPE_TABLE, /* Or a userdata. */
    SHAPE_ENTITY,
    SHAPE_COMPONENT,
} Shape;

typedef struct Uniform {
    UniformSource source;
    uint32_t operands[MAX_UNIFORM_OPERANDS]; /* Earlier uniforms. */
    uint32_t operand_count;
    int upvalue;
    const struct DirectCall *direct_call; /* If the function that it calls has one. */
    Shape shape;
    uint64_t identity; /* A string's or a function's address, or a component's number. */
    uint32_t input;    /* Or NOT_FOUND. */
} Uniform;

/* While they are in use their values stand on Lua's stack, above a table that keeps those alive
 * whose addresses are relied on. */
typedef struct Uniforms {
    ARRAY(Uniform) list;
    ARRAY(uint32_t) observed; /* Components of fixed entities, of which the kernel writes a field
                                 that it reads. */
    uint32_t *observed_slots;
    KernelInput *inputs; /* NULL if there is no kernel to take them. */
    int anchors;         /* A reference in the registry. */
    int base;            /* Where the table stands. */
} Uniforms;

static inline int uniforms_stack_index(const Uniforms *uniforms, uint32_t uniform)
{
    return uniforms->base + 1 + (int)uniform;
}

/* Gives the uniform's input a value, if it has one. Returns whether that changes any result. */
static inline bool uniforms_set_input(const Uniforms *uniforms, const Uniform *uniform, Value value)
{
    if (!uniforms->inputs || uniform->input == NOT_FOUND) {
        return false;
    }
    KernelInput *input = &uniforms->inputs[uniform->input];
    bool matters = input->is_read && input->value.integer != value.integer;
    input->value = value;
    return matters;
}

/* Starts an empty set on top of the stack. */
void uniforms_begin(lua_State *lua, Uniforms *uniforms);

/* Follows the source, unless that has been done, and returns the uniform's number. A constant's
 * value is popped from the stack. */
uint32_t uniforms_add(lua_State *lua, Uniforms *uniforms, Arena *arena, Uniform uniform);

/* Puts the values on top of the stack, and into the inputs. False if a shape differs. */
bool uniforms_push(lua_State *lua, Uniforms *uniforms);

/* The same for values that are on the stack already. */
GuardResult uniforms_refresh(lua_State *lua, Uniforms *uniforms);

#endif
