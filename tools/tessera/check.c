#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

int command_check(const Arguments *arguments)
{
    tess_world *world = stage_open(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    stage_close(world);
    fflush(stdout);
    fprintf(stderr, "%s: ok\n", arguments->operands[0]);
    return EXIT_SUCCESS;
}
