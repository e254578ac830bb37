/* Translating runs the bytecode once, on symbols in place of values. A branch on something that
 * differs by lane takes both ways, each with its mask of lanes, and they merge where they meet.
 * Whatever can't be done exactly adds its lanes to the graph's bail mask; they may go on being
 * computed, since their results are thrown away. */
#ifndef SCRIPT_COMPILER_VECTOR_TRANSLATION_H
#define SCRIPT_COMPILER_VECTOR_TRANSLATION_H

#include "script/compiler/bytecode.h"
#include "script/compiler/vector/kernel_cache.h"

enum {
    MAX_ACCESSES = 96
};

typedef enum SymbolKind {
    SYMBOL_NIL,
    SYMBOL_BOOLEAN, /* ref: a mask */
    SYMBOL_INTEGER,
    SYMBOL_FLOAT,
    SYMBOL_MIXED,  /* ref: a real, which in the lanes of `mask` is exactly an integer's value */
    SYMBOL_STRING, /* The same one in every lane. */
    SYMBOL_ENUM,   /* ref: an index into the type's values */
    SYMBOL_SELF,
    SYMBOL_OWN_COMPONENT,
    SYMBOL_METHOD, /* Of an entity, by its name. */
    SYMBOL_OBJECT, /* A uniform function, table or handle. */
    SYMBOL_OPAQUE, /* Harmless to fetch, but any use of it bails. */
    SYMBOL_CHOICE, /* `then` in the lanes of `mask`, else `otherwise` */
} SymbolKind;

typedef struct Symbol Symbol;

/* A symbol seen as a number. */
typedef struct Numeric {
    Symbol *number;  /* An integer, a float or mixed. NULL if it never is one. */
    NodeId invalid;  /* The lanes in which that isn't its value. */
    Symbol *culprit; /* Something that isn't a number, which some of those lanes hold. */
} Numeric;

struct Symbol {
    SymbolKind kind;
    NodeId ref;
    NodeId mask;
    uint32_t uniform; /* That it is the value of, or NOT_FOUND. */
    const char *name; /* What the source called it, for messages. */
    const char *text; /* A string's bytes, or why it is opaque. */
    size_t length;
    const Type *type;
    const Schema *schema;
    Symbol *then;
    Symbol *otherwise;
    const Numeric *numeric; /* Once known. */
};

/* Lanes that have come the same way, or by ways that have merged. */
typedef struct Flow {
    NodeId mask;
    Symbol **registers;
    uint32_t register_count;
    uint32_t top;                 /* After a call with open results. */
    Symbol *fields[MAX_ACCESSES]; /* What has been stored, by access. */
} Flow;

typedef struct Translation {
    lua_State *lua;
    Vm *vm;
    Kernel *kernel;
    Arena *scratch;
    Graph graph;
    Aspect aspect;
    SourceLoc place; /* Of the instruction at hand. */
    uint32_t budget;
    Symbol *nil;
    ARRAY(uint32_t) active_functions;
    jmp_buf escape;
} Translation;

/* Gives up on a function whose translation would take too much time, memory or stack. */
static inline void translation_check_limit(Translation *t, bool within)
{
    t->kernel->is_too_large = !within;
    arena_require(t->scratch, within);
}

static inline void translation_spend(Translation *t, size_t cost)
{
    translation_check_limit(t, cost <= t->budget);
    t->budget -= (uint32_t)cost;
}

/* The text lives in the scratch arena. */
const char *translation_format(Translation *t, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

/* Fills an empty kernel from the function at that index, and leaves the stack as it was. */
void translation_run(lua_State *lua, int function, Aspect aspect, Kernel *kernel);

#endif
