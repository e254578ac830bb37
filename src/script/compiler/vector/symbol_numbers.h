/* Lua's rules for integers and floats, on the symbols that symbol_number returns. */
#ifndef SCRIPT_COMPILER_VECTOR_SYMBOL_NUMBERS_H
#define SCRIPT_COMPILER_VECTOR_SYMBOL_NUMBERS_H

#include "script/compiler/vector/translation.h"

/* `op` is OP_LESS, OP_LESS_OR_EQUAL or OP_EQUAL. */
NodeId number_compare(Translation *t, const Flow *flow, Op op, const Symbol *a, const Symbol *b);

NodeId number_as_real(Translation *t, const Symbol *number);
NodeId number_as_integer(Translation *t, const Flow *flow, const Symbol *number);
NodeId number_is_integer(const Symbol *number);
NodeId number_real_is_whole(Translation *t, NodeId real);

#endif
