/* Stands in for libFuzzer: gives the target each file of the folder that it is given. */
#include "harness.h"

#include "os/disk.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    Memory memory = {0};
    Buffer bytes = {.memory = &memory};
    glob_t found = {0};
    buffer_format(&bytes, "%s/*", count == 2 ? arguments[1] : "");
    bool failed = count != 2 || glob(buffer_string(&bytes), 0, NULL, &found) != 0;
    for (size_t i = 0; !failed && i < found.gl_pathc; i++) {
        fprintf(stderr, "%s\n", found.gl_pathv[i]);
        buffer_clear(&bytes);
        failed = fs_read(&DISK_FS, found.gl_pathv[i], SIZE_MAX, &bytes) != 0 ||
                 LLVMFuzzerTestOneInput((const uint8_t *)bytes.bytes, bytes.length) != 0;
    }
    globfree(&found);
    buffer_free(&bytes);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
