/* Runs a program over an aspect's matches, block by block, with the effects that visiting them one
 * by one in slot order would have.
 *
 * A block is computed whole and its results wait. They are committed up to the first lane that
 * bails; the caller visits that entity its own way; and committing goes on. A later lane whose
 * entity that visit touched bails too. If the visit changed a uniform, so does the rest of the
 * block. Only the store's WriteWatch tells what a visit touched, so the visitor must not be
 * compiled code, which bypasses it. */
#ifndef KERNEL_BLOCKS_RUN_BLOCKS_H
#define KERNEL_BLOCKS_RUN_BLOCKS_H

#include "ecs/cursor.h"
#include "kernel/blocks/program.h"

/* The cursor must be unused. It is left at the matches that the caller still has to visit, which
 * there are if the uniforms became unsuited or too many lanes were bailing. */
void kernel_run_blocks(Program *program, Store *store, Cursor *cursor, KernelRunner *runner);

#endif
