/* A block of lanes, and the moving of their fields between pools and a program. */
#ifndef KERNEL_BLOCKS_BLOCK_H
#define KERNEL_BLOCKS_BLOCK_H

#include "ecs/batch.h"
#include "kernel/blocks/program.h"

typedef struct Block {
    Batch batch;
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

/* NOT_FOUND unless the slot has an active lane. */
uint32_t block_lane(const Block *block, uint32_t slot);

/* Points the program at the block's values. */
void block_load(const Block *block, Program *program, const Store *store);

/* Writes the results of the active lanes from `first` up to `end`. */
void block_commit(const Block *block, const Program *program, Store *store, uint32_t first,
                  uint32_t end);

#endif
