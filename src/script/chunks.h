/* The files that a Vm has compiled, by the names that Lua knows them by. */
#ifndef SCRIPT_CHUNKS_H
#define SCRIPT_CHUNKS_H

#include "script/script.h"

#include <lua.h>

#define CONSOLE_CHUNK "console"

#define LIBRARY_CHUNK "[console library]"

typedef struct Chunk {
    char name[LUA_IDSIZE]; /* As it stands in Lua's messages. */
    const Source *source;
    const char *required_in_play_by; /* The path in that script's Source, or NULL. */
} Chunk;

/* Adds it if it is new. It is valid until another is added. */
Chunk *chunk_for(lua_State *lua, const Source *source);

/* Pushes a file's compiled chunk, or raises. */
void chunk_load(lua_State *lua, const Source *source);

const Chunk *chunk_named(const Vm *vm, const char *name, size_t length);

/* The path of the script that is calling, or else the scene's. */
const char *chunk_calling_file(lua_State *lua);

#endif
