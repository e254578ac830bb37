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
static inline void require_within_limit(Translation *t, bool within)
{
    t->kernel->is_too_large = !within;
    arena_require(t->scratch, within);
}

static inline void spend(Translation *t, size_t cost)
{
    require_within_limit(t, cost <= t->budget);
    t->budget -= (uint32_t)cost;
}

/* symbols.c */

Symbol *symbol_of(Translation *t, SymbolKind kind, NodeId ref);
Symbol *symbol_string(Translation *t, const char *text, size_t length);
Symbol *symbol_integer(Translation *t, int64_t integer);
Symbol *symbol_choice(Translation *t, NodeId mask, Symbol *then, Symbol *otherwise);
Symbol *symbol_opaque(Translation *t, const char *format, ...) PRINTF_LIKE(2, 3);

/* Drops the sides of a choice that the path's lanes can't take. */
Symbol *symbol_within(const Translation *t, const Flow *path, Symbol *symbol);

/* An enum as a choice among strings. Anything else, or one with too many values, as it is. */
Symbol *symbol_spelled_out(Translation *t, Symbol *symbol);

/* Bails the path's lanes that are in `mask`. With no reason it is for a rare value, not worth
 * telling. */
void bail_where(Translation *t, const Flow *path, NodeId mask, const char *reason);

/* Bails all of the path's lanes, and returns NULL. */
Symbol *bail_all(Translation *t, const Flow *path, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same for a symbol that can't be used as `use` says. */
Symbol *bail_on(Translation *t, const Flow *path, const Symbol *symbol, const char *use);

NodeId symbol_truth(Translation *t, const Flow *path, Symbol *symbol);

/* The symbol in lanes where it has that truth, so that `a and b or c` isn't thought to give `a`. */
Symbol *symbol_once_tested(Translation *t, Symbol *symbol, bool truth);

/* For symbols that aren't choices, or that are numbers in every lane. NODE_ID_NONE if all lanes
 * bailed.
 */
NodeId symbols_equal(Translation *t, const Flow *path, Symbol *a, Symbol *b);

Flow *flow_fork(Translation *t, const Flow *path, NodeId mask);

/* Returns the merged path. Either may be NULL. */
Flow *flow_merge(Translation *t, Flow *path, Flow *other);

/* symbol_numbers.c: each function that returns a symbol returns NULL if all lanes bailed. */

/* In the order of their opcodes. */
typedef enum Operator {
    OPERATOR_ADD,
    OPERATOR_SUB,
    OPERATOR_MUL,
    OPERATOR_MOD,
    OPERATOR_POW,
    OPERATOR_DIV,
    OPERATOR_FLOOR_DIV,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
} Operator;

const Numeric *symbol_numeric(Translation *t, Symbol *symbol);
Symbol *symbol_number(Translation *t, const Flow *path, Symbol *symbol);
Symbol *symbol_arithmetic(Translation *t, const Flow *path, Operator which, Symbol *a, Symbol *b);
Symbol *symbol_negation(Translation *t, const Flow *path, Symbol *symbol);

/* These take what symbol_number returns. `op` is OP_LESS, OP_LESS_OR_EQUAL or OP_EQUAL. */
NodeId numbers_compare(Translation *t, const Flow *path, Op op, const Symbol *a, const Symbol *b);
NodeId number_as_real(Translation *t, const Symbol *number);
NodeId number_as_integer(Translation *t, const Flow *path, const Symbol *number);
NodeId number_is_integer(const Symbol *number);
NodeId real_is_whole(Translation *t, NodeId real);

/* symbol_fields.c: none of these takes a choice, but as the value to store. */

Symbol *symbol_from_source(Translation *t, Uniform source, const char *name);

/* The uniform whose value the symbol is, or NOT_FOUND. */
uint32_t symbol_uniform(Translation *t, const Symbol *symbol);

Symbol *symbol_index(Translation *t, const Flow *path, Symbol *object, Symbol *key);
bool symbol_assign(Translation *t, Flow *path, Symbol *object, Symbol *key, Symbol *value);
Symbol *symbol_own_component(Translation *t, const Flow *path, const Symbol *name);
Symbol *symbol_field(Translation *t, uint32_t access);

/* Stores what the path has written, and finds the fixed entities that this could change. */
void finish_stores(Translation *t, const Flow *path);

/* intrinsics.c */

typedef struct Values {
    Symbol **items;
    uint32_t count;
} Values;

/* Calls something that isn't a Lua function. False if all lanes bailed. */
bool call_built_in(Translation *t, const Flow *path, const Symbol *function, Values arguments,
                   Values *results);

#endif
