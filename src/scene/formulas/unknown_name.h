/* Guesses what the author of a formula meant by a name that it can't see. */
#ifndef SCENE_FORMULAS_UNKNOWN_NAME_H
#define SCENE_FORMULAS_UNKNOWN_NAME_H

#include "scene/read/reader.h"

/* Appends a message, for a formula at the reader's site. */
void unknown_name_explain(const Reader *reader, const ExpressionName *name, Buffer *out);

#endif
