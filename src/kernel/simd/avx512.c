/* The loops for AVX-512. This file alone is compiled for that, and is only run where it exists. */
#include "kernel/simd/loops.h"

#include <immintrin.h>

#define WIDTH 8
#define LOOP_SET AVX512_LOOPS

#include "kernel/simd/vectors.h"

static inline Reals widen(Narrows lanes)
{
    return (Reals)_mm512_cvtps_pd((__m256)lanes);
}

static inline Reals square_root(Reals lanes)
{
    return (Reals)_mm512_sqrt_pd((__m512d)lanes);
}

static inline Reals round_down(Reals lanes)
{
    return (Reals)_mm512_floor_pd((__m512d)lanes);
}

/* `then` where the bits, from number `first` on, are set. */
static inline Reals choose(unsigned bits, size_t first, Reals then, Reals otherwise)
{
    return (Reals)_mm512_mask_blend_pd((__mmask8)(bits >> first), (__m512d)otherwise,
                                       (__m512d)then);
}

static inline unsigned bits_of(Integers truths)
{
    return _mm512_movepi64_mask((__m512i)truths);
}

#include "kernel/simd/loops_template.h"
