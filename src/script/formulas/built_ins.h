/* The functions and numbers that every formula sees. */
#ifndef SCRIPT_FORMULAS_BUILT_INS_H
#define SCRIPT_FORMULAS_BUILT_INS_H

#include "scene/formulas/evaluator.h"

#include <lua.h>

/* Pushes a table of them by name. Those that draw use whatever *draws points to at the time. */
void built_ins_open(lua_State *lua, Draws *const *draws);

bool built_ins_is_draw(const char *name);

static inline double built_ins_draw_float(Draws *draws, double least, double most)
{
    return least + (most - least) * draws_next(draws);
}

/* Scaling one draw, unlike a remainder, keeps its place in a range that widens. */
static inline int64_t built_ins_draw_integer(Draws *draws, int64_t least, int64_t most)
{
    uint64_t last = (uint64_t)most - (uint64_t)least;
    uint64_t chosen = (uint64_t)(draws_next(draws) * ((double)last + 1));
    return (int64_t)((uint64_t)least + (chosen < last ? chosen : last));
}

#endif
