/* Between literals and data. A datum must suit its type as a value assigned from Lua must. */
#ifndef SCENE_FORMULAS_CONVERT_H
#define SCENE_FORMULAS_CONVERT_H

#include "scene/read/reader.h"

/* Whether the datum's bits are, as they stand, a value of the type, whatever its range. */
static inline bool convert_is_identity(const Type *type, Datum datum)
{
    return (type->kind == KIND_INT && datum.kind == DATUM_INTEGER) ||
           (type->kind == KIND_FLOAT && datum.kind == DATUM_REAL) ||
           (type->kind == KIND_BOOL && datum.kind == DATUM_BOOL);
}

/* The result is in the arena, and shares no String with the original. */
Datum convert_to_datum(Arena *arena, const Type *type, Value literal);
Datum convert_live_to_datum(Arena *arena, const Type *type, Value value);

/* Whether a value of the type has `name` in a part of that kind, such as an asset or a prefab. */
bool convert_holds_name(const Type *type, Datum datum, TypeKind kind, Datum name);

/* Mistakes are reported at `place`, and `base` then stands in. A record takes the fields that are
 * left out from it too.
 *
 * If the reader's values are history, former names are followed and dropped fields are let go. */
Value convert_to_literal(Reader *reader, const Type *type, Datum datum, Value base, SourceLoc place,
                         const FieldPath *field_path);

#endif
