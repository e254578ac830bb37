/* Reads a system's functions, and the helpers that they call, without running them. It follows what
 * is plain from the code and from the script's locals as they are now: which values are entities,
 * components and resources, and which function a call is to. Of the rest it says nothing. */
#ifndef SCRIPT_COMPILER_SURVEY_H
#define SCRIPT_COMPILER_SURVEY_H

#include "script/systems.h"

typedef enum FindingKind {
    FINDING_SLOW,      /* Compiled code leaves it to Lua's own. */
    FINDING_MISTAKE,   /* It is an error if it is reached. */
    FINDING_BAD_FIELD, /* A mistake in the name of a field that is written out for a call. */
} FindingKind;

/* `word` is a name in that line, or NULL. The strings last for the call, which mustn't raise. */
typedef void (*FindingVisitor)(void *context, FindingKind kind, SourceLoc place, const char *word,
                               const char *text);

/* Each finding is given once. It may raise for lack of memory. */
void survey_system(lua_State *lua, const ScriptSystem *system, FindingVisitor visit, void *context);

#endif
