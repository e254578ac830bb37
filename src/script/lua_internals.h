/* The top of Lua's stack, read and written in place. Lua doesn't promise this layout, so
 * nothing here may be used unless stack_layout_is_known. */
#ifndef SCRIPT_LUA_INTERNALS_H
#define SCRIPT_LUA_INTERNALS_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    STACK_TOP_OFFSET = 16
};

typedef enum CellTag {
    CELL_FALSE = LUA_TBOOLEAN,
    CELL_TRUE = LUA_TBOOLEAN | 16,
    CELL_HANDLE = LUA_TLIGHTUSERDATA,
    CELL_INTEGER = LUA_TNUMBER,
    CELL_REAL = LUA_TNUMBER | 16,
    CELL_SHORT_STRING = LUA_TSTRING | 64,
} CellTag;

/* Lua keeps other things in the padding, so a cell is written a member at a time. */
typedef struct __attribute__((may_alias)) StackCell {
    union {
        uint64_t handle;
        int64_t integer;
        double real;
        const void *interned;
    };
    uint8_t tag;
} StackCell;

/* The first cell that is free. */
static inline StackCell *stack_top(const lua_State *lua)
{
    StackCell *top;
    __builtin_memcpy(&top, (const char *)lua + STACK_TOP_OFFSET, sizeof top);
    return top;
}

/* Pushes one value of each kind through Lua's functions, and looks for it in place. */
bool stack_layout_is_known(lua_State *lua);

#endif
