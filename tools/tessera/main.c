/* The `tessera` command: reads the command line and runs the subcommand. Beside an export's
 * manifest, the same program is that game. */
#include "arguments.h"
#include "folders.h"
#include "manifest.h"
#include "os/folders.h"
#include "os/path.h"
#include "os/process.h"
#include "tessera/tessera.h"

#include <string.h>

/* A game that is started by its icon has no terminal to print to. Windows takes only the program
 * out of a zip that hasn't been unpacked. */
static bool is_game_without_files(int count, char **words)
{
    static const char text[] = "This game can't read the " MANIFEST_NAME " beside its program.\n"
                               "Unpack the whole zip, and start the game from that folder.\n";
    const char *name = count == 1 ? words[0] + path_folder_length(words[0]) : NULL;
    if (!name || strstr(name, "tessera") || os_process_is_terminal(stderr)) {
        return false;
    }
    fputs(text, stderr);
    tess_message_box(name, text);
    return true;
}

int main(int count, char **words)
{
    os_process_prepare();
    Buffer path = folders_buffer();
    json_t *game = os_program_folder(&path) ? manifest_read(buffer_string(&path)) : NULL;
    if (!game && is_game_without_files(count, words)) {
        buffer_free(&path);
        return EXIT_MISTAKE;
    }
    Arguments arguments;
    int status;
    bool runs;
    if (game) {
        buffer_format(&path, "/%s", manifest_text(game, "scene"));
        runs = arguments_read_for_game(count, words, buffer_string(&path), &arguments, &status);
        arguments.game_name = manifest_text(game, "name");
        arguments.game_id = manifest_text(game, "id");
    } else {
        runs = arguments_read(count, words, &arguments, &status);
    }
    if (runs) {
        status = arguments.command->run(&arguments);
    }
    arguments_free(&arguments);
    json_decref(game);
    buffer_free(&path);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("error: the output couldn't be written\n", stderr);
        return EXIT_MISTAKE;
    }
    return status;
}
