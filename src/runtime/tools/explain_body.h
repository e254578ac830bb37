/* Says where each field of a prefab, an entity or a resource comes from. */
#ifndef RUNTIME_TOOLS_EXPLAIN_BODY_H
#define RUNTIME_TOOLS_EXPLAIN_BODY_H

#include "runtime/runtime.h"

/* Reports a name that isn't declared. */
void explain_body(tess_world *world, const char *name, Buffer *out);

#endif
