/* The loops for AVX2. This file alone is compiled with -mavx2, and is only run where that exists.
 */
#include "kernel/simd/loops.h"

#include <immintrin.h>

#define WIDTH 4
#define LOOP_SET AVX2_LOOPS

#include "kernel/simd/vectors.h"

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

/* `then` where the bits, from number `first` on, are set. A blend looks at a lane's top bit. */
static inline Reals choose(unsigned bits, size_t first, Reals then, Reals otherwise)
{
    __m256i shifts = (__m256i)((Integers){63, 62, 61, 60} - (int64_t)first);
    __m256d chosen = (__m256d)_mm256_sllv_epi64(_mm256_set1_epi8((char)bits), shifts);
    return (Reals)_mm256_blendv_pd((__m256d)otherwise, (__m256d)then, chosen);
}

static inline unsigned bits_of(Integers truths)
{
    return (unsigned)_mm256_movemask_pd((__m256d)truths);
}

#include "kernel/simd/loops_template.h"
