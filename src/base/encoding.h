/* Turns a file's bytes into UTF-8 text, and back. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/diagnostics.h"

/* Drops a byte order mark and converts UTF-16, with a mark or without. Other bytes stay. */
void encoding_to_utf8(Buffer *bytes);

/* Appends UTF-8 text in the encoding of a file's bytes, with their mark if they have one. Returns
 * an errno. */
int encoding_write_like(const Buffer *original, const Buffer *text, Buffer *out);

/* Says why the text can't be read at that offset. */
void encoding_report(Diagnostics *diagnostics, const Source *source, size_t offset);

#endif
