/* The host's functions for Lua. */
#ifndef RUNTIME_HOST_FUNCTIONS_H
#define RUNTIME_HOST_FUNCTIONS_H

#include "runtime/host/host.h"

bool host_functions_owns(const Module *module);
void host_functions_free(HostApi *host_api);

#endif
