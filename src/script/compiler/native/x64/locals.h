/* Where slots' values are. Each slot has one general and one float register that it may be in, by
 * its number, so a join never has to shuffle registers. A value stays in its register, and goes to
 * the stack only when something needs it there or another slot needs the register.
 *
 * Nothing here changes the processor's flags, unless it says that it guards. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_LOCALS_H
#define SCRIPT_COMPILER_NATIVE_X64_LOCALS_H

#include "script/compiler/native/x64/codegen.h"

/* An operand: a constant, or a slot as it was at one moment. It stays good when a slot is defined,
 * until that one's register is written, but not when another is brought into its register. */
typedef struct Term {
    Local local;
    uint32_t slot; /* NOT_FOUND for a constant. */
    LuaValue expected;
} Term;

Gpr locals_gpr(uint32_t slot);
unsigned locals_xmm(uint32_t slot);

Term locals_term(const Codegen *gen, uint32_t slot);
Term locals_constant(const Codegen *gen, const LuaValue *value);
Term locals_integer(const Codegen *gen, int64_t integer);

/* The same operand as it is now. */
Term locals_refresh(const Codegen *gen, Term term);

static inline bool locals_is_constant(Term term)
{
    return (term.local.flags & LOCAL_CONSTANT) != 0;
}

static inline bool locals_has_tag(Term term, uint8_t tag)
{
    return (term.local.flags & LOCAL_KNOWN) && term.local.tag == tag;
}

/* Guards that the slot has the expected tag. False if it had to end the block to see that. */
bool locals_know(Codegen *gen, uint32_t slot);
bool locals_know_term(Codegen *gen, Term *term);

/* Likewise, and that there is an expected value. */
bool locals_see(Codegen *gen, uint32_t slot);

/* Guards that the slot, whose tag is known, holds its expected value, which must be anchored. */
void locals_guard_constant(Codegen *gen, uint32_t slot);

/* Reading the bits of a value that has some. A constant operand is in FAR. */
X64Operand locals_operand(Codegen *gen, Term term);
void locals_load(Codegen *gen, Gpr to, Term term);
Gpr locals_read(Codegen *gen, Term term, Gpr scratch);

/* Reading a number as a float. */
void locals_load_float(Codegen *gen, unsigned to, Term term);
X64Operand locals_float_operand(Codegen *gen, Term term, unsigned scratch);

/* The slot's value in its own register, where it stays; a constant goes in `scratch`. */
Gpr locals_cache(Codegen *gen, uint32_t slot, Gpr scratch);

/* Writes the whole value, tag and all. It may use FAR. */
void locals_store(Codegen *gen, X64Operand to, Term term);

/* These give the slot a new value, for the caller to put in the register that they return. */
Gpr locals_define(Codegen *gen, uint32_t slot, uint8_t tag);
unsigned locals_define_float(Codegen *gen, uint32_t slot);

void locals_define_constant(Codegen *gen, uint32_t slot, const LuaValue *value);
void locals_define_tag(Codegen *gen, uint32_t slot, uint8_t tag); /* Nil, false or true. */

/* The slot has been given some value in the stack, or one with that tag. */
void locals_forget(Codegen *gen, uint32_t slot);
void locals_define_stored(Codegen *gen, uint32_t slot, uint8_t tag);

/* Loads a value in memory whose tag has been guarded. */
void locals_define_from(Codegen *gen, uint32_t slot, X64Operand from, const LuaValue *expected);

void locals_move(Codegen *gen, uint32_t to, Term from);

/* Frees the general register of a slot whose value is in the stack, for its row. */
Gpr locals_take_row_register(Codegen *gen, uint32_t slot);

/* Puts values in the stack. The last two give up their registers too. */
void locals_flush(Codegen *gen, uint32_t slot);
void locals_flush_captured(Codegen *gen);
void locals_evict(Codegen *gen, uint32_t slot);
void locals_flush_all(Codegen *gen);

/* Forgets the values that won't be read from that instruction on. */
void locals_prune(Codegen *gen, uint32_t pc);

/* For after anything that may have assigned through an upvalue. */
void locals_forget_captured(Codegen *gen);

/* Moves each value to where that context, which the present one implies, has it. */
void locals_conform(Codegen *gen, const Context *target);

#endif
