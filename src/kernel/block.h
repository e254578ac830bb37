/* A block of lanes, and the moving of their fields between pools and a program. */
#ifndef KERNEL_BLOCK_H
#define KERNEL_BLOCK_H

#include "ecs/query.h"
#include "kernel/program.h"

typedef struct Block {
    uint32_t count;
    uint32_t first_slot;
    uint32_t last_slot;
    /* A dense block has a lane for every slot in its range, matching or not, so that columns can be
     * used where they lie. A packed one has only the matches, and lists them. */
    bool dense;
    uint32_t slots[BLOCK_LANES];
    Mask active;
    uint32_t active_count;
    const MatchWord *words;
    const MatchWord *words_end;
} Block;

/* Takes the next matches from the cursor, which must have some. */
void block_take(Block *block, const Program *program, Cursor *cursor);

static inline uint32_t block_slot(const Block *block, uint32_t lane)
{
    return block->dense ? block->first_slot + lane : block->slots[lane];
}

/* NOT_FOUND unless the slot has an active lane. */
uint32_t block_lane(const Block *block, uint32_t slot);

/* Points the program at the block's values. */
void block_load(const Block *block, Program *program, const Store *store);

/* Writes the results of the active lanes from `first` up to `end`. */
void block_commit(const Block *block, const Program *program, Store *store, uint32_t first,
                  uint32_t end);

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
