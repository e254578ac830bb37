/* Words a formula's syntax error for its author, who never sees the chunk that Lua speaks of. */
#ifndef SCRIPT_FORMULAS_SYNTAX_HINTS_H
#define SCRIPT_FORMULAS_SYNTAX_HINTS_H

#include "script/formulas/tokens.h"

/* For Lua's message at that token. It is that very message if nothing better is known. */
const char *syntax_hint_for(Token token, const char *message);

#endif
