/* The loops for any processor, on the 16-byte vectors that every 64-bit one has. */
#include "kernel/simd/loops.h"

#include <math.h>

#define WIDTH 2
#define LOOP_SET PORTABLE_LOOPS

#include "kernel/simd/vectors.h"

static inline Reals widen(Narrows lanes)
{
    return __builtin_convertvector(lanes, Reals);
}

static inline Reals square_root(Reals lanes)
{
    return (Reals){sqrt(lanes[0]), sqrt(lanes[1])};
}

static inline Reals round_down(Reals lanes)
{
    return (Reals){floor(lanes[0]), floor(lanes[1])};
}

/* `then` where the bits, from number `first` on, are set. */
static inline Reals choose(unsigned bits, size_t first, Reals then, Reals otherwise)
{
    Integers chosen = -(Integers){bits >> first & 1, bits >> (first + 1) & 1};
    return (Reals)(((Integers)then & chosen) | ((Integers)otherwise & ~chosen));
}

static inline unsigned bits_of(Integers truths)
{
    return (unsigned)((truths[0] & 1) | (truths[1] & 2));
}

#include "kernel/simd/loops_template.h"
