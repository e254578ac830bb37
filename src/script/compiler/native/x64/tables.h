/* Reading and writing Lua's tables in place, with no regard to their metatables but where it says.
 * The table's slot must have been seen, and a key's tag must be known. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_TABLES_H
#define SCRIPT_COMPILER_NATIVE_X64_TABLES_H

#include "script/compiler/native/x64/locals.h"

/* Whether table_find takes such a key. */
bool table_takes_key(Term key);

/* The value that the expected table has now for the expected key, or NULL for none. */
const LuaValue *table_peek(const Codegen *gen, uint32_t table, Term key);

/* Finds the key's cell, at an offset from rax. It may be empty, and is the Native's `absent` if the
 * table has no such key. */
X64Operand table_find(Codegen *gen, uint32_t table, Term key);
X64Operand table_find_field(Codegen *gen, uint32_t table, const LuaString *name);

/* Stores as an assignment would, or retries where that needs a metamethod, a new key or the
 * collector. */
void table_store(Codegen *gen, uint32_t table, Term key, Term value);

/* Takes the slow path if storing the value in that object needs the collector. It uses rcx. */
void table_guard_barrier(Codegen *gen, Gpr holder, Term value);

/* Gives the slot the table's raw length. */
void table_length(Codegen *gen, uint32_t destination, uint32_t table);

#endif
