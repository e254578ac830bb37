/* The xoshiro256** generator. Saves hold its four words, so the algorithm can never change. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stdint.h>

typedef struct Random {
    uint64_t state[4];
} Random;

Random random_seeded(uint64_t seed);

/* As random_seeded(first) if `second` is zero. No two pairs give the same generator. */
Random random_seeded_by_two(uint64_t first, uint64_t second);

uint64_t random_next(Random *random);

/* In [0, 1). */
double random_unit(Random *random);

/* In [0, most], without bias. */
uint64_t random_up_to(Random *random, uint64_t most);

#endif
