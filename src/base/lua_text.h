/* Finds calls in the text of a Lua script, without running it. */
#ifndef BASE_LUA_TEXT_H
#define BASE_LUA_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#define LUA_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* Steps over a comment, a string, a word or else one character. */
const char *lua_text_skip_token(const char *at);

bool lua_text_is_keyword(const char *word, size_t length);

/* Given the end of a function's name: the text of the call's first argument, if all of that is one
 * quoted string which isn't empty and has no escapes. Otherwise NULL. */
const char *lua_text_first_string(const char *at, size_t *length);

#endif
