/* Escape analysis of a Lua function's parameters. */
#ifndef SCRIPT_COMPILER_ESCAPE_H
#define SCRIPT_COMPILER_ESCAPE_H

#include "script/internals/layout.h"

/* Whether anything but reading its keys may be done with that argument, which counts from zero. If
 * not, nothing has it once the call is over. */
bool escape_may_keep_argument(const LuaProto *proto, uint32_t argument);

#endif
