/* The snapshots that the host holds. */
#ifndef RUNTIME_HOST_SNAPSHOTS_H
#define RUNTIME_HOST_SNAPSHOTS_H

#include "runtime/runtime.h"

/* They are in the history's memory, so this comes before history_free. */
void host_snapshots_free(HostApi *host_api);

#endif
