/* The C half of the jojo module: src/ecs, as jojo.lua sees it. A matcher is a store whose
 * components are all tags, one for each key in use, and a test is an aspect over those tags. Tags
 * are numbered from 1, as places in a Lua list of keys. */
#ifndef JOJO_MATCHER_H
#define JOJO_MATCHER_H

#include <lua.h>

/* Pushes the table of functions that jojo.lua describes as `Native`. */
void matcher_push_functions(lua_State *lua);

#endif
