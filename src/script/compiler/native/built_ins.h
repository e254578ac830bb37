/* The globals and library members that the compiler knows: what each was when the state was
 * opened. A script may replace any, so code checks before it relies on one. */
#ifndef SCRIPT_COMPILER_NATIVE_BUILT_INS_H
#define SCRIPT_COMPILER_NATIVE_BUILT_INS_H

#include "script/compiler/native/native.h"
#include "script/internals/layout.h"

/* Functions that have machine code of their own. */
typedef enum Intrinsic {
    INTRINSIC_NONE,
    INTRINSIC_ASSERT,
    INTRINSIC_IPAIRS,
    INTRINSIC_IPAIRS_STEP,
    INTRINSIC_SETMETATABLE,
    INTRINSIC_TYPE,
    INTRINSIC_INSERT,
    INTRINSIC_REMOVE,
    INTRINSIC_ABS,
    INTRINSIC_CEIL,
    INTRINSIC_FLOOR,
    INTRINSIC_MAX,
    INTRINSIC_MIN,
    INTRINSIC_SQRT,
    INTRINSIC_RANDOM,
    INTRINSIC_SIN,
    INTRINSIC_COS,
    INTRINSIC_TAN,
    INTRINSIC_ASIN,
    INTRINSIC_ACOS,
    INTRINSIC_ATAN,
    INTRINSIC_EXP,
    INTRINSIC_LOG,
    INTRINSIC_ENTITY_ADD,
    INTRINSIC_ENTITY_ALIVE,
    INTRINSIC_ENTITY_HAS,
    INTRINSIC_ENTITY_REMOVE,
} Intrinsic;

typedef struct BuiltIn {
    const LuaTable *table; /* NULL for one that no table holds. */
    const LuaString *key;
    LuaValue value;
    Intrinsic intrinsic;
} BuiltIn;

enum {
    MOST_BUILT_INS = 64 /* A context has a bit for each. */
};

/* Keys of metatables. The first are in the order of lua_arith's operations. */
typedef enum Metamethod {
    METAMETHOD_INDEX = LUA_OPBNOT + 1,
    METAMETHOD_NEWINDEX,
    METAMETHOD_CALL,
    METAMETHOD_EQ,
    METAMETHOD_LT,
    METAMETHOD_LE,
    METAMETHOD_LEN,
    METAMETHOD_CONCAT,
    METAMETHOD_GC,
    METAMETHOD_METATABLE,
    METAMETHOD_COUNT,
} Metamethod;

typedef struct BuiltIns {
    BuiltIn items[MOST_BUILT_INS];
    uint32_t count;
    const LuaString *metamethods[METAMETHOD_COUNT];
    const LuaString *type_names[LUA_NUMTYPES];
    const LuaTable *string_metatable;
    LuaNode *no_nodes; /* Those of an empty table. */
} BuiltIns;

/* All that it notes lives as long as the state. It may raise for lack of memory. */
void built_ins_note(lua_State *lua, BuiltIns *built_ins);

/* Each returns NULL if there is none. */
const BuiltIn *built_ins_at(const BuiltIns *built_ins, const LuaTable *table, const LuaString *key);
const BuiltIn *built_ins_with_value(const BuiltIns *built_ins, const LuaValue *value);
const BuiltIn *built_ins_with_intrinsic(const BuiltIns *built_ins, Intrinsic intrinsic);

#endif
