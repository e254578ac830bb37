#include "session.h"

#include <stdio.h>
#include <stdlib.h>

int command_explain(const Arguments *arguments)
{
    stage_mute_scripts();
    tess_world *world = stage_open(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    bool explained =
        stage_check(arguments, world,
                    tess_describe(world, arguments->operands[1], stage_write_to_file, stdout));
    stage_close(world);
    return explained ? EXIT_SUCCESS : EXIT_MISTAKE;
}
