/* The `tessera` command: reads the command line and runs the subcommand. Beside an export's
 * manifest, the same program is that game. */
#include "arguments.h"
#include "folders.h"
#include "manifest.h"
#include "os/folders.h"
#include "os/process.h"

int main(int count, char **words)
{
    os_process_prepare();
    Buffer path = folders_buffer();
    json_t *game = os_program_folder(&path) ? manifest_read(buffer_string(&path)) : NULL;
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
