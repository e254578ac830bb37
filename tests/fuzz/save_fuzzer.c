/* The input is a save, to restore onto the fixture of its format and run. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static const char FORMAT_2[] = "format: 2";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tess_world *world = harness_open();
    harness_write("input", data, size);
    bool is_format_2 = size >= strlen(FORMAT_2) && memcmp(data, FORMAT_2, strlen(FORMAT_2)) == 0;
    if (tess_load(world, is_format_2 ? "formulas_scene.yaml" : "scene.yaml") != TESS_OK) {
        abort();
    }
    if (harness_try(tess_restore, "input")) {
        harness_exercise();
        tess_step(world);
    }
    harness_close();
    return 0;
}
