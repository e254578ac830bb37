/* Tells an author's own files from those that the command writes, which are YAML too. */
#ifndef TESSERA_SOURCES_H
#define TESSERA_SOURCES_H

#include <stdbool.h>

/* Whether a file is there that seems to be a scene's or a script. */
bool looks_like_source(const char *path);

#endif
