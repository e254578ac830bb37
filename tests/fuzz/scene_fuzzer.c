/* The input is a scene. After a line "===", the rest is an edit of it, to reload. */
#include "harness.h"

#include <string.h>

static const char DIVIDER[] = "\n===\n";

static tess_status reload(tess_world *world, const char *path)
{
    (void)path;
    return tess_reload(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t first = harness_find(data, size, DIVIDER);
    size_t second = first + strlen(DIVIDER);
    harness_open();
    harness_write("input", data, first);
    bool loaded = harness_try(tess_load, "input");
    if (loaded) {
        harness_exercise();
    }
    if (loaded && first < size) {
        harness_write("input", data + second, size - second);
        if (harness_try(reload, NULL)) {
            harness_exercise();
        }
    }
    harness_close();
    return 0;
}
