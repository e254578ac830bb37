#include "session.h"

#include <stdlib.h>

int command_editor(const Arguments *arguments)
{
    stage_mute_scripts();
    tess_world *world = stage_open(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    bool written = stage_check(arguments, world, tess_write_editor_files(world, true));
    stage_close(world);
    return written ? EXIT_SUCCESS : EXIT_MISTAKE;
}
