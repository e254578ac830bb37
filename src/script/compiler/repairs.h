/* Some releases of Lua 5.4 generate wrong bytecode for two ordinary constructs. What it then does
 * depends on stale cells of the stack, so it would differ between releases, and between the VM and
 * compiled code. Each fault is known by a pattern that right code never has. */
#ifndef SCRIPT_COMPILER_REPAIRS_H
#define SCRIPT_COMPILER_REPAIRS_H

#include "script/compiler/bytecode.h"

/* Corrects one function's code in place, and returns how many faults it had. No jump's target or
 * variable's scope outside a fault moves. */
uint32_t repairs_apply(Instruction *code, uint32_t count);

#endif
