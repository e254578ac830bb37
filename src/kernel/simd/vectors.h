/* Vectors of WIDTH lanes, which may stand at any address. */
#ifndef KERNEL_SIMD_VECTORS_H
#define KERNEL_SIMD_VECTORS_H

#include <stdint.h>

#define VECTOR_OF(bytes) __attribute__((vector_size(bytes), aligned(1), may_alias))

typedef double Reals VECTOR_OF(WIDTH * 8);
typedef int64_t Integers VECTOR_OF(WIDTH * 8);
typedef uint64_t Words VECTOR_OF(WIDTH * 8);
typedef float Narrows VECTOR_OF(WIDTH * 4);
typedef int32_t Halves VECTOR_OF(WIDTH * 4);

/* As many as a vector of the full size holds, up to a group. */
typedef int32_t ManyHalves VECTOR_OF(WIDTH < 4 ? WIDTH * 8 : 32);

#endif
