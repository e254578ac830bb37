/* What tools can ask about a script's system. */
#ifndef SCRIPT_SCRIPT_SYSTEM_H
#define SCRIPT_SCRIPT_SYSTEM_H

#include "ecs/schedule.h"
#include "script/script.h"

/* Whether a script declared it. */
bool script_system_owns(const SystemSpec *spec);

/* Where that key of a script's system stands. */
SourceLoc script_system_place_of(const SystemSpec *spec, const char *key);

/* Runs what fills the locals of a system's `each` before its first turn: `start`, `loaded` and
 * `update`. False after reporting an error. */
bool script_system_warm_up(System *system);

/* Appends how it runs as things are now, then a line for each place that is slower. This and the
 * next are false after reporting an error. */
bool script_system_explain(const SystemSpec *spec, Buffer *out);

/* Warns of the names in its code that would be errors when reached. */
bool script_system_check(const SystemSpec *spec);

/* How any system runs where it isn't a kernel: "compiled", "Lua VM", or for C "native". */
const char *script_system_runs_as(const SystemSpec *spec);

/* NULL if scripts are compiled. */
const char *script_system_why_not_compiled(const Vm *vm);

/* Appends a table of the lines at which compiled code has spent a notable share of that time in
 * Lua's own functions or in the VM, if there are any. */
void script_system_write_slow_lines(const Vm *vm, double total_seconds, Buffer *out);

#endif
