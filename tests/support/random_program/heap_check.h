/* Looks through a Lua heap for the damage that would otherwise show much later, or never. */
#ifndef TESTS_RANDOM_PROGRAM_HEAP_CHECK_H
#define TESTS_RANDOM_PROGRAM_HEAP_CHECK_H

#include <lua.h>

/* From now on, the state overwrites each block that it frees. */
void heap_check_poison_freed(lua_State *lua);

/* Each returns what is wrong, or NULL. The state must be a Vm's, with a known layout. */

/* Nothing points at a freed object, no barrier was missed, and Lua's count of bytes is right. */
const char *heap_check_references(lua_State *lua);

/* Lua finds each key of each table, and has no metatable down as lacking what it has. */
const char *heap_check_keys(lua_State *lua);

#endif
