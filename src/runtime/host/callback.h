/* Calling the host's code, as C systems and host functions both do. */
#ifndef RUNTIME_HOST_CALLBACK_H
#define RUNTIME_HOST_CALLBACK_H

#include "runtime/runtime.h"

/* These go around the host's code. */
void callback_begin(tess_world *world, bool drawing);
void callback_end(tess_world *world);

/* Appends why a callback failed, less the prefix and line end that tess_error gives a message. */
void callback_explain(const char *failure, Buffer *out);

#endif
