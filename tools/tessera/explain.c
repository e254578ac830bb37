/* `tessera explain`: prints the schedule, or where a name's fields come from. */
#include "session.h"
#include "terminal.h"

#include <stdio.h>
#include <stdlib.h>

int command_explain(const Arguments *arguments)
{
    terminal_mute_scripts();
    tess_world *world = session_open(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    bool explained =
        session_check(arguments, world,
                      tess_describe(world, arguments->operands[1], terminal_write_to_file, stdout));
    session_close(world);
    return explained ? EXIT_SUCCESS : EXIT_MISTAKE;
}
