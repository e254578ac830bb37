#include "base/random.h"

#include "base/compiler.h"

static uint64_t rotate_left(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

/* SplitMix64 spreads the seed, so that neighbouring seeds give unrelated runs. */
Random random_seeded(uint64_t seed)
{
    Random random;
    for (int i = 0; i < 4; i++) {
        seed += 0x9e3779b97f4a7c15U;
        uint64_t word = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9U;
        word = (word ^ word >> 27) * 0x94d049bb133111ebU;
        random.state[i] = word ^ word >> 31;
    }
    return random;
}

/* The even words are left, so that the state can't be all zeros. */
Random random_seeded_by_two(uint64_t first, uint64_t second)
{
    Random random = random_seeded(first);
    Random by_second = random_seeded(second);
    Random by_zero = random_seeded(0);
    random.state[1] ^= by_second.state[0] ^ by_zero.state[0];
    random.state[3] ^= by_second.state[2] ^ by_zero.state[2];
    return random;
}

uint64_t random_next(Random *random)
{
    const uint64_t *old = random->state;
    uint64_t result = rotate_left(old[1] * 5, 7) * 9;
    uint64_t even = old[0] ^ old[2];
    uint64_t odd = old[1] ^ old[3];
    *random = (Random){{old[0] ^ odd, old[1] ^ even, even ^ old[1] << 17, rotate_left(odd, 45)}};
    return result;
}

double random_unit(Random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

uint64_t random_up_to(Random *random, uint64_t most)
{
    uint64_t mask = ~(uint64_t)0 >> clz64(most | 1);
    uint64_t drawn;
    do {
        drawn = random_next(random) & mask;
    } while (drawn > most);
    return drawn;
}
