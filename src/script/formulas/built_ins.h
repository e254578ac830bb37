/* The functions and numbers that every formula sees. */
#ifndef SCRIPT_FORMULAS_BUILT_INS_H
#define SCRIPT_FORMULAS_BUILT_INS_H

#include "scene/formulas/evaluator.h"

#include <lua.h>

/* Pushes a table of them by name. Those that draw use whatever *draws points to at the time. */
void built_ins_open(lua_State *lua, Draws *const *draws);

bool built_ins_is_draw(const char *name);

#endif
