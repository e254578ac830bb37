/* The input is a save, to restore onto the scene in tests/fixtures/format-1 and run. */
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tess_world *world = harness_open();
    harness_write("input", data, size);
    if (tess_load(world, "scene.yaml") != TESS_OK) {
        abort();
    }
    if (harness_try(tess_restore, "input")) {
        harness_exercise();
        tess_step(world);
    }
    harness_close();
    return 0;
}
