/* The commands by which the console reaches back into the runtime. */
#ifndef RUNTIME_TOOLS_EVAL_H
#define RUNTIME_TOOLS_EVAL_H

#include "script/script.h"

extern const ConsoleHooks EVAL_CONSOLE_HOOKS;

#endif
