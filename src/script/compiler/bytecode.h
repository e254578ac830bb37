/* Reads what lua_dump writes for a Lua 5.4 function. The format and the 83 opcodes are the same in
 * every 5.4 release; anything that doesn't look exactly like it is refused. */
#ifndef SCRIPT_COMPILER_BYTECODE_H
#define SCRIPT_COMPILER_BYTECODE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/source.h"

#include <lua.h>

/* clang-format off */
typedef enum Opcode {
    BC_MOVE, BC_LOADI, BC_LOADF, BC_LOADK, BC_LOADKX, BC_LOADFALSE, BC_LFALSESKIP, BC_LOADTRUE, BC_LOADNIL,
    BC_GETUPVAL, BC_SETUPVAL, BC_GETTABUP, BC_GETTABLE, BC_GETI, BC_GETFIELD,
    BC_SETTABUP, BC_SETTABLE, BC_SETI, BC_SETFIELD, BC_NEWTABLE, BC_SELF, BC_ADDI,
    BC_ADDK, BC_SUBK, BC_MULK, BC_MODK, BC_POWK, BC_DIVK, BC_IDIVK, BC_BANDK, BC_BORK, BC_BXORK, BC_SHRI, BC_SHLI,
    BC_ADD, BC_SUB, BC_MUL, BC_MOD, BC_POW, BC_DIV, BC_IDIV, BC_BAND, BC_BOR, BC_BXOR, BC_SHL, BC_SHR,
    BC_MMBIN, BC_MMBINI, BC_MMBINK, BC_UNM, BC_BNOT, BC_NOT, BC_LEN, BC_CONCAT, BC_CLOSE, BC_TBC, BC_JMP,
    BC_EQ, BC_LT, BC_LE, BC_EQK, BC_EQI, BC_LTI, BC_LEI, BC_GTI, BC_GEI, BC_TEST, BC_TESTSET,
    BC_CALL, BC_TAILCALL, BC_RETURN, BC_RETURN0, BC_RETURN1,
    BC_FORLOOP, BC_FORPREP, BC_TFORPREP, BC_TFORCALL, BC_TFORLOOP,
    BC_SETLIST, BC_CLOSURE, BC_VARARG, BC_VARARGPREP, BC_EXTRAARG,
    BC_COUNT,
} Opcode;
/* clang-format on */

enum {
    BYTECODE_A_SHIFT = 7 /* Where operand A starts, and so does a jump's distance. */
};

/* Every reading of the operand bits; the opcode says which ones mean something. */
typedef struct Instruction {
    Opcode opcode;
    uint32_t bits, a, b, c, bx;
    int32_t signed_b, signed_c, signed_bx, jump;
    bool k;
    uint32_t line;
} Instruction;

typedef struct Constant {
    int lua_type;
    bool is_integer;
    int64_t integer; /* Or a boolean. */
    double real;
    const char *text;
    size_t length;
} Constant;

enum {
    DUMPED_LINE_IS_ABSOLUTE = -128 /* In place of an instruction's step from the line before. */
};

/* A part of the dump, which lasts only as long as that does. */
typedef struct DumpSpan {
    const char *bytes;
    size_t length;
} DumpSpan;

typedef struct DumpedVariable {
    DumpSpan name;
    uint32_t first;
    uint32_t end;
} DumpedVariable;

typedef struct Prototype {
    uint32_t parameter_count;
    uint32_t register_count;
    bool is_vararg;
    ARRAY(Instruction) code;
    ARRAY(Constant) constants;
    ARRAY(const char *) upvalue_names;
    /* The rest is for writing it out again. */
    ARRAY(const struct Prototype *) children;
    ARRAY(DumpedVariable) variables;
    DumpSpan before_code, after_code, after_variables;
} Prototype;

/* All but its line. */
Instruction bytecode_decode(uint32_t bits);

/* The operand in the EXTRAARG that follows the instruction at `code`. */
uint32_t bytecode_extra(const uint32_t *code);

/* Its operand C, which for NEWTABLE and SETLIST may run on into that. */
uint32_t bytecode_wide_c(const uint32_t *code);

/* Whether a call that wants so many results, and is followed by `next`, gives them all to a generic
 * `for`, where no script can reach them. */
bool bytecode_call_starts_loop(int wanted, const uint32_t *next);

/* Appends the dump of the Lua function on top of the stack. False when memory ran out. */
bool bytecode_dump(lua_State *lua, Buffer *dump);

/* The outermost function. NULL for a format that isn't known. */
const Prototype *bytecode_read(Arena *arena, const char *bytes, size_t length);

/* That of the Lua function on top of the stack, whose dump it leaves in the Vm's `text`. *source is
 * its file, or NULL. */
const Prototype *bytecode_of_function(lua_State *lua, Arena *arena, const Source **source);

#endif
