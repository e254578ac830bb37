/* The text of a scene's file, with one live value written into it. */
#ifndef RUNTIME_KEEP_REWRITE_H
#define RUNTIME_KEEP_REWRITE_H

#include "runtime/keep/targets.h"

/* `file` is the target's, or a text that this has made of it for the same target. The field must be
 * there. False after appending why not, or marking that failed for lack of memory. */
bool keep_rewrite(const Instance *instance, const LiveField *field, const KeepTarget *target,
                  const Source *file, Buffer *out, Buffer *why_not);

#endif
