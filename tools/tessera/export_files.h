/* Finds the files that a game needs: all in its scene's folder, and those that it reads elsewhere.
 */
#ifndef TESSERA_EXPORT_FILES_H
#define TESSERA_EXPORT_FILES_H

#include "arguments.h"

#include <jansson.h>

/* `folder` is the scene's, as an absolute path, and `scene` its file's name. Returns an object that
 * the caller owns, from each absolute path to whether it is a folder. NULL after printing why the
 * game wouldn't work on another machine. */
json_t *export_files_find(const Arguments *arguments, const char *folder, const char *scene);

#endif
