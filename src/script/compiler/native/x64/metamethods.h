/* Tables' metatables. A metamethod that is a Lua function is called, and inlined, like any other.
 */
#ifndef SCRIPT_COMPILER_NATIVE_X64_METAMETHODS_H
#define SCRIPT_COMPILER_NATIVE_X64_METAMETHODS_H

#include "script/compiler/native/x64/locals.h"

/* Which temporary each use takes. */
enum {
    TEMPORARY_TABLE,
    TEMPORARY_METATABLE,
    TEMPORARY_CALL,
};

/* Takes the slow path unless the table has no metatable, or Lua has noted there that it lacks that
 * metamethod, as the slow path will have it do. It uses rcx. */
void metamethod_guard_lacks(Codegen *gen, Gpr table, uint8_t flag);

/* The same, but on a first guess it looks again, since there may be a metamethod to call. */
void metamethod_guess_lacks(Codegen *gen, Gpr table, uint8_t flag);

/* Whether the value is expected to be a table that has a Lua function for that metamethod. */
bool metamethod_is_expected(const Codegen *gen, Term term, Metamethod metamethod);

/* Guards that the table in that slot, which has been seen, has a metatable as expected, and puts it
 * in its temporary, whose slot it returns. */
uint32_t metamethod_load_metatable(Codegen *gen, uint32_t table);

/* Finishes the instruction by calling a metamethod of the table in that slot. `destination` may be
 * NO_DESTINATION. */
void metamethod_call(Codegen *gen, uint32_t table, Metamethod metamethod, const Term *arguments,
                     int count, int destination);

/* Likewise for a comparison, which goes the way that the result says. */
void metamethod_compare(Codegen *gen, uint32_t table, Metamethod metamethod, Term a, Term b);

#endif
