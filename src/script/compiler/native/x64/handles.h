/* Indexing what the runtime gives scripts: entities, components, resources, proxies and `world`.
 * What has no code of its own goes to a direct path, and from there to the slow one. */
#ifndef SCRIPT_COMPILER_NATIVE_X64_HANDLES_H
#define SCRIPT_COMPILER_NATIVE_X64_HANDLES_H

#include "script/compiler/native/x64/locals.h"

/* Guards which kind of thing a handle or a userdata is, if that can be foreseen. */
void handle_refine(Codegen *gen, uint32_t slot);

/* Guards whether a draw system is running, which can't change within a call. */
WorldAccess handle_guard_access(Codegen *gen);

/* These finish the instruction. All the operands' tags are known. */
void handle_get(Codegen *gen, uint32_t destination, uint32_t object, Term key);
void handle_set(Codegen *gen, uint32_t object, Term key, Term value);
void handle_length(Codegen *gen, uint32_t destination, uint32_t object);

#endif
