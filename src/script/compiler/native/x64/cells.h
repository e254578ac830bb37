/* The world's values, in a column or in a container, to and from slots. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_CELLS_H
#define SCRIPT_COMPILER_NATIVE_X64_CELLS_H

#include "script/compiler/native/x64/locals.h"

typedef struct Cell {
    X64Operand at; /* Based on rax. */
    const Type *type;
    uint32_t size; /* A container's are all whole Values. */
} Cell;

bool cell_can_load(const Codegen *gen, const Type *type);
bool cell_can_store(const Codegen *gen, const Type *type, Term value);

/* Finishes the instruction, or ends the block. `expected` is NULL if it can't be foreseen. */
void cell_load(Codegen *gen, uint32_t destination, Cell cell, const Value *expected);

/* A value that doesn't plainly fit goes by the direct path. */
void cell_store(Codegen *gen, Cell cell, Term value);

#endif
