/* What the fuzz targets share. They run in a scratch folder of their own, no path in an input can
 * lead out of it, and a world that grows large finds that memory has run out. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "tessera/tessera.h"

/* Each target defines this. It aborts on a fault. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A world that says nothing, beside a copy of tests/fixtures/format-1. One at a time. */
tess_world *harness_open(void);
void harness_close(void);

/* Where the text first is in the data, or `size`. */
size_t harness_find(const uint8_t *data, size_t size, const char *text);

void harness_write(const char *path, const uint8_t *data, size_t size);

/* Whether `call` succeeded on `path`. If it didn't, the world must be as it was. */
bool harness_try(tess_status (*call)(tess_world *, const char *), const char *path);

/* Runs a tick, then requires that a save of the world restores to the same hash. */
void harness_exercise(void);

#endif
