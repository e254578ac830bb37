/* Runs a program over an aspect's matches, block by block, with the effects that visiting them one
 * by one in slot order would have.
 *
 * A block is computed whole and its results wait. They are committed up to the first lane that
 * bails; the caller visits that entity its own way; and committing goes on. A later lane whose
 * entity that visit touched bails too. If the visit changed a uniform, so does the rest of the
 * block. */
#ifndef KERNEL_RUN_BLOCKS_H
#define KERNEL_RUN_BLOCKS_H

#include "ecs/cursor.h"
#include "kernel/program.h"

typedef enum GuardResult {
    UNIFORMS_SAME,
    UNIFORMS_CHANGED,  /* The program has its new inputs. */
    UNIFORMS_UNSUITED, /* The program doesn't apply to them. */
} GuardResult;

typedef struct BlockRunner {
    void *context;
    /* These may jump out, and leave the world as a visit that ended there would. */
    void (*visit)(void *context, uint32_t slot);
    GuardResult (*refresh)(void *context);
    /* Entities whose fields the program both writes and takes as uniforms. Their lanes always bail.
     */
    const uint32_t *observed_slots;
    uint32_t observed_count;
    uint64_t lanes;
    uint64_t visits;
} BlockRunner;

/* The cursor must be unused. It is left at the matches that the caller still has to visit, which
 * there are if the uniforms became unsuited or most lanes were bailing. */
void kernel_run_blocks(Program *program, Store *store, Cursor *cursor, BlockRunner *runner);

#endif
