/* Small changes to a YAML text, in the style of what is around them. Each appends the whole new
 * text to `out`. What goes in is YAML already, on one line, and fit to stand within { }. */
#ifndef YAML_SPLICE_H
#define YAML_SPLICE_H

#include "yaml/outline.h"

void splice_replace(const Span *span, const char *value, Buffer *out);

/* Puts a scalar's text in place of one in quotes, in the same quotes if those can hold it. */
void splice_requote(const Span *span, const char *text, size_t length, Buffer *out);

/* Adds a pair to a map, or with no key an item to the end of a list. */
void splice_add(const Span *collection, const char *key, const char *value, Buffer *out);

#endif
