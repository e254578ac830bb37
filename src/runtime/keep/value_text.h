/* Live values as the YAML that gives them back, when it stands in one file and one entity's body.
 */
#ifndef RUNTIME_KEEP_VALUE_TEXT_H
#define RUNTIME_KEEP_VALUE_TEXT_H

#include "runtime/keep/live_field.h"

typedef struct ValueSite {
    const Instance *instance;
    uint32_t slot;
    const Source *file;
    Entity nameless; /* Set to an entity in the value that a file has no way to name. */
} ValueSite;

/* Appends a scalar's text, before any quoting. False, with nothing appended, for a container and
 * for what is written as null. */
bool value_text_of_scalar(ValueSite *site, TypedValue live, Buffer *out);

/* These append YAML on one line, fit to stand within { }. */
void value_text_write(ValueSite *site, TypedValue live, Buffer *out);
void value_text_write_word(const ValueSite *site, const char *text, size_t length, Buffer *out);

/* Whether a formula is only the guard that value_text_of_scalar puts around text with a leading =.
 */
bool value_text_is_guard(const char *formula);

#endif
