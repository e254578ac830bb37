/* The global `world`. */
#ifndef SCRIPT_API_WORLD_H
#define SCRIPT_API_WORLD_H

#include "ecs/cursor.h"
#include "script/vm.h"

extern const Api WORLD_API[];

void world_api_open(lua_State *lua);

/* Lua owns all of a loop, so leaving one early needs no clean-up. The aspect's steps follow the
 * words. */
typedef struct MatchLoop {
    Cursor cursor;
    int64_t tick;
    uint32_t epoch;
    MatchWord words[];
} MatchLoop;

/* The iterator of world:each, whose first upvalue is a MatchLoop. Compiled code steps it inline. */
int world_api_next_match(lua_State *lua);

/* Raises unless the method was called with a colon. */
Instance *world_api_check_self(lua_State *lua, const char *method);

/* The methods in requests.c, which act when the tick ends. */
int world_api_quit(lua_State *lua);
int world_api_restart(lua_State *lua);
int world_api_switch(lua_State *lua);
int world_api_save(lua_State *lua);
int world_api_restore(lua_State *lua);
int world_api_saves(lua_State *lua);

/* The methods in prefabs_and_systems.c. */
int world_api_system(lua_State *lua);
int world_api_reorder(lua_State *lua);
int world_api_prefab(lua_State *lua);

#endif
