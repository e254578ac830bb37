/* `tessera editor`: writes the files that give editors completion. */
#include "session.h"
#include "terminal.h"

#include <stdlib.h>

int command_editor(const Arguments *arguments)
{
    terminal_mute_scripts();
    tess_world *world = session_open(arguments);
    if (!world) {
        return EXIT_MISTAKE;
    }
    bool written = session_check(arguments, world, tess_write_editor_files(world, true));
    session_close(world);
    return written ? EXIT_SUCCESS : EXIT_MISTAKE;
}
