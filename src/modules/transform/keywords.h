/* The body keywords `at` and `grid`. */
#ifndef MODULES_TRANSFORM_KEYWORDS_H
#define MODULES_TRANSFORM_KEYWORDS_H

#include "scene/extension.h"

Expansion keywords_expand_at(Reader *reader, const Node *body, const Node *value);
Expansion keywords_expand_grid(Reader *reader, const Node *body, const Node *value);

#endif
