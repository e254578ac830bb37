/* The global `world`. */
#ifndef SCRIPT_API_WORLD_H
#define SCRIPT_API_WORLD_H

#include "ecs/cursor.h"
#include "script/api/direct_calls.h"
#include "script/vm.h"

extern const Api WORLD_API[];
extern const DirectCall WORLD_DIRECT_CALLS[];

void world_api_open(lua_State *lua);

/* Lua owns all of a loop, so leaving one early needs no clean-up. The aspect's steps follow the
 * words. */
typedef struct MatchLoop {
    Cursor cursor;
    int64_t tick;
    uint32_t epoch;
    MatchWord words[];
} MatchLoop;

static inline size_t world_api_loop_size(Aspect aspect, const Matches *matches)
{
    return sizeof(MatchLoop) + matches->count * sizeof(MatchWord) +
           aspect.count * sizeof(AspectStep);
}

void world_api_start_loop(const Vm *vm, MatchLoop *loop, Aspect aspect, const Matches *matches);

/* Slots are taken again between ticks, so the snapshot would come to name strangers. */
static inline bool world_api_loop_is_current(const Vm *vm, const MatchLoop *loop)
{
    return loop->epoch == vm->epoch && loop->tick == vm->instance->ecs.clock.tick;
}

/* The iterator of world:each, whose first upvalue is a MatchLoop. Compiled code steps it inline. */
int world_api_next_match(lua_State *lua);

/* Raises unless the method was called with a colon. */
Instance *world_api_check_self(lua_State *lua, const char *method);

/* In where.c. */
int world_api_where(lua_State *lua);

/* The methods in requests.c, which act when the tick ends. */
int world_api_quit(lua_State *lua);
int world_api_restart(lua_State *lua);
int world_api_switch(lua_State *lua);

/* Checks that the method may change the world, as those do. */
Requests *world_api_check_requests(lua_State *lua, const char *method);

/* The methods in slots.c. */
int world_api_save(lua_State *lua);
int world_api_restore(lua_State *lua);
int world_api_saves(lua_State *lua);
int world_api_save_info(lua_State *lua);
int world_api_delete_save(lua_State *lua);

/* The methods in prefabs_and_systems.c. */
int world_api_system(lua_State *lua);
int world_api_reorder(lua_State *lua);
int world_api_spawn(lua_State *lua);
int world_api_prefab(lua_State *lua);
int world_api_prefabs(lua_State *lua);

#endif
