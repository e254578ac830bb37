/* The messages about names and values that YAML, Lua and C share. Each is appended to `out`. */
#ifndef TYPES_EXPLAIN_H
#define TYPES_EXPLAIN_H

#include "types/catalog.h"

/* How a value was reached, such as Bag.items[2].n. It lives on the stack, and costs nothing until a
 * message needs it. */
typedef struct FieldPath {
    const struct FieldPath *outer;
    const char *name; /* NULL for an item of a list. */
    int64_t position;
} FieldPath;

/* The name of a last step that leads to one of a map's keys. */
extern const char FIELD_PATH_KEY[];

void field_path_write(const FieldPath *field_path, Buffer *out);

/* These say why a record has no such field, an enum or a variant no such value, or a number is out
 * of range. */
void explain_unknown_field(const Type *record, const FieldPath *field_path, const char *name,
                           Buffer *out);
void explain_unknown_enum_value(const Type *type, const FieldPath *field_path, const char *name,
                                Buffer *out);
void explain_out_of_range(const Type *type, const FieldPath *field_path, Value value, Buffer *out);

/* `params` is a record, or NULL if `owner` has none. */
void explain_unknown_param(const Type *params, const char *owner, const char *name, Buffer *out);

/* "a whole number", "a list" and so on. */
const char *explain_kind(TypeKind kind);

/* Says that there is no such name, and what was probably meant. */
void explain_unknown_schema(const Catalog *catalog, SchemaKind kind, const char *name, Buffer *out);

#endif
