/* e:tween and world:tween. */
#ifndef SCRIPT_API_TWEENS_H
#define SCRIPT_API_TWEENS_H

#include "script/vm.h"

/* Starts or cancels the tween that the arguments from 2 on describe. Zero is for a resource's. */
int tween_api_call(lua_State *lua, Entity entity);

#endif
