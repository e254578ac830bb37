/* Keep: writes a live value into the scene's files, and applies them. */
#ifndef RUNTIME_KEEP_KEEP_H
#define RUNTIME_KEEP_KEEP_H

#include "runtime/keep/targets.h"
#include "tessera/tessera.h"

typedef enum KeepResult {
    KEEP_REFUSED, /* The files and the world are as they were. */
    KEEP_NEEDLESS,
    KEEP_WRITTEN, /* But the reload failed, and has reported why. */
    KEEP_APPLIED, /* The world has another version, so the field and the target are void. */
} KeepResult;

/* For within a public call, between ticks. It appends one line for the author, with no line end. */
KeepResult keep_value(tess_world *world, const LiveField *field, const KeepTarget *target,
                      Buffer *message);

#endif
