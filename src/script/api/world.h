/* The global `world`. */
#ifndef SCRIPT_API_WORLD_H
#define SCRIPT_API_WORLD_H

#include "script/vm.h"

extern const Api WORLD_API[];

void world_api_open(lua_State *lua);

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
