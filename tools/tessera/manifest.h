/* export.json, which lies beside an exported game's program. It makes that program play the game,
 * and tells a later export which files are its own. */
#ifndef TESSERA_MANIFEST_H
#define TESSERA_MANIFEST_H

#include "base/buffer.h"

#include <jansson.h>

#define MANIFEST_NAME "export.json"

/* The caller owns these. NULL if the folder has none. */
json_t *manifest_read(const char *folder);
json_t *manifest_create(const char *name, const char *id, const char *scene);

/* "name", "id" or "scene", which is relative to the folder. */
const char *manifest_text(const json_t *manifest, const char *key);

/* Its keys are the files' paths in the folder. */
json_t *manifest_files(const json_t *manifest);

/* False if the path isn't UTF-8. */
bool manifest_add_file(json_t *manifest, const char *path, const Buffer *bytes);

/* Whether it lists the file, with these very bytes. `manifest` may be NULL. */
bool manifest_has_file(const json_t *manifest, const char *path, const Buffer *bytes);

#endif
