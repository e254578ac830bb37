/* Carries a value from one version of its type to another. */
#ifndef RELOAD_CONVERT_H
#define RELOAD_CONVERT_H

#include "reload/migration.h"

typedef enum Conversion {
    CONVERTED,
    CONVERSION_INVALID,
    CONVERSION_OUT_OF_MEMORY,
} Conversion;

/* The field of `from` whose values this field of `to` takes, by name or `was`; or NOT_FOUND. */
uint32_t convert_predecessor(const Type *from, const Type *to, uint32_t field);

/* Whether some field of `to` takes over the values of this field of `from`. */
bool convert_has_successor(const Type *from, const Type *to, uint32_t field);

/* Whether a value of `from` is, as it stands, the same value of `to`. */
bool convert_is_needless(const Migration *migration, const Type *from, const Type *to);

/* Makes a value of `to`. Where the types agree it shares the original, so the two must not
 * both stay in use. Unless it succeeds, *out is empty. */
Conversion convert_value(const Migration *migration, const Type *from, const Type *to, Value value,
                         Value *out);

/* The same outside a reload, for a type of `instance`. The result shares nothing. */
Conversion convert_copy(Instance *instance, const Type *from, const Type *to, Value value,
                        Value *out);

#endif
