/* Checks the files that flags will write, before the run whose result they are to hold. */
#ifndef TESSERA_OUTPUTS_H
#define TESSERA_OUTPUTS_H

#include "arguments.h"
#include "os/atomic_file.h"

/* Returns why `*path` mustn't or can't be written, or NULL if all is well. */
const char *outputs_find_problem(const Arguments *arguments, const char **path);

/* For the files that the command writes itself. These are false after printing why. */
bool outputs_open(AtomicFile *file, const char *path);
bool outputs_close(AtomicFile *file, const char *path, bool keep);

#endif
