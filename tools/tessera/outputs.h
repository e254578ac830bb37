/* Checks the files that flags will write, before the run whose result they are to hold. */
#ifndef TESSERA_OUTPUTS_H
#define TESSERA_OUTPUTS_H

#include "arguments.h"

/* Returns why `*path` mustn't or can't be written, or NULL if all is well. */
const char *outputs_find_problem(const Arguments *arguments, const char **path);

#endif
