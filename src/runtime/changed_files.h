/* The first line of a reload's report. */
#ifndef RUNTIME_CHANGED_FILES_H
#define RUNTIME_CHANGED_FILES_H

#include "scene/definition.h"

/* Names the files that were edited, added or deleted, or else the scene's. */
void changed_files_report(const Definition *old, const Definition *next, Diagnostics *diagnostics);

#endif
