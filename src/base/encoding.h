/* Turns a file's bytes into UTF-8 text, and any bytes into base64 and back. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/diagnostics.h"

/* Drops a byte order mark and converts UTF-16, with a mark or without. Other bytes stay. */
void encoding_to_utf8(Buffer *bytes);

/* Says why the text can't be read at that offset. */
void encoding_report(Diagnostics *diagnostics, const Source *source, size_t offset);

void base64_encode(Buffer *out, const char *bytes, size_t length);

/* In place, leaving a NUL after the result. White space is skipped. */
bool base64_decode(char *text, size_t *length);

#endif
