/* Whether a text names what its field wants: one of an enum's values, a prefab or a file. YAML,
 * Lua, C and a reload's conversions all ask here, so that they agree. */
#ifndef SCENE_CHECK_NAME_H
#define SCENE_CHECK_NAME_H

#include "scene/definition.h"
#include "types/explain.h"

typedef struct NameCheck {
    const Definition *definition;
    const Type *type; /* An enum, or a kind of text. Any text will do for a string. */
    const char *text; /* A NUL follows it. */
    size_t length;
    const char *written_in; /* The file that an asset's path starts from. NULL for the scene's. */
} NameCheck;

typedef enum NameStatus {
    NAME_FOUND,
    NAME_UNKNOWN,
    NAME_OUT_OF_MEMORY,
} NameStatus;

/* A prefab must have what its type's `has` lists, once the definition is resolved. An empty asset
 * stands for none, and is found. For an enum, a `value` that isn't NULL is set. */
NameStatus check_name(const NameCheck *check, Value *value);

/* Appends why the name is unknown. The message about a prefab doesn't name the field. */
void check_name_explain(const NameCheck *check, const FieldPath *field_path, Buffer *out);

/* The same for a map's key. `field_path` is the map's. */
void check_name_explain_key(const NameCheck *check, const FieldPath *field_path, Buffer *out);

/* For an unknown asset, appends the file that was probably meant. It reads the file's folder. */
void check_name_suggest_file(const NameCheck *check, Buffer *out);

#endif
