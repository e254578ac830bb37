/* Scalars to and from text, and the rules for what fits a number field. These need the "C" locale,
 * which the runtime sets for the calling thread at each entry to the library. */
#ifndef TYPES_SCALAR_H
#define TYPES_SCALAR_H

#include "types/type.h"

#include <math.h>

#define COLOR_WHITE 0xffffffffU
#define F32_LARGEST 0x1.fffffep127

enum {
    SCALAR_TEXT_SIZE = 40
};

typedef enum Fit {
    FIT_OK,
    FIT_MALFORMED,
    FIT_NOT_WHOLE,
    FIT_TOO_LARGE,
} Fit;

/* NaNs differ in their bits by processor and by operation, so only this one is ever stored. */
static inline double scalar_canonical_real(double real)
{
    return isnan(real) ? (double)NAN : real;
}

/* These take a number into a field of a number kind. An f32 rounds, but a finite number that would
 * round to infinity doesn't fit. */
Fit scalar_from_real(TypeKind kind, double real, Value *out);
Fit scalar_from_integer(TypeKind kind, int64_t integer, Value *out);

/* Reads a bool, a number, a color or an enum value. `text` must be followed by a NUL.
 * Numbers are decimal, or 0x hexadecimal, with an optional sign; a leading zero means nothing.
 * Floats may be .inf, -.inf or .nan, with or without the dot. */
Fit scalar_parse(const Type *type, const char *text, size_t length, Value *out);

/* The text of any value but an entity or a container, in `scratch` or in the value itself. A number
 * is the shortest that scalar_parse reads back exactly. */
const char *scalar_format(const Type *type, Value value, char scratch[SCALAR_TEXT_SIZE],
                          size_t *length);

/* The fewest significant digits, of at least 15, that give `real` back. */
int scalar_exact_digits(double real);

#endif
