/* What the history needs to know of the difference between versions of a scene. */
#ifndef RUNTIME_HISTORY_EDITS_H
#define RUNTIME_HISTORY_EDITS_H

#include "scene/definition.h"

/* Whether a file that both read has been edited between them. */
bool edits_between(const Definition *old, const Definition *next);

/* Whether `next` has a type, a field, an entity or an entity's component that `first` had and
 * `between` lacks. Taking back a rename discards as much as the rename did, and this tells the two
 * apart. */
bool edits_bring_back(const Definition *first, const Definition *between, const Definition *next);

#endif
