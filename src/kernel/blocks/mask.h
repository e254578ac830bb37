/* A set of a block's lanes. */
#ifndef KERNEL_BLOCKS_MASK_H
#define KERNEL_BLOCKS_MASK_H

#include "base/compiler.h"
#include <stdbool.h>
#include <string.h>

enum {
    BLOCK_LANES = 512,
    MASK_WORDS = BLOCK_LANES / 64,
};

typedef struct Mask {
    uint64_t words[MASK_WORDS];
} Mask;

static inline void mask_fill(Mask *mask, bool value)
{
    memset(mask, value ? 0xff : 0, sizeof *mask);
}

static inline bool mask_has(const Mask *mask, uint32_t lane)
{
    return mask->words[lane / 64] >> (lane % 64) & 1;
}

static inline void mask_add(Mask *mask, uint32_t lane)
{
    mask->words[lane / 64] |= (uint64_t)1 << (lane % 64);
}

/* The first lane from `from` on whose bit is `value`, or else `end`. */
static inline uint32_t mask_find(const Mask *mask, bool value, uint32_t from, uint32_t end)
{
    uint64_t flip = value ? 0 : ~(uint64_t)0;
    for (uint32_t lane = from; lane < end; lane = (lane | 63) + 1) {
        uint64_t bits = (mask->words[lane / 64] ^ flip) >> (lane % 64);
        if (bits != 0) {
            lane += ctz64(bits);
            return lane < end ? lane : end;
        }
    }
    return end;
}

#endif
