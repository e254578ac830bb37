/* The body keyword `tilemap`. */
#ifndef MODULES_TILEMAP_KEYWORD_H
#define MODULES_TILEMAP_KEYWORD_H

#include "scene/extension.h"

Expansion keyword_expand_tilemap(Reader *reader, const Node *body, const Node *value);

#endif
