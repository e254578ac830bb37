/* Turns any bytes into base64 and back. */
#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include "base/buffer.h"

void base64_encode(Buffer *out, const char *bytes, size_t length);

/* In place, leaving a NUL after the result. White space is skipped. */
bool base64_decode(char *text, size_t *length);

#endif
