/* The body keywords `at` and `grid`. */
#ifndef MODULES_TRANSFORM_KEYWORDS_H
#define MODULES_TRANSFORM_KEYWORDS_H

#include "scene/extension.h"

Expansion keywords_expand_at(Reader *reader, const Node *body, const Node *value);
Expansion keywords_expand_grid(Reader *reader, const Node *body, const Node *value);

/* The x or y of the body's own Position. A mistake in it is reported when that is read. */
double keywords_written_coordinate(Reader *reader, const Node *body, uint32_t axis);

#endif
