/* The loops for AVX2. This file alone is compiled with -mavx2, and is only run where that exists.
 */
#include "kernel/loops.h"

#include <immintrin.h>

#define WIDTH 4
#define LOOP_SET AVX2_LOOPS

#include "kernel/vectors.h"

static inline Reals widen(Narrows lanes)
{
    return (Reals)_mm256_cvtps_pd((__m128)lanes);
}

static inline Reals square_root(Reals lanes)
{
    return (Reals)_mm256_sqrt_pd((__m256d)lanes);
}

static inline Reals round_down(Reals lanes)
{
    return (Reals)_mm256_floor_pd((__m256d)lanes);
}

static inline unsigned bits_of(Integers truths)
{
    return (unsigned)_mm256_movemask_pd((__m256d)truths);
}

#include "kernel/vector_loops.h"
