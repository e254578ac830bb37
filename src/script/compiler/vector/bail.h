/* Leaving lanes to the VM, with the reason that `explain` gives. */
#ifndef SCRIPT_COMPILER_VECTOR_BAIL_H
#define SCRIPT_COMPILER_VECTOR_BAIL_H

#include "script/compiler/vector/translation.h"

/* Bails the flow's lanes that are in `mask`. With no reason it is for a rare value, not worth
 * telling. */
void bail_where(Translation *t, const Flow *flow, NodeId mask, const char *reason);

/* Bails all of the flow's lanes, and returns NULL. */
Symbol *bail_all(Translation *t, const Flow *flow, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same for a symbol that can't be used as `use` says. */
Symbol *bail_on(Translation *t, const Flow *flow, const Symbol *symbol, const char *use);

#endif
