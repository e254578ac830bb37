/* Making symbols, and what Lua's operations give for them. */
#ifndef SCRIPT_COMPILER_VECTOR_SYMBOLS_H
#define SCRIPT_COMPILER_VECTOR_SYMBOLS_H

#include "script/compiler/vector/translation.h"

/* symbols.c */

Symbol *symbol_of(Translation *t, SymbolKind kind, NodeId ref);
Symbol *symbol_string(Translation *t, const char *text, size_t length);
Symbol *symbol_integer(Translation *t, int64_t integer);
Symbol *symbol_choice(Translation *t, NodeId mask, Symbol *then, Symbol *otherwise);
Symbol *symbol_opaque(Translation *t, const char *format, ...) PRINTF_LIKE(2, 3);

/* Drops the sides of a choice that the flow's lanes can't take. */
Symbol *symbol_within(const Translation *t, const Flow *flow, Symbol *symbol);

/* An enum as a choice among strings. Anything else, or one with too many values, as it is. */
Symbol *symbol_spelled_out(Translation *t, Symbol *symbol);

NodeId symbol_truth(Translation *t, const Flow *flow, Symbol *symbol);

/* The symbol in lanes where it has that truth, so that `a and b or c` isn't thought to give `a`. */
Symbol *symbol_once_tested(Translation *t, Symbol *symbol, bool truth);

/* For symbols that aren't choices, or that are numbers in every lane. NODE_ID_NONE if all lanes
 * bailed. */
NodeId symbol_equals(Translation *t, const Flow *flow, Symbol *a, Symbol *b);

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
Symbol *symbol_number(Translation *t, const Flow *flow, Symbol *symbol);
Symbol *symbol_arithmetic(Translation *t, const Flow *flow, Operator which, Symbol *a, Symbol *b);
Symbol *symbol_negation(Translation *t, const Flow *flow, Symbol *symbol);

/* symbol_fields.c: none of these takes a choice, but as the value to store. */

Symbol *symbol_from_source(Translation *t, Uniform source, const char *name);

/* The uniform whose value the symbol is, or NOT_FOUND. */
uint32_t symbol_uniform(Translation *t, const Symbol *symbol);

Symbol *symbol_index(Translation *t, const Flow *flow, Symbol *object, Symbol *key);
bool symbol_assign(Translation *t, Flow *flow, Symbol *object, Symbol *key, Symbol *value);
Symbol *symbol_own_component(Translation *t, const Flow *flow, const Symbol *name);
Symbol *symbol_field(Translation *t, uint32_t access);

/* Stores what the flow has written, and finds the fixed entities that this could change. */
void symbol_finish_stores(Translation *t, const Flow *flow);

#endif
