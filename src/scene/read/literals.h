/* Makes literals in a reader's arena, for nodes and for formulas' results alike. */
#ifndef SCENE_READ_LITERALS_H
#define SCENE_READ_LITERALS_H

#include "scene/read/reader.h"

/* Its items, and a map's keys, are zeroed. */
Container *literal_container(Reader *reader, TypeKind kind, uint32_t count);

/* That of a field with no `default`. */
Value literal_default(Reader *reader, const Type *type);

Value literal_text(Reader *reader, const char *bytes, size_t length);

/* Of a record, or of a variant that isn't nil. It shares the items. */
Container *literal_copy_record(Reader *reader, Value record);

/* What a variant's fields are written over: `base` if it is of that kind, or else the defaults. */
Value literal_base_of_kind(Reader *reader, const Type *variant, Value base, uint32_t kind);

/* For a string, an enum's value, a prefab, an asset or a link. An asset's path starts from the file
 * `written_in`, or from the scene's if that is NULL. After a mistake *out may be as it was. */
bool literal_of_name(Reader *reader, const Type *type, const Node *name, const char *written_in,
                     const FieldPath *field_path, Value *out);

/* Reports a key that the map's type doesn't allow. */
String *literal_of_key(Reader *reader, const Type *map, const Node *key,
                       const FieldPath *field_path);

void literal_sort_map(Reader *reader, Container *map);

/* For after inheritance: checks the prefabs that were named in fields with a `has`. */
void literal_check_pending_has(Reader *reader);

#endif
